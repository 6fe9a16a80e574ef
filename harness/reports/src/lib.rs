//! Self-contained HTML reports of tournaments, comparisons, scans and tuning runs.
//!
//! This crate knows no game. A report takes its words, such as `dive` and `share`, from the
//! objective's [`Description`](isnork_tournament::Description), which also says whether higher or
//! lower is better. The public modules hold the sentences and number formats that the terminal
//! shares with the reports.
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

// The building blocks, which import none of the reports.
mod chart;
mod dives;
pub mod figures;
mod glossary;
mod good_values;
mod losses;
pub mod remarks;
mod report;

// The reports, none of which imports another.
pub mod comparison;
mod scan;
mod tournament;
pub mod tuning;

pub use comparison::comparison_report;
pub use isnork_page::Page;
pub use scan::{Findings, scan_report};
pub use tournament::{HANDOUT_REPLAYS, handout, handout_files, is_handout, tournament_report};
pub use tuning::tuning_report;
