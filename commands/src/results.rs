//! What the commands give back.

use std::path::PathBuf;

use isnork_tournament::Standings;
use isnork_tournament::scan::Surface;
use tuner::{Tuning, Verdict};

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
        }
    }
}
