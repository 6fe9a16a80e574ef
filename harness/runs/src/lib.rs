//! Plays seeded trials on threads or on a cluster, and saves them in a folder so that an interrupted
//! run can resume.
//!
//! An [`Objective`] is a game that scores candidates. Playing some candidates on one scenario and
//! seed is a *trial*. One candidate's part in a trial is a *dive*, whatever the game. A [`Plan`], such
//! as a tournament, decides which trials to play, and a [`Runner`] plays them.
//!
//! Everything that a run reports follows deterministically from its description, which is a [`Run`],
//! and from the results of its trials. So a run needs no other saved state than that description and
//! a *journal* of the results. A resumed run starts again from the beginning. It takes results from
//! the journal for as long as it asks for the trials that are stored there, and then plays the rest.
//!
//! ```
//! use isnork_parameters::Values;
//! use isnork_runs::*;
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Practice;
//!
//! impl Plan for Practice {
//!     const NAME: &str = "practice";
//!     const SIZE: &str = "the number of seeds";
//!     const PLAYS_ALL: bool = true;
//!     const RESULT_FILES: &[&str] = &[];
//!
//!     fn facts(&self, candidates: &[Candidate]) -> Facts {
//!         entry_facts(candidates)
//!     }
//! }
//!
//! let game = FnObjective::new(Goal::Raise, |_, seed| seed as f64);
//! let entries = [Candidate::new("any", Values::default())];
//! let run = Run::new(&Practice, 3, entries.clone(), game.describe());
//! let jobs = (1..=3).map(|seed| Job::new(entries.clone().into(), 0, seed));
//!
//! let mut values = Vec::new();
//! Runner::start(&game, RunOptions::new(), run)?.play(jobs, |_, trial| {
//!     values.extend(trial.outcomes[0].value);
//!     Ok(())
//! })?;
//! assert_eq!(values, [1.0, 2.0, 3.0]);
//! # Ok::<(), isnork_runs::Error>(())
//! ```

mod atomic;
mod candidate;
mod changes;
mod checkpoint;
mod cluster;
mod copy;
mod dependencies;
mod description;
mod digest;
mod earlier;
mod error;
mod folder;
mod home;
mod job;
mod journal;
mod lock;
mod losses;
pub mod migration;
mod objective;
mod options;
mod paths;
mod replays;
mod result_files;
mod rows;
mod run;
mod runner;
mod saved;
mod shell;
mod threads;
mod under_way;
mod watched;

pub use atomic::{remove_drafts, write_atomically};
pub use candidate::{Candidate, Trust};
pub use changes::entry_facts;
pub use cluster::work;
pub use copy::copy_run;
pub use dependencies::{files_in, with_imports};
pub use description::{Description, Goal, Scenario, Terms};
pub use error::Error;
pub use folder::record_disclosure;
pub use home::{FolderFilter, HomeFile};
pub use job::{Failure, Job};
pub use losses::{Cause, Loss};
pub use objective::{Aftermath, FnObjective, Objective, Outcome, Trial};
pub use options::{Existing, RunOptions};
pub use paths::resolve_path;
pub use replays::{Played, Replay, file_stem};
pub use rows::{Rows, setting_cell};
pub use run::{Facts, Plan, Run, Setup};
pub use runner::Runner;
pub use saved::SavedRun;
pub use shell::shell_quote;
pub use threads::silence_caught_panics;
pub use under_way::UnderWay;
