//! The iSnork engine: it plays one team through one dive, under either rule set.
//!
//! A [`Dive`] holds the ocean of one seed, so playing it again with other parameters or another
//! strategy costs only the snorkelers' part. A [`Recorder`] can watch every minute.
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
pub use outcome::{Cause, Ending, Loss, Outcome, SnorkelerOutcome};
pub use recorder::{Event, Frame, Recorder};
pub use stepper::Stepper;

/// Rises whenever the same board, setting, seed and actions could give another result.
pub const RULES_VERSION: u32 = 1;
