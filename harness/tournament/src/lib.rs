//! Plays candidates on the same seeds in parallel, and ranks them with paired statistics.
//!
//! An [`Objective`] plays some candidates on one scenario and seed. That is a *trial*, and one
//! candidate's part in it is a *dive*, whatever the game. A *suite* is the list of all the scenarios.
//!
//! Each dive has a *value*, such as a score. Each trial has a *weight*, such as the highest possible
//! score, which is 1 unless the game sets it. A candidate's *share* of a scenario is the sum of its
//! values divided by the sum of the weights. Its share of the suite is the plain mean of its shares of
//! the scenarios. A *lead* is the difference between two candidates' shares on the same seeds.
//!
//! - [`Tournament::run`] plays a fixed number of seeds, and returns the [`Standings`].
//! - [`Tournament::compare`] plays an old and a new candidate until it is clear which is better.
//! - [`scan`] measures how a share depends on one or two parameters.
//! - [`Tally`] and [`PairedTest`] are the statistics alone, for callers that play their own trials.
//!
//! ```
//! use isnork_parameters::{Parameter, Space};
//! use isnork_tournament::{Candidate, FnObjective, Goal, Tournament};
//!
//! let space = Space::new([Parameter::real("skill", 0.0..=1.0, 0.5)])?;
//! let luck = |seed: u64| (seed % 7) as f64;
//! let game = FnObjective::new(Goal::Raise, |values, seed| values.real("skill") + luck(seed));
//! let entries = vec![
//!     Candidate::new("novice", space.parse("skill = 0.25")?),
//!     Candidate::new("expert", space.parse("skill = 0.75")?),
//! ];
//!
//! let standings = Tournament::new(&game, entries).seeds(20).run()?;
//!
//! assert_eq!(standings.entries[0].candidate.label, "expert");
//! // Both had the same luck, so a small lead is clear.
//! assert!(standings.lead(0, 1).unwrap().excludes_zero());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod comparison;
mod dive;
mod extremes;
mod failures;
mod grades;
mod grading;
mod losses;
mod migration;
mod paired_test;
mod rankings;
mod record;
pub mod scan;
mod scoreboard;
mod seeds;
mod standings;
mod statistics;
mod summary;
mod table;
mod tournament;

pub use comparison::{Comparison, Stopping, Verdict};
pub use dive::{Dive, DiveFailure};
pub use failures::FailureGroup;
pub use grading::{FailedAs, Grading, RankBy};
pub use isnork_runs::{
    Aftermath, Candidate, Cause, Description, Error, Existing, Failure, FnObjective, FolderFilter,
    Goal, HomeFile, Loss, Objective, Outcome, Played, Replay, Run, RunOptions, SavedRun, Scenario,
    Terms, Trial, shell_quote,
};
pub use losses::{LossChange, LossTally, Losses, Shortfall};
pub use paired_test::{Background, Horizon, Look, Luck, Pair, PairedTest, Side};
pub use rankings::{Decider, Duel, Part, Place, Scope};
pub use seeds::Secret;
pub use standings::{Standing, Standings};
pub use statistics::{Estimate, Tally, rough_count};
pub use tournament::Tournament;
