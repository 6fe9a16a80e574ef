//! The commands that every game shares. Each command is a function from a typed request to a typed
//! result.
//!
//! A [`Game`] turns its own options into an objective. The functions [`tournament`], [`compare`],
//! [`tune`] and [`scan`] play that objective, and report their progress to a [`Monitor`].
//! [`report`] rebuilds the results of a stored run. [`Completed::text`] formats a result as text.
//! Only the [`terminal`] module prints.
//!
//! Every command that plays follows the same steps:
//!
//! 1. The command line or [`from_keywords`] parses the user's options into a typed [`Request`].
//! 2. The command finds the run's folder. To resume a run, the command reads the run once, and
//!    [takes](Merge) from it every option that the user did not give.
//! 3. The game loads its input files. The entries become candidates, and the game makes an
//!    objective for them.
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
//! let monitor = Monitor::new(|event| println!("{event:?}"));
//! let completed = isnork_commands::tournament(&mut Dice { sides: 20 }, request, &monitor)?;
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
mod handout_names;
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

pub use check::{CheckFigures, Checked};
pub use compare::{CompareOptions, compare};
pub use entries::adjust;
pub use error::{Error, Unplayable, failed};
pub use game::{About, Applicant, Game, Purpose, name_program, program, work};
pub use monitor::{Event, Monitor};
pub use options::{GivenOptions, Merge, Options};
pub use report::{ReportRequest, report};
pub use request::{
    CallerFile, Destination, Presentation, Request, Workers, defaults, from_keywords,
};
pub use results::{Completed, Results};
pub use scan::{ScanOptions, scan};
pub use text::{BOLD, table};
pub use tournament::{TournamentOptions, tournament};
pub use tune::{TuneOptions, tune};
pub use tuner::Waypoint;
