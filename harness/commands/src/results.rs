//! The typed results that the commands return.

use std::path::PathBuf;

use isnork_tournament::scan::Surface;
use isnork_tournament::{Comparison, Standings};
use tuner::{Tuning, Verdict};

use crate::{Checked, Error};

/// The outcome of a command whose run has finished or was stopped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completed {
    /// The run's folder, which holds its tables and `report.html`.
    pub folder: PathBuf,
    /// The run's results.
    pub results: Results,
}

/// The results of a run, with a variant for each kind of run.
#[derive(Clone, Debug)]
pub enum Results {
    /// The results of `tournament`.
    Tournament {
        /// The entries' results, in ranked order.
        standings: Box<Standings>,
        /// The folder that holds the handouts, or `None` if the run has none.
        handouts: Option<PathBuf>,
    },
    /// The results of `tournament --check`, with an item for each entry. A check writes no folder.
    Check(Vec<Checked>),
    /// The results of `compare`.
    Comparison {
        /// The verdict, and the statistics behind it.
        comparison: Box<Comparison>,
        /// The reason why the new entry fails `--fail-if-worse` or `--fail-if-slower`, or `None` if
        /// it fails neither.
        objection: Option<String>,
        /// Whether [`Completed::text`] returns JSON.
        as_json: bool,
    },
    /// The results of `scan`.
    Scan {
        /// The results of the tournament that the scan played, in which each combination of the
        /// scanned values is an entry.
        standings: Box<Standings>,
        /// The curve or map of each entry that was scanned.
        surfaces: Vec<Surface>,
    },
    /// The results of `tune`.
    Tuning {
        /// The answer, the result of its final test, and the effect of each parameter.
        tuning: Box<Tuning>,
        /// Whether the budget was derived from `--time`.
        was_timed: bool,
        /// The shell command that plays a dive with the answer. It is `None` if the answer is not
        /// recommended, or if `report` rebuilt the results.
        usage: Option<String>,
    },
}

impl Completed {
    /// Returns whether the run reached its end without being stopped.
    pub fn is_finished(&self) -> bool {
        match &self.results {
            Results::Tournament { standings, .. } | Results::Scan { standings, .. } => {
                standings.finished
            }
            Results::Tuning { tuning, .. } => tuning.verdict != Verdict::Unfinished,
            Results::Comparison { comparison, .. } => comparison.standings.finished,
            Results::Check(_) => true,
        }
    }

    /// Fails if a check found a problem, or a comparison does not meet its conditions.
    pub fn passes(&self) -> Result<(), Error> {
        match &self.results {
            Results::Comparison {
                objection: Some(objection),
                ..
            } => Err(Error::Unmet(objection.clone())),
            Results::Check(entries) => {
                let count = entries
                    .iter()
                    .filter(|entry| !entry.problems.is_empty())
                    .count();
                if count == 0 {
                    return Ok(());
                }
                Err(Error::Failed(format!(
                    "there are problems in {count} of {} entries",
                    entries.len()
                )))
            }
            _ => Ok(()),
        }
    }
}
