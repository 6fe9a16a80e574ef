//! Getting onto one cell with a neighbour. If both move, they swap places and learn nothing.

use super::prelude::*;

/// A Friend moves onto a neighbour in these directions, and waits for one in the opposite four.
pub const MOVING_SIDE: [Step; 4] = [Step::NorthWest, Step::North, Step::West, Step::SouthWest];

/// The convention's move toward the wanted neighbours, if there are any.
pub fn conventional_step(moving_side: [Step; 4], wanted: impl Fn(Step) -> bool) -> Option<Step> {
    let waits = || moving_side.iter().any(|step| wanted(step.opposite()));
    let onto = moving_side.into_iter().find(|&step| wanted(step));
    onto.or_else(|| waits().then_some(Step::Stay))
}

/// The convention, given up for a while on neighbours who do not play along.
#[derive(Clone)]
pub struct Convention {
    moving_side: [Step; 4],
    timeout: u32,
    ignore_rounds: u32,
    fruitless: u32,
    known: usize,
    ignored: Vec<usize>,
    ignored_until: u32,
}

impl Tactic for Convention {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::integer("meeting_timeout", 1..=20, 5)
                .unit("rounds")
                .meaning("Fruitless rounds before a neighbour is ignored"),
            Parameter::integer("ignore_rounds", 0..=20, 5)
                .unit("rounds")
                .meaning("How long the neighbour is then ignored; 0 never gives up"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            moving_side: MOVING_SIDE,
            timeout: whole(values, "meeting_timeout"),
            ignore_rounds: whole(values, "ignore_rounds"),
            fruitless: 0,
            known: 0,
            ignored: Vec::new(),
            ignored_until: 0,
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        if std::mem::replace(&mut self.known, view.known_count()) < view.known_count() {
            self.fruitless = 0;
        }
        if self.fruitless >= self.timeout {
            let partners = Step::AROUND.into_iter().filter(|&at| view.has_partner(at));
            self.ignored = partners.flat_map(|at| view.occupants(at)).collect();
            self.ignored_until = view.round().saturating_add(self.ignore_rounds);
            self.fruitless = 0;
        }
        if view.round() >= self.ignored_until {
            self.ignored.clear();
        }
        let step = conventional_step(self.moving_side, |at| {
            view.has_partner(at) && view.occupants(at).any(|id| !self.ignored.contains(&id))
        });
        self.fruitless = if step.is_some() {
            self.fruitless + 1
        } else {
            0
        };
        step
    }
}

/// Steps onto the neighbour by chance, which needs no agreement, and follows it if it leaves.
#[derive(Clone)]
pub struct Probabilistic {
    step_chance: f64,
    follow_rounds: u32,
    partner: usize,
    follow_until: u32,
}

impl Tactic for Probabilistic {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("step_chance", 0.05..=0.95, 0.5)
                .meaning("Probabilistic meeting: the chance of stepping onto the neighbour"),
            Parameter::integer("follow_rounds", 0..=20, 5)
                .unit("rounds")
                .meaning("Probabilistic meeting: how long to follow a neighbour who leaves"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            step_chance: values.real("step_chance"),
            follow_rounds: whole(values, "follow_rounds"),
            partner: 0,
            follow_until: 0,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        let is_partner = |at| view.occupants(at).any(|id| id == self.partner);
        let met = is_partner(Step::Stay);
        if let Some(at) = best_step(rng, |at, _| view.has_partner(at).then(|| is_partner(at))) {
            if !is_partner(at) {
                self.partner = view.occupants(at).next()?;
            }
            self.follow_until = view.round().saturating_add(self.follow_rounds);
            return Some(if rng.random_bool(self.step_chance) {
                at
            } else {
                Step::Stay
            });
        }
        if met || view.round() > self.follow_until {
            self.follow_until = 0;
            return None;
        }
        best_step(rng, |at, _| {
            let traces = view.traces(at);
            (traces.contains(self.partner)).then(|| !traces.contains(view.id()))
        })
    }
}

/// The way of meeting that the `meeting` parameter names.
#[derive(Clone)]
pub enum Meeting {
    Convention(Convention),
    Probabilistic(Probabilistic),
}

impl Tactic for Meeting {
    fn parameters() -> Vec<Parameter> {
        let ways = ["convention", "mirrored", "probabilistic"];
        let way = Parameter::choice("meeting", &ways, "convention")
            .meaning("How to meet a neighbour; mirrored swaps who moves and who waits");
        [
            vec![way],
            Convention::parameters(),
            Probabilistic::parameters(),
        ]
        .concat()
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        match values.choice("meeting") {
            "probabilistic" => Self::Probabilistic(Probabilistic::new(values, setting)),
            "mirrored" => Self::Convention(Convention {
                moving_side: MOVING_SIDE.map(Step::opposite),
                ..Convention::new(values, setting)
            }),
            _ => Self::Convention(Convention::new(values, setting)),
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        match self {
            Self::Convention(way) => way.propose(view, rng),
            Self::Probabilistic(way) => way.propose(view, rng),
        }
    }
}
