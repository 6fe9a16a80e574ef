//! `checkpoint.json` says what the run is, and how much of its journal is safely on disk.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::earlier::Stretches;
use crate::journal::Mark;
use crate::migration::FormatOne;
use crate::{Error, Facts, Run, write_atomically};

pub(crate) const CHECKPOINT: &str = "checkpoint.json";
const FORMAT_VERSION: u64 = 3;

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    format_version: u64,
    pub journal: Mark,
    #[serde(default, skip_serializing_if = "Stretches::is_empty")]
    pub earlier: Stretches,
    pub run: Run,
    /// The digests of the texts that the run has put in files which people may edit.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub written: BTreeSet<String>,
    /// The keys of the secret seeds that have been shown to the entries' authors.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub disclosed: BTreeSet<String>,
    #[serde(skip)]
    pub format_one: Option<FormatOne>,
}

impl Checkpoint {
    pub fn new(journal: Mark, run: Run) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            journal,
            earlier: Stretches::default(),
            run,
            written: BTreeSet::new(),
            disclosed: BTreeSet::new(),
            format_one: None,
        }
    }

    /// The facts of its run and of `new`, in the same words.
    pub fn facts_beside(&self, new: &Run) -> (Facts, Facts) {
        match &self.format_one {
            Some(stored) => stored.comparable_with(new.facts_of(new)),
            None => (new.facts_of(&self.run), new.facts_of(new)),
        }
    }

    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(CHECKPOINT);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::io(&path))?,
        };
        let damaged = |error| Error::damaged(&path, format!("is damaged ({error})"));
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        let checkpoint = match json["format_version"].as_u64() {
            Some(1) => FormatOne::read(json, folder).map(|(journal, run, stored)| Self {
                format_one: Some(stored),
                ..Self::new(journal, run)
            }),
            None | Some(2 | FORMAT_VERSION) => serde_json::from_slice(&bytes),
            Some(other) => {
                let problem = format!(
                    "has format version {other}, and this program reads up to version {FORMAT_VERSION}"
                );
                return Err(Error::damaged(&path, problem));
            }
        };
        checkpoint.map(Some).map_err(damaged)
    }

    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(CHECKPOINT);
        let json =
            serde_json::to_vec_pretty(self).map_err(|error| Error::io(&path)(error.into()))?;
        write_atomically(&path, &json)
    }
}
