//! Ways of moving that ignore what is in view.

use super::prelude::*;

/// Any of the nine moves.
#[derive(Clone)]
pub struct Random;

impl Tactic for Random {
    fn new(_: &Values, _: &Setting) -> Self {
        Self
    }

    fn propose(&mut self, _: &View, rng: &mut FriendRng) -> Option<Step> {
        Some(pick(Step::ALL, rng))
    }
}

/// Random moves for the whole game, on a board so full that nothing else helps.
#[derive(Clone)]
pub struct RandomInCrowds {
    crowded: bool,
}

impl Tactic for RandomInCrowds {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("random_density", 0.0..=1.0, 0.75)
                .meaning("Above this density, always move randomly"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let crowded = setting.density() > values.real("random_density");
        Self { crowded }
    }

    fn propose(&mut self, _: &View, rng: &mut FriendRng) -> Option<Step> {
        if self.crowded {
            Some(pick(Step::ALL, rng))
        } else {
            None
        }
    }
}

/// One diagonal, shifted east whenever it has closed on itself.
#[derive(Clone)]
pub struct Diagonal {
    heading: Step,
    lap: Option<u32>,
    walked: u32,
}

impl Tactic for Diagonal {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::boolean("sidestep", true).meaning("Step east after every lap"),
            Parameter::log_real("lap", 0.1..=4.0, 1.0)
                .unit("× lcm(W, H)")
                .meaning("Steps between sidesteps"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let least_common_multiple = (1..=setting.height())
            .map(|times| times * setting.width())
            .find(|multiple| multiple % setting.height() == 0)
            .expect("W × H is a common multiple");
        let lap = scaled_value(values, "lap", least_common_multiple).max(1);
        Self {
            heading: Step::Stay,
            lap: if values.boolean("sidestep") {
                Some(lap)
            } else {
                None
            },
            walked: 0,
        }
    }

    fn begin(&mut self, _: &View, rng: &mut FriendRng) {
        self.heading = pick(Step::DIAGONALS, rng);
    }

    fn propose(&mut self, _: &View, _: &mut FriendRng) -> Option<Step> {
        if Some(self.walked) == self.lap {
            self.walked = 0;
            return Some(Step::East);
        }
        self.walked += 1;
        Some(self.heading)
    }
}

/// Walks large spirals, and starts each where the previous spiral ended.
pub type WideSpiral = Spiral<false>;

/// Walks small spirals. After a spiral in which it saw nobody, the Friend travels in a straight
/// line before it starts the next.
pub type LocalSpiral = Spiral<true>;

/// Diagonal legs that grow outward. A `LOCAL` spiral that found nobody moves on before the next.
#[derive(Clone)]
pub struct Spiral<const LOCAL: bool> {
    growth: u32,
    longest_leg: f64,
    travel: u32,
    random_first_leg: bool,
    first_leg: usize,
    legs_begun: u32,
    heading: Step,
    steps_left: u32,
    saw_someone: bool,
}

impl<const LOCAL: bool> Spiral<LOCAL> {
    fn leg_length(&self) -> u32 {
        (self.legs_begun / 2 + 1) * self.growth
    }

    fn turn(&mut self, rng: &mut FriendRng) {
        let spiral_ended = self.legs_begun > 0 && f64::from(self.leg_length()) > self.longest_leg;
        if spiral_ended {
            let moves_on = !self.saw_someone && self.travel > 0;
            self.legs_begun = 0;
            self.saw_someone = false;
            if moves_on {
                self.heading = pick(Step::AROUND, rng);
                self.steps_left = self.travel;
                return;
            }
        }

        if self.legs_begun == 0 && self.random_first_leg {
            self.first_leg = rng.random_range(0..4);
        }
        self.heading = Step::DIAGONALS[(self.first_leg + self.legs_begun as usize) % 4];
        self.steps_left = self.leg_length();
        self.legs_begun += 1;
    }
}

