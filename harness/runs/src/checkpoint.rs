//! A run's `checkpoint.json`, which describes the run and says how much of its journal is safely on
//! disk.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::earlier::Segments;
use crate::journal::Position;
use crate::migration::{self, Legacy};
use crate::result_files::ResultFiles;
use crate::{Error, Facts, Run, write_atomically};

pub(crate) const CHECKPOINT: &str = "checkpoint.json";
/// The version of the folder format that this program writes. The module [`migration`] converts
/// older formats.
pub(crate) const FORMAT_VERSION: u64 = 3;

/// The contents of a run's `checkpoint.json`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub format_version: u64,
    /// The end of the part of the journal that is safely on disk.
    pub journal: Position,
    /// The segments of the journal that were written before the entries last changed.
    #[serde(default, skip_serializing_if = "Segments::is_empty")]
    pub earlier: Segments,
    pub run: Run,
    /// The digests of the texts that the run has written to files which people may edit, such as
    /// `best.toml`. A file with any other text has been edited.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub written: BTreeSet<String>,
    /// The keys of the secret seeds that have been shown to the entries' authors.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub disclosed: BTreeSet<String>,
    /// The result files that the run may have written, which a run that replaces it removes.
    #[serde(default = "migration::unlisted_result_files")]
    pub result_files: ResultFiles,
    /// Extra data from a checkpoint that was converted from an older format.
    #[serde(skip)]
    pub legacy: Legacy,
}

impl Checkpoint {
    /// Returns the checkpoint of a run that has played nothing yet.
    pub fn new(run: Run, result_files: ResultFiles) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            journal: Position::START,
            earlier: Segments::default(),
            run,
            written: BTreeSet::new(),
            disclosed: BTreeSet::new(),
            result_files,
            legacy: Legacy::default(),
        }
    }

    /// Returns the facts (the named values that results depend on) of the stored run and of `new`,
    /// in that order. Facts that cannot be compared across folder formats are left out.
    pub fn facts_beside(&self, new: &Run) -> (Facts, Facts) {
        self.legacy
            .comparable_facts(new.facts_of(&self.run), new.facts_of(new))
    }

    /// Replaces the checkpoint in `folder` atomically.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(CHECKPOINT);
        let json =
            serde_json::to_vec_pretty(self).map_err(|error| Error::io(&path)(error.into()))?;
        write_atomically(&path, &json)
    }
}

/// A checkpoint, with the bytes that it was parsed from.
///
/// A command needs the checkpoint long before it locks the folder, because the stored options say
/// what to play. It parses the file once, and [`Self::confirm`] then checks under the lock that no
/// other process has written the file in between.
pub(crate) struct Snapshot {
    pub checkpoint: Checkpoint,
    bytes: Vec<u8>,
}

impl Snapshot {
    /// Reads the checkpoint in `folder`, in any format. Returns `None` if there is no such file.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(CHECKPOINT);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::io(&path))?,
        };
        let checkpoint = match serde_json::from_slice::<Checkpoint>(&bytes) {
            Ok(checkpoint) if checkpoint.format_version == FORMAT_VERSION => checkpoint,
            parsed => migration::convert_checkpoint(parsed, &bytes, folder)?,
        };
        Ok(Some(Self { checkpoint, bytes }))
    }

    /// Fails unless `folder` still holds the checkpoint that was `read`. If `read` is `None`, the
    /// folder must still hold no readable checkpoint. The caller holds the folder's lock.
    pub fn confirm(read: Option<&Self>, folder: &Path) -> Result<(), Error> {
        let is_unchanged = match read {
            Some(read) => fs::read(folder.join(CHECKPOINT)).is_ok_and(|bytes| bytes == read.bytes),
            None => !matches!(Self::read(folder), Ok(Some(_))),
        };
        if is_unchanged {
            Ok(())
        } else {
            Err(Error::Overtaken {
                folder: folder.to_owned(),
            })
        }
    }
}
