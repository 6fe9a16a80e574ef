//! Tactics that bring two adjacent Friends onto the same cell.
//!
//! Exactly one of the two must move. If each steps toward the other, they swap places and learn
//! nothing. The *meeting convention* solves this by direction: one Friend sees the other on its
//! [`MOVING_SIDE`] and moves, while the other sees it on the opposite side and waits.

use super::prelude::*;

/// A Friend steps onto a neighbour who is in one of these directions, in order of preference, and
/// waits for a neighbour in the four opposite directions. This rule, the meeting convention, keeps
/// two adjacent Friends from swapping places.
pub const MOVING_SIDE: [Step; 4] = [Step::NorthWest, Step::North, Step::West, Step::SouthWest];

/// Returns the move by which a Friend meets a neighbour: a step onto a neighbour in one of the
/// directions `moving_side`, or else `Stay` to wait for a neighbour in an opposite direction.
/// Returns `None` if there is nobody to meet.
///
/// `wanted` tells whether the adjacent cell in a direction holds a Friend who is worth meeting.
pub fn conventional_step(moving_side: [Step; 4], wanted: impl Fn(Step) -> bool) -> Option<Step> {
    if let Some(step) = moving_side.into_iter().find(|&step| wanted(step)) {
        Some(step)
    } else if moving_side.iter().any(|step| wanted(step.opposite())) {
        Some(Step::Stay)
    } else {
        None
    }
}

/// A tactic for meeting a partner, which is an adjacent Friend who knows different pieces. By
/// convention, the direction between the two decides which of them moves and which waits.
///
/// A partner with another strategy may not follow the convention. So after several rounds of
/// trying without learning a piece, the Friend ignores its current partners for a while.
#[derive(Clone)]
pub struct Convention {
    moving_side: [Step; 4],
    /// After trying to meet neighbours for this many rounds without learning a piece, the Friend
    /// ignores those neighbours for a while.
    timeout: u32,
    ignore_rounds: u32,
    /// The number of consecutive rounds in which the Friend has tried to meet and learnt nothing.
    failed_rounds: u32,
    /// How many pieces the Friend knew when this tactic was last asked for a move.
    last_known_count: usize,
    /// The numbers of the Friends who are being ignored.
    ignored: Vec<usize>,
    /// The first round in which the Friend may again try to meet the Friends in `ignored`.
    ignored_until: u32,
}

impl Tactic for Convention {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::integer("meeting_timeout", 1..=20, 5)
                .unit("rounds")
                .meaning("Rounds of trying to meet a neighbour without learning anything before giving up"),
            Parameter::integer("ignore_rounds", 0..=20, 5)
                .unit("rounds")
                .meaning("How long a neighbour is ignored after giving up on meeting it; 0 means never give up"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            moving_side: MOVING_SIDE,
            timeout: count_value(values, "meeting_timeout"),
            ignore_rounds: count_value(values, "ignore_rounds"),
            failed_rounds: 0,
            last_known_count: 0,
            ignored: Vec::new(),
            ignored_until: 0,
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        if view.known_count() > self.last_known_count {
            self.failed_rounds = 0;
        }
        self.last_known_count = view.known_count();

        if self.failed_rounds >= self.timeout {
            let partners = Step::AROUND.into_iter().filter(|&at| view.has_partner(at));
            self.ignored = partners.flat_map(|at| view.occupants(at)).collect();
            self.ignored_until = view.round().saturating_add(self.ignore_rounds);
            self.failed_rounds = 0;
        }
        if view.round() >= self.ignored_until {
            self.ignored.clear();
        }

        let step = conventional_step(self.moving_side, |at| {
            view.has_partner(at) && view.occupants(at).any(|id| !self.ignored.contains(&id))
        });
        if step.is_some() {
            self.failed_rounds += 1;
        } else {
            self.failed_rounds = 0;
        }
        step
    }
}

/// A tactic for meeting an adjacent Friend who knows different pieces. In each round it chooses at
/// random whether to step onto that neighbour's cell or to wait. If the neighbour walks out of
/// view, the tactic follows the neighbour's trace for a few rounds.
#[derive(Clone)]
pub struct Probabilistic {
    step_chance: f64,
    follow_rounds: u32,
    /// The number of the Friend that this Friend most recently tried to meet.
    target: usize,
    /// The last round in which to follow the trace of the Friend `target`, or 0 if that trace is
    /// not being followed.
    follow_until: u32,
}

impl Probabilistic {
    /// Returns whether the Friend that this Friend most recently tried to meet is on the cell `at`.
    fn target_is_at(&self, view: &View, at: Step) -> bool {
        view.occupants(at).any(|id| id == self.target)
    }

    /// Returns the direction of an adjacent Friend who knows different pieces, or `None` if there
    /// is none. The Friend that this Friend most recently tried to meet is preferred.
    fn choose_partner(&self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        best_step(rng, |at, _| {
            if !view.has_partner(at) {
                return None;
            }
            Some(self.target_is_at(view, at))
        })
    }

    /// Returns a move onto the trace of the Friend that this Friend most recently tried to meet. A
    /// cell that does not have this Friend's own trace is preferred.
    fn follow_target(&self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        best_step(rng, |at, _| {
            let traces = view.traces(at);
            if !traces.contains(self.target) {
                return None;
            }
            let is_unvisited = !traces.contains(view.id());
            Some(is_unvisited)
        })
    }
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
            follow_rounds: count_value(values, "follow_rounds"),
            target: 0,
            follow_until: 0,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if let Some(at) = self.choose_partner(view, rng) {
            if !self.target_is_at(view, at) {
                self.target = view.occupants(at).next()?;
            }
            self.follow_until = view.round().saturating_add(self.follow_rounds);
            let moves = rng.random_bool(self.step_chance);
            return Some(if moves { at } else { Step::Stay });
        }

        let met = self.target_is_at(view, Step::Stay);
        if met || view.round() > self.follow_until {
            self.follow_until = 0;
            return None;
        }
        self.follow_target(view, rng)
    }
}

/// A tactic for meeting an adjacent Friend who knows different pieces. The `meeting` parameter
/// selects how the two settle who moves and who waits: by the direction between them
/// (`convention`), by the reverse of that rule (`mirrored`), or at random (`probabilistic`).
#[derive(Clone)]
pub enum Meeting {
    Convention(Convention),
    Probabilistic(Probabilistic),
}

impl Tactic for Meeting {
    fn parameters() -> Vec<Parameter> {
        let methods = ["convention", "mirrored", "probabilistic"];
        let method = Parameter::choice("meeting", &methods, "convention")
            .meaning("How to meet a neighbour; mirrored swaps who moves and who waits");
        [
            vec![method],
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
            Self::Convention(tactic) => tactic.propose(view, rng),
            Self::Probabilistic(tactic) => tactic.propose(view, rng),
        }
    }
}
