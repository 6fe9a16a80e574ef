//! "Let's get together": Friends on a wrapping board leave traces, and pool what they know when
//! they meet. The game ends when everyone knows everything.
//!
//! ```
//! use isnork_rendezvous::{Setting, Strategy};
//!
//! let setting = Setting::new(25, 25, 9)?;
//! let outcome = Strategy::builtin("pinkeye")?.game(setting, 7).finish();
//! assert!(outcome.finished);
//! # Ok::<(), isnork_rendezvous::Error>(())
//! ```
//!
//! A player of your own is a closure or a [`Player`]. A [`Contest`] is the objective that
//! tournaments and the tuner take.
//!
//! ```
//! use isnork_parameters::{Parameter, Space};
//! use isnork_rendezvous::{Contest, FriendRng, Setting, Step, Strategy, View};
//! use isnork_tournament::Tournament;
//! use rand::Rng;
//!
//! let space = Space::new([Parameter::real("turn_chance", 0.05..=1.0, 0.3)])?;
//! let drifter = Strategy::new("drifter", space, |values, _setting| {
//!     let turn_chance = values.real("turn_chance");
//!     let mut heading = Step::Stay;
//!     move |_view: &View, rng: &mut FriendRng| {
//!         if rng.random_bool(turn_chance) {
//!             heading = Step::ALL[rng.random_range(0..9)];
//!         }
//!         heading
//!     }
//! });
//!
//! let entries = vec![drifter.candidate(), Strategy::builtin("muster")?.candidate()];
//! let contest = Contest::new([Setting::new(12, 12, 4)?]).with_strategy(drifter);
//! let standings = Tournament::new(&contest, entries).seeds(20).run()?;
//! assert_eq!(standings.entries[0].candidate.label, "muster");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalogue;
pub mod claims;
#[cfg(feature = "commands")]
pub mod commands;
mod contest;
mod engine;
mod error;
mod lineup;
mod muster;
mod replay;
mod strategy;
mod tactics;

pub use contest::{Contest, Measure};
pub use engine::{Cell, FriendRng, Game, Outcome, Pieces, Player, Setting, Step, View};
pub use error::Error;
pub use lineup::Lineup;
pub use replay::Replay;
pub use strategy::Strategy;

/// Rises whenever the same setting, strategy and seed could give another result.
pub const RULES_VERSION: u32 = 1;
