//! What the commands give back.

use std::path::PathBuf;

use isnork_tournament::scan::Surface;
use isnork_tournament::{Comparison, Standings};
use tuner::{Tuning, Verdict};

use crate::{Checked, Error};

/// A run that has ended or was stopped. Its folder has its tables and `report.html`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completed {
    /// The run's folder.
    pub folder: PathBuf,
    /// What it found.
    pub results: Results,
}

/// What a run found.
#[derive(Clone, Debug)]
pub enum Results {
    /// A tournament's.
    Tournament {
        /// The ranking.
        standings: Box<Standings>,
        /// The folder of the handouts, if it has any.
        handouts: Option<PathBuf>,
    },
    /// Those of a tournament's check, which has no folder.
    Check(Vec<Checked>),
    /// A comparison's.
    Comparison {
        /// The verdict, and what it rests on.
        comparison: Box<Comparison>,
        /// The condition that the new entry does not meet, if one was set.
        objection: Option<String>,
        /// Whether its text is JSON.
        as_json: bool,
    },
    /// A scan's.
    Scan {
        /// Every point's results.
        standings: Box<Standings>,
        /// Those of each entry.
        surfaces: Vec<Surface>,
    },
    /// A tuning run's.
    Tuning {
        /// The answer, its test and its explanation.
        tuning: Box<Tuning>,
        /// Whether a time fixed its budget.
        was_timed: bool,
        /// The command that plays the answer, if that is new and kept.
        usage: Option<String>,
    },
}

impl Completed {
    /// False if the run was stopped before its end.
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