impl<const LOCAL: bool> Tactic for Spiral<LOCAL> {
    fn parameters() -> Vec<Parameter> {
        let mut all = vec![
            Parameter::integer("leg_growth", 1..=6, 2)
                .unit("steps")
                .meaning("The first leg's length, and what every second leg adds"),
            Parameter::real("longest_leg", 0.05..=1.0, if LOCAL { 0.25 } else { 0.5 })
                .unit("× M")
                .meaning("Restart when a leg would be longer"),
            Parameter::boolean("random_first_leg", false)
                .meaning("Otherwise every spiral opens north-east, and Friends move in lockstep"),
        ];
        if LOCAL {
            all.push(
                Parameter::real("travel", 0.0..=1.0, 1.0 / 3.0)
                    .unit("× M")
                    .meaning("How far to move on after a spiral that saw nobody"),
            );
        }
        all
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let side = setting.long_side();
        Self {
            growth: count_value(values, "leg_growth"),
            longest_leg: values.real("longest_leg") * f64::from(side),
            travel: if LOCAL {
                scaled_value(values, "travel", side)
            } else {
                0
            },
            random_first_leg: values.boolean("random_first_leg"),
            first_leg: 0,
            legs_begun: 0,
            heading: Step::Stay,
            steps_left: 0,
            saw_someone: false,
        }
    }

    fn notice(&mut self, view: &View) {
        if LOCAL && view.sees_anyone() {
            self.saw_someone = true;
        }
    }

    fn propose(&mut self, _: &View, rng: &mut FriendRng) -> Option<Step> {
        if self.steps_left == 0 {
            self.turn(rng);
        }
        self.steps_left -= 1;
        Some(self.heading)
    }
}

/// k steps up and k + 1 down, so that the band creeps south.
#[derive(Clone)]
pub struct ZigZag {
    rise: u32,
    westward_share: f64,
    dx: i32,
    walked: u32,
}

impl Tactic for ZigZag {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("rise", 0.0..=1.0, 0.25)
                .unit("× H")
                .meaning("Steps in an upward leg"),
            Parameter::integer("least_rise", 1..=10, 2)
                .unit("steps")
                .meaning("The shortest upward leg"),
            Parameter::real("westward_share", 0.0..=1.0, 0.5)
                .meaning("The chance that a Friend goes west instead of east"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let rise = (values.real("rise") * f64::from(setting.height())) as u32;
        Self {
            rise: rise.max(count_value(values, "least_rise")),
            westward_share: values.real("westward_share"),
            dx: 1,
            walked: 0,
        }
    }

    fn begin(&mut self, _: &View, rng: &mut FriendRng) {
        self.dx = if rng.random_bool(self.westward_share) {
            -1
        } else {
            1
        };
    }

    fn propose(&mut self, _: &View, _: &mut FriendRng) -> Option<Step> {
        let dy = if self.walked < self.rise { -1 } else { 1 };
        self.walked = (self.walked + 1) % (2 * self.rise + 1);
        Some(Step::toward(self.dx, dy))
    }
}

/// A random walk that drifts up or down, and never stays or turns straight back.
#[derive(Clone)]
pub struct FocusedWandering {
    up_share: f64,
    forbidden_dy: i32,
    last_move: Step,
}

impl Tactic for FocusedWandering {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("up_share", 0.0..=1.0, 0.5)
                .meaning("The chance that a Friend wanders up instead of down"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            up_share: values.real("up_share"),
            forbidden_dy: 1,
            last_move: Step::Stay,
        }
    }

    fn begin(&mut self, _: &View, rng: &mut FriendRng) {
        self.forbidden_dy = if rng.random_bool(self.up_share) {
            1
        } else {
            -1
        };
    }

    fn propose(&mut self, _: &View, rng: &mut FriendRng) -> Option<Step> {
        pick_where(rng, |step| {
            step.dy() != self.forbidden_dy && step != self.last_move.opposite()
        })
    }

    fn record(&mut self, _: &View, step: Step) {
        if step != Step::Stay {
            self.last_move = step;
        }
    }
}
