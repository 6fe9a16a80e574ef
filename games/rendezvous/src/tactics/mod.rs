//! Tactics, the building blocks of the built-in strategies.
//!
//! In each round a tactic either proposes a move or passes. A tuple of tactics is a tactic too: it
//! asks its members in order, and the first proposal wins. For example, `(Meeting, Diagonal)` meets
//! a neighbour if there is one, and otherwise walks along a diagonal.
//!
//! These modules use a few terms throughout:
//!
//! - A trace is *needed* if the observing Friend does not know its piece.
//! - A *partner* is an adjacent Friend whose pieces differ from the observing Friend's.
//! - W and H are the board's width and height, and M is the larger of the two.
//! - *The report* is the student report from which the game and most tactics are reconstructed.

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

/// The imports that nearly every tactic needs.
pub mod prelude {
    pub use isnork_parameters::{Parameter, Values};
    pub use rand::Rng;

    pub use super::{Tactic, best_step, count_value, pick, pick_where, scaled_value};
    pub use crate::{FriendRng, Setting, Step, View};
}

/// One rule of behaviour, together with what one Friend must remember in order to follow it.
///
/// In each round, a tactic's methods are called in the order `notice`, `propose`, `record`.
pub trait Tactic: Clone + 'static {
    /// Returns the tactic's tunable parameters.
    fn parameters() -> Vec<Parameter> {
        Vec::new()
    }

    /// Creates the tactic for one game. Every Friend starts with a clone of the result.
    fn new(values: &Values, setting: &Setting) -> Self;

    /// Makes the random choices that one Friend keeps for the whole game, such as its role. This
    /// is called once, at the start of the first round.
    fn begin(&mut self, _view: &View, _rng: &mut FriendRng) {}

    /// Updates the tactic's state from the view. This is called in every round, before any tactic
    /// is asked for a move.
    fn notice(&mut self, _view: &View) {}

    /// Returns a move, or `None` to leave the choice to the next tactic.
    ///
    /// This is called only if no earlier tactic has proposed a move, so the tactic can rely on
    /// its proposal being played.
    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step>;

    /// Tells the tactic which move the Friend is about to make. This is called in every round,
    /// whichever tactic proposed the move.
    fn record(&mut self, _view: &View, _step: Step) {}
}

/// Implements [`Tactic`] for a tuple, given each member's type parameter and index.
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

/// Adapts a tactic to the [`Player`] trait. The Friend stays where it is if the tactic passes.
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

/// Creates a strategy with this name, whose Friends all play the tactic `T`.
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

/// Returns one of `steps`, chosen uniformly at random.
pub fn pick<const N: usize>(steps: [Step; N], rng: &mut FriendRng) -> Step {
    steps[rng.random_range(0..N as u32) as usize]
}

/// Returns a uniformly random move among the moves to adjacent cells that are `allowed`, or `None`
/// if no such move is allowed.
pub fn pick_where(rng: &mut FriendRng, allowed: impl Fn(Step) -> bool) -> Option<Step> {
    // All allowed moves get the same score, and `best_step` breaks the tie.
    best_step(rng, |step, _| if allowed(step) { Some(()) } else { None })
}

/// Returns the move with the highest score among the eight moves to adjacent cells. Ties are
/// broken at random.
///
/// `score` returns `None` to rule a move out. If it rules all moves out, the result is `None`.
#[inline]
pub fn best_step<S: PartialOrd>(
    rng: &mut FriendRng,
    mut score: impl FnMut(Step, &mut FriendRng) -> Option<S>,
) -> Option<Step> {
    // `None` compares as less than any `Some`, so the first real score replaces it.
    let mut best = None;
    // The first `ties` elements of `tied` are the moves that have the best score so far.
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
