//! The commands that every game has, each a function from a typed request to a typed result.
//!
//! A [`Game`] turns its own options into an objective. [`tournament`], [`compare`], [`tune`],
//! [`scan`] and [`report`] play it, and tell a [`Monitor`] how they are getting on. [`Completed::text`] puts a
//! result in words, and only [`terminal`] prints.
//!
//! Every command that plays takes the same path:
//!
//! 1. A command line or [`from_keywords`] parses the user's options into a typed [`Request`].
//! 2. The command finds the run's folder. If it resumes a run, it reads that run once, and
//!    [merges](Merge) the stored options into those that were not given.
//! 3. The game loads its input files, and turns the entries into candidates and an objective.
//! 4. A tournament or the tuner plays the objective, with a runner from `isnork-runs`.
//! 5. The command returns a [`Completed`], which its caller shows.
//!
//! ```
//! use isnork_commands::{About, Game, Monitor, Options, Purpose, Request, TournamentOptions, defaults};
//! use isnork_parameters::Values;
//! use isnork_runs::{Candidate, FnObjective, Goal, Objective};
//!
//! #[derive(clap::Args, serde::Serialize, serde::Deserialize)]
//! struct Dice {
//!     #[arg(long, default_value_t = 6)]
//!     sides: u64,
//! }
//!
//! isnork_commands::impl_merge!(Dice { values: [sides] });
//!
//! impl Game for Dice {
//!     fn about(&self) -> About {
//!         About::of_one("dice", &["roll"])
//!     }
//!
//!     fn options(&mut self) -> &mut dyn Options {
//!         self
//!     }
//!
//!     fn defaults(&mut self, _: &Candidate, _: Purpose) -> anyhow::Result<Values> {
//!         Ok(Values::default())
//!     }
//!
//!     fn objective(&mut self, _: &[Candidate], _: Purpose) -> anyhow::Result<Box<dyn Objective>> {
//!         let sides = self.sides;
//!         Ok(Box::new(FnObjective::new(Goal::Raise, move |_, seed| (seed % sides) as f64)))
//!     }
//! }
//!
//! let folder = tempfile::tempdir()?;
//! let mut request: Request<TournamentOptions> = defaults();
//! request.destination.out = Some(folder.path().to_owned());
//! let completed = isnork_commands::tournament(&mut Dice { sides: 20 }, request, &Monitor::new(drop))?;
//! assert!(completed.text().contains("roll"));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod amendments;
mod check;
mod compare;
mod disclosure;
mod entries;
mod error;
pub mod files;
mod folders;
mod game;
mod handouts;
mod invocation;
mod lineup;
pub mod migration;
mod monitor;
mod options;
mod report;
mod request;
mod results;
mod roster;
mod scan;
pub mod terminal;
mod text;
mod tournament;
mod tune;

pub use check::Checked;
pub use compare::{CompareOptions, compare};
pub use entries::adjust;
pub use error::{Error, Unplayable, failed};
pub use game::{About, Applicant, Game, Purpose, name_program, program, work};
pub use monitor::{Event, Monitor};
pub use options::{GivenOptions, Merge, Options};
pub use report::{ReportRequest, report};
pub use request::{Destination, Presentation, Request, Workers, defaults, from_keywords};
pub use results::{Completed, Results};
pub use scan::{ScanOptions, scan};
pub use text::{BOLD, table};
pub use tournament::{TournamentOptions, tournament};
pub use tune::{TuneOptions, tune};
