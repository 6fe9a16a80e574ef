//! The rendezvous game, "Let's get together".
//!
//! Several players, called Friends, move on a board that wraps around at its edges. Each Friend
//! starts with one piece of information, and leaves a trace on every cell that it visits. Friends
//! who meet on a cell pool their pieces. The game ends when every Friend knows every piece, and
//! fewer rounds is better.
//!
//! This example plays one game with a built-in [`Strategy`]:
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
//! To write a player of your own, use a closure or implement [`Player`]. To rank or tune it, give
//! a [`Contest`] to a tournament or to the tuner:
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

/// The version of the rules and of the built-in strategies.
///
/// It is increased whenever a change could make the same setting, strategy and seed give a
/// different result. A stored run cannot be resumed under a different version.
pub const RULES_VERSION: u32 = 1;
