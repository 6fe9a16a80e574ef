//! The iSnork engine, which plays one team through one dive under either rule set.
//!
//! A [`Dive`] holds the ocean that one seed generates. The creatures' moves are computed only once,
//! so it is cheap to play the same dive again with another strategy or other parameters.
//!
//! [`Dive::play`] returns the team's [`Outcome`]. To watch every minute of a dive, use a
//! [`Recorder`]. To advance a dive one minute at a time, use a [`Stepper`].
//!
//! ```
//! use creatures::{Board, Species};
//! use isnork_dive::Dive;
//! use isnork_snorkeler::{Action, Fault, Setting, Snorkeler, Team, View};
//!
//! struct Floater;
//!
//! impl Snorkeler for Floater {
//!     fn act(&mut self, _: &View) -> Result<Action, Fault> {
//!         Ok(Action::WAIT)
//!     }
//! }
//!
//! let board = Board::new([Species::new("Wrasse", 8).moves(true).count(40, 40)])?;
//! let dive = Dive::new(&board, Setting::new(10, 5.0, 2)?, 1);
//! let outcome = dive.play(&Team::new(|_| Floater))?;
//! assert_eq!(outcome.score, outcome.ceiling);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dive;
mod engine;
mod outcome;
mod positions;
mod recorder;
mod scorer;
mod stepper;
mod views;

pub use dive::{Dive, DiveError};
pub use outcome::{Cause, Ending, Loss, Outcome, SnorkelerOutcome, TeamFailure};
pub use recorder::{Event, Frame, Recorder};
pub use stepper::Stepper;

/// The version of the rules that this engine implements.
///
/// The number is increased whenever the same board, setting, seed and actions could give a
/// different result.
pub const RULES_VERSION: u32 = 1;
