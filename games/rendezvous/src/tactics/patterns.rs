//! Movement patterns: ways to explore the board that do not follow traces or approach Friends.

use super::prelude::*;

/// Chooses uniformly among the nine moves, including staying still.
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

/// A tactic that moves randomly for the whole game if the number of Friends per cell is above the
/// parameter `random_density`. On other boards it never proposes a move.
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

/// Walks in one diagonal direction, chosen at random.
///
/// On a wrapping board a diagonal returns to its start after lcm(W, H) steps, which is one lap.
/// The Friend steps east after each lap, so that it does not miss any cell.
#[derive(Clone)]
pub struct Diagonal {
    heading: Step,
    /// The number of diagonal steps after which the Friend takes one step east onto a new diagonal,
    /// or `None` if it keeps to one diagonal.
    lap: Option<u32>,
    /// The number of diagonal steps since the Friend last stepped east onto a new diagonal.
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

/// Spirals outward and clockwise along diagonal legs, and starts a new spiral when the legs get
/// too long. [`WideSpiral`] and [`LocalSpiral`] are the two variants.
#[derive(Clone)]
pub struct Spiral<const LOCAL: bool> {
    /// The number of steps in the spiral's first straight leg. The legs grow by the same number of
    /// steps after every two legs.
    growth: u32,
    /// The spiral restarts when its next leg would have more steps than this.
    longest_leg: f64,
    /// The number of steps to travel after a spiral in which the Friend saw nobody.
    travel: u32,
    random_first_leg: bool,
    /// The direction of this spiral's first leg, as an index into [`Step::DIAGONALS`].
    first_leg: usize,
    /// The number of legs of this spiral that have been started.
    legs_begun: u32,
    heading: Step,
    /// The number of steps that remain in the current direction.
    steps_left: u32,
    /// Whether the Friend has seen anyone since the previous spiral ended.
    saw_someone: bool,
}

impl<const LOCAL: bool> Spiral<LOCAL> {
    /// Returns the length of the next leg. With a growth of 2, the legs are 2, 2, 4, 4, 6, 6, ….
    fn leg_length(&self) -> u32 {
        (self.legs_begun / 2 + 1) * self.growth
    }

    /// Sets the direction and length of the next straight stretch. It is either a leg of a spiral,
    /// or the walk to the place where the next spiral will start.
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
                .meaning("The length of a spiral's first leg, and the amount by which every second leg grows"),
            Parameter::real("longest_leg", 0.05..=1.0, if LOCAL { 0.25 } else { 0.5 })
                .unit("× M")
                .meaning("Start a new spiral when a leg would be longer than this"),
            Parameter::boolean("random_first_leg", false)
                .meaning("Start each spiral in a random direction; if all start north-east, Friends move in lockstep"),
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

/// Zig-zags east or west along diagonals. Each downward leg is one step longer than the upward
/// leg, so the path drifts slowly south.
#[derive(Clone)]
pub struct ZigZag {
    /// The number of steps in an upward leg.
    rise: u32,
    westward_share: f64,
    /// The horizontal direction: 1 for east, or -1 for west.
    dx: i32,
    /// The number of steps since the latest upward leg began.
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

/// A random walk with a drift. Each Friend decides at the start either never to move south or
/// never to move north. It also never stays still, and never reverses its previous move.
#[derive(Clone)]
pub struct FocusedWandering {
    up_share: f64,
    /// The vertical direction that this Friend avoids: 1 for south, or -1 for north.
    forbidden_dy: i32,
    /// The latest move other than staying, whichever tactic proposed it.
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
