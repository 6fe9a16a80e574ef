//! Self-contained HTML reports of tournaments and tuning, and the [`Page`] frame round them.
//!
//! Nothing here knows a game: the words and the goal come from the objective's description.
//!
//! ```
//! use isnork_parameters::{Parameter, Space};
//! use isnork_tournament::{Candidate, FnObjective, Goal, Tournament};
//!
//! let space = Space::new([Parameter::real("skill", 0.0..=1.0, 0.5)])?;
//! let game = FnObjective::new(Goal::Raise, |values, seed| values.real("skill") + (seed % 7) as f64);
//! let entries = vec![
//!     Candidate::new("novice", space.parse("skill = 0.25")?),
//!     Candidate::new("expert", space.parse("skill = 0.75")?),
//! ];
//! let standings = Tournament::new(&game, entries).seeds(20).run()?;
//!
//! let html = isnork_reports::tournament_report(&standings);
//! assert!(html.contains("expert wins"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chart;
pub mod comparison;
pub mod figures;
mod losses;
pub mod remarks;
mod report;
mod scan;
mod tournament;
pub mod tuning;

pub use comparison::comparison_report;
pub use isnork_page::Page;
pub use scan::{Findings, scan_report};
pub use tournament::{HANDOUT_REPLAYS, handout, handout_files, is_handout, tournament_report};
pub use tuning::tuning_report;
