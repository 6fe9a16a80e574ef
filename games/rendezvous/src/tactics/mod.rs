//! The parts that strategies are made of.
//!
//! A tactic proposes a move or passes. A tuple of tactics is a tactic too, in which the first
//! proposal wins, so a strategy's type reads like its description.

pub mod bees;
pub mod meeting;
pub mod memory;
pub mod patterns;
pub mod pinkeye;
pub mod specialists;
pub mod trails;

use isnork_parameters::{Parameter, Space, Values};
use rand::Rng;

use crate::{FriendRng, Player, Setting, Step, Strategy, View};

/// What a tactic's author needs.
pub mod prelude {
    pub use isnork_parameters::{Parameter, Values};
    pub use rand::Rng;

    pub use super::{Tactic, best_step, count_value, pick, pick_where, scaled_value};
    pub use crate::{FriendRng, Setting, Step, View};
}

pub trait Tactic: Clone + 'static {
    fn parameters() -> Vec<Parameter> {
        Vec::new()
    }

    /// Runs once a game; every Friend starts from a clone.
    fn new(values: &Values, setting: &Setting) -> Self;

    /// Makes one Friend's opening draws.
    fn begin(&mut self, _view: &View, _rng: &mut FriendRng) {}

    /// Runs every round, before any tactic proposes.
    fn notice(&mut self, _view: &View) {}

    /// Runs only if no earlier tactic has proposed, so a proposal is always played.
    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step>;

    /// Runs every round, with the move that is played.
    fn record(&mut self, _view: &View, _step: Step) {}
}

macro_rules! first_proposal_wins {
    ($($tactic:ident $index:tt),+) => {
        impl<$($tactic: Tactic),+> Tactic for ($($tactic,)+) {
            fn parameters() -> Vec<Parameter> {
                [$($tactic::parameters()),+].concat()
            }

            fn new(values: &Values, setting: &Setting) -> Self {
                ($($tactic::new(values, setting),)+)
            }

            fn begin(&mut self, view: &View, rng: &mut FriendRng) {
                $(self.$index.begin(view, rng);)+
            }

            fn notice(&mut self, view: &View) {
                $(self.$index.notice(view);)+
            }

            fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
                $(
                    if let Some(step) = self.$index.propose(view, rng) {
                        return Some(step);
                    }
                )+
                None
            }

            fn record(&mut self, view: &View, step: Step) {
                $(self.$index.record(view, step);)+
            }
        }
    };
}

first_proposal_wins!(A 0, B 1);
first_proposal_wins!(A 0, B 1, C 2);
first_proposal_wins!(A 0, B 1, C 2, D 3);
first_proposal_wins!(A 0, B 1, C 2, D 3, E 4);

#[derive(Clone)]
struct TacticPlayer<T> {
    tactic: T,
}

impl<T: Tactic> Player for TacticPlayer<T> {
    fn step(&mut self, view: &View, rng: &mut FriendRng) -> Step {
        if view.round() == 1 {
            self.tactic.begin(view, rng);
        }
        self.tactic.notice(view);
        let step = self.tactic.propose(view, rng).unwrap_or(Step::Stay);
        self.tactic.record(view, step);
        step
    }
}

/// The strategy that plays a tactic.
pub fn strategy<T: Tactic>(name: &str) -> Strategy {
    let space = Space::new(T::parameters()).expect("built-in parameters are valid");
    Strategy::new(name, space, |values, setting| TacticPlayer {
        tactic: T::new(values, setting),
    })
}

/// Returns the value of an integer parameter whose lower bound is not negative.
pub fn count_value(values: &Values, name: &str) -> u32 {
    values.integer(name) as u32
}

/// Returns a real parameter's value times `unit`, rounded to a whole number.
///
/// Many durations are declared as a multiple of a board dimension, such as M, so that one value
/// suits boards of all sizes. The caller passes that dimension as `unit`.
pub fn scaled_value(values: &Values, name: &str, unit: u32) -> u32 {
    (values.real(name) * f64::from(unit)).round() as u32
}

pub fn pick<const N: usize>(steps: [Step; N], rng: &mut FriendRng) -> Step {
    steps[rng.random_range(0..N as u32) as usize]
}

/// Returns a uniformly random move among the moves to adjacent cells that are `allowed`, or `None`
/// if no such move is allowed.
pub fn pick_where(rng: &mut FriendRng, allowed: impl Fn(Step) -> bool) -> Option<Step> {
    // All allowed moves get the same score, and `best_step` breaks the tie.
    best_step(rng, |step, _| if allowed(step) { Some(()) } else { None })
}

/// The step with the highest score among those that have one. Ties break randomly.
pub fn best_step<S: PartialOrd>(
    rng: &mut FriendRng,
    mut score: impl FnMut(Step, &mut FriendRng) -> Option<S>,
) -> Option<Step> {
    let mut best = None;
    let mut tied = [Step::Stay; 8];
    let mut ties = 0;
    for step in Step::AROUND {
        let score = score(step, rng);
        if score > best {
            best = score;
            tied[0] = step;
            ties = 1;
        } else if score.is_some() && score == best {
            tied[ties] = step;
            ties += 1;
        }
    }

    match ties {
        0 => None,
        1 => Some(tied[0]),
        _ => Some(tied[rng.random_range(0..ties as u32) as usize]),
    }
}
