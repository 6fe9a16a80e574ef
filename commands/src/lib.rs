//! What every game's command line shares: options, progress, tables and exit codes.
//!
//! A [`Game`] turns its own options into an objective. [`Experiment`] then has the commands that
//! compare and tune its strategies.
//!
//! ```
//! use clap::Parser;
//! use isnork_commands::{About, Experiment, Game, Purpose};
//! use isnork_parameters::Values;
//! use isnork_runs::{Candidate, FnObjective, Goal, Objective};
//!
//! struct Dice;
//!
//! #[derive(clap::Args, serde::Serialize, serde::Deserialize)]
//! struct Die {
//!     #[arg(long, default_value_t = 6)]
//!     sides: u64,
//! }
//!
//! impl Game for Dice {
//!     type Scenarios = Die;
//!     const ABOUT: About = About {
//!         name: "dice",
//!         entries: &["roll"],
//!         seeds: 20,
//!         tuned: "roll",
//!         budget: 1000,
//!         tournament_examples: "dice tournament --sides 20",
//!         tune_examples: "dice tune",
//!     };
//!
//!     fn defaults(&mut self, _: &Die, _: &str, _: Purpose) -> anyhow::Result<Values> {
//!         Ok(Values::default())
//!     }
//!
//!     fn objective(&mut self, die: &Die, _: &[Candidate], _: Purpose) -> anyhow::Result<Box<dyn Objective>> {
//!         let sides = die.sides;
//!         Ok(Box::new(FnObjective::new(Goal::Raise, move |_, seed| (seed % sides) as f64)))
//!     }
//! }
//!
//! #[derive(Parser)]
//! struct Args {
//!     #[command(subcommand)]
//!     command: Experiment<Dice>,
//! }
//!
//! let folder = tempfile::tempdir()?;
//! let out = folder.path().display().to_string();
//! Args::parse_from(["dice", "tournament", "--out", &out]).command.run(&mut Dice)?;
//! assert!(folder.path().join("report.html").exists());
//! # Ok::<(), anyhow::Error>(())
//! ```

mod amendments;
mod caller;
mod entries;
pub mod exit;
mod experiment;
mod game;
mod handouts;
mod invocation;
mod launch;
pub mod output;
mod report;
mod resume;
mod roster;
mod scan;
mod standings;
mod table;
mod tournament;
mod tune;
mod tuned;

pub use caller::{CallError, Caller, Event};
pub use entries::adjust;
pub use experiment::Experiment;
pub use game::{About, AnyGame, Game, Purpose, work};
pub use invocation::{name_program, program};
pub use report::Report;
