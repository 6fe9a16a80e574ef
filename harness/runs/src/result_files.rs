//! Tells which files in a folder belong to a run.
//!
//! This crate does not know what its callers write. Each [`Plan`](crate::Plan) declares its result
//! files, the caller [adds its own](crate::RunOptions::result_files), and the checkpoint stores the
//! list. So a run can clear away a run of any other kind, and leave the user's own files alone.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::HomeFile;
use crate::checkpoint::CHECKPOINT;
use crate::folder::JOURNAL;

/// The report's page, which every kind of run has.
pub(crate) const REPORT: &str = "report.html";

/// The names of a run's result files, which all lie directly in its folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ResultFiles(BTreeSet<String>);

impl ResultFiles {
    /// Returns a list that holds these names and `report.html`.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(
            names
                .into_iter()
                .chain([REPORT])
                .map(str::to_owned)
                .collect(),
        )
    }

    /// Returns the files that are in either list.
    pub fn union(&self, other: &Self) -> Self {
        Self(&self.0 | &other.0)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names().any(|listed| listed == name)
    }

    /// Returns the names in the list. A list may come from a damaged checkpoint, and its files get
    /// deleted. So this method skips the journal, the checkpoint, and any name that leads out of
    /// the folder.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_result =
            |name: &&str| HomeFile::is_valid_name(name) && ![JOURNAL, CHECKPOINT].contains(name);
        self.0.iter().map(String::as_str).filter(is_result)
    }
}
