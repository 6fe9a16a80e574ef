//! The commands that every game has, each a function from a typed request to a typed result.
//!
//! A [`Game`] turns its own options into an objective. [`tournament`], [`compare`], [`tune`],
//! [`scan`] and [`report`] play it, and tell a [`Monitor`] how they are getting on. [`Completed::text`] puts a
//! result in words, and only [`terminal`] prints.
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
//! request.running.out = Some(folder.path().to_owned());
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
mod launch;
mod lineup;
mod migration;
mod monitor;
mod options;
mod report;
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
pub use game::{About, Game, Purpose, name_program, program, work};
pub use monitor::{Event, Monitor};
pub use options::{Options, Request, Running, defaults, from_keywords};
pub use report::{ReportRequest, report};
pub use results::{Completed, Results};
pub use scan::{ScanOptions, scan};
pub use text::{BOLD, table};
pub use tournament::{TournamentOptions, tournament};
pub use tune::{TuneOptions, tune};
