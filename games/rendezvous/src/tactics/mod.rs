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

    pub use super::{Tactic, best_step, pick, rounds, whole};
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
                None$(.or_else(|| self.$index.propose(view, rng)))+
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
struct Playing<T>(T);

impl<T: Tactic> Player for Playing<T> {
    fn step(&mut self, view: &View, rng: &mut FriendRng) -> Step {
        if view.round() == 1 {
            self.0.begin(view, rng);
        }
        self.0.notice(view);
        let step = self.0.propose(view, rng).unwrap_or(Step::Stay);
        self.0.record(view, step);
        step
    }
}

/// The strategy that plays a tactic.
pub fn strategy<T: Tactic>(name: &str) -> Strategy {
    let space = Space::new(T::parameters()).expect("built-in parameters are valid");
    Strategy::new(name, space, |values, setting| {
        Playing(T::new(values, setting))
    })
}

/// A count parameter; their bounds are never negative.
pub fn whole(values: &Values, name: &str) -> u32 {
    values.integer(name) as u32
}

/// A parameter that is a multiple of some measure of the board, in whole rounds.
pub fn rounds(values: &Values, name: &str, measure: u32) -> u32 {
    (values.real(name) * f64::from(measure)).round() as u32
}

pub fn pick<const N: usize>(steps: [Step; N], rng: &mut FriendRng) -> Step {
    steps[rng.random_range(0..N as u32) as usize]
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
            (best, tied[0], ties) = (score, step, 1);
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
