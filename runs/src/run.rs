//! The description of a run.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::checkpoint::Checkpoint;
use crate::released::Released;
use crate::watched::Watched;
use crate::{Candidate, Description, Error};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Everything that a run's results depend on. A run's folder stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The version of the program that played it.
    pub version: String,
    /// What it does.
    pub kind: Kind,
    /// Its number of seeds or its budget, which may grow when it is resumed.
    pub size: u64,
    /// A tournament's entries, or the start of a search.
    pub candidates: Vec<Candidate>,
    /// The objective's account of itself.
    pub description: Description,
    /// How a command line rebuilds the objective, if one started the run.
    pub setup: Option<Setup>,
    #[serde(skip)]
    pub(crate) released: Option<Released>,
}

/// What a run does with its candidates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Every candidate plays every scenario on the same seeds.
    #[non_exhaustive]
    Tournament {
        /// The rest follow it.
        first_seed: u64,
    },
    /// A search for better values than the one candidate's.
    Tuning(Search),
}

/// How a tuning run searches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Search {
    /// The seed from which the whole run follows.
    pub seed: u64,
    /// The solver's name.
    pub solver: String,
    /// For each of the start's parameters, the values that are searched, or none if it is fixed.
    pub ranges: Vec<Option<isnork_parameters::Kind>>,
    /// Whether the answer may depend on the scenario.
    pub adapts: bool,
    /// The time that it was given in place of a budget. Its size is `u64::MAX` until that fixes one.
    pub seconds: Option<f64>,
    /// The revision of the solvers that asked for the journal's trials. Those before 1 left no notes.
    pub revision: u32,
    /// The folder whose search it begins with.
    pub from: Option<String>,
    /// Whether it has taken over its own dives from another revision.
    pub is_migrated: bool,
    /// The summary of its latest result, once it has one.
    pub conclusion: Option<String>,
}

/// What a command line needs to rebuild a run: to resume it, to report on it, and on a cluster's
/// workers. The game and the command each store a type of their own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// The game's name on the command line.
    pub game: String,
    /// The command's name, such as `tune`.
    pub command: String,
    /// The program, as printed commands name it.
    pub program: String,
    /// The game's options, with the contents of the files that they name.
    pub scenarios: serde_json::Value,
    /// The command's own options.
    pub options: serde_json::Value,
    #[serde(flatten)]
    pub(crate) watched: Watched,
}

impl Setup {
    /// Notes the contents of a file that this entry's results depend on, if there is such a file.
    pub fn watch(&mut self, label: &str, file: &Path) {
        self.watched.add(label, file);
    }
}

impl Kind {
    /// A tournament on the seeds from this one on.
    pub fn tournament(first_seed: u64) -> Self {
        Self::Tournament { first_seed }
    }
}

impl Run {
    /// A run of this version of the program.
    pub fn new(
        kind: Kind,
        size: u64,
        candidates: impl IntoIterator<Item = Candidate>,
        description: Description,
    ) -> Self {
        Self {
            version: VERSION.to_owned(),
            kind,
            size,
            candidates: candidates.into_iter().collect(),
            description,
            setup: None,
            released: None,
        }
    }

    /// The run that `folder` holds, if any.
    ///
    /// A folder of format 1 stores no declarations and no scenarios. Its parameters are declared
    /// from their values and ranges, and its scenarios come from its result files.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        Ok(Checkpoint::read(folder)?.map(|checkpoint| checkpoint.run))
    }

    /// How it searches, if it is a tuning run.
    pub fn search(&self) -> Option<&Search> {
        match &self.kind {
            Kind::Tuning(search) => Some(search),
            Kind::Tournament { .. } => None,
        }
    }

    /// What a folder of format 1 has in place of a [`Setup`]: the words that started the run.
    pub fn released_arguments(&self) -> Option<&[String]> {
        Some(&self.released.as_ref()?.arguments)
    }

    /// The most dives that `saved` has played. A folder of format 1 may not know its scenarios, so
    /// they are taken from this run.
    pub(crate) fn dives_of(&self, saved: &Self) -> u64 {
        let each = saved.candidates.len() * self.description.scenarios.len();
        saved
            .size
            .saturating_mul(self.search().map_or(each as u64, |_| 1))
    }
}
