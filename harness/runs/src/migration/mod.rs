//! Opens the folders that earlier releases wrote. No other module of this crate knows their formats.
//!
//! Format 1 has a checkpoint of another shape, which [`FormatOne`] converts. Format 2 differs from
//! the current format only in lacking some optional fields.

mod format_one;
mod results;

use std::path::Path;

use serde_json::Value as Json;

pub use self::format_one::FormatOne;
use crate::checkpoint::{CHECKPOINT, Checkpoint, FORMAT_VERSION};
use crate::result_files::ResultFiles;
use crate::{Error, Facts, Scenario};

/// Returns the result files of a folder that has no list of its own: every file that a run of release
/// 0.1.0 could write. That release stored no list. New kinds of run and new files do not belong here.
pub(crate) fn unlisted_result_files() -> ResultFiles {
    ResultFiles::new([
        "dives.csv",
        "summary.csv",
        "rankings.csv",
        "pairs.csv",
        "losses.csv",
        "audits.json",
        "grading.json",
        "scan.csv",
        "overall.csv",
        "trials.csv",
        "inherited.json",
        "choices.json",
        "best.toml",
        "rejected.toml",
        "provisional.toml",
        "curves.csv",
        "summary.json",
    ])
}

/// Converts a checkpoint that is not a valid one of the current format, or says what is wrong with it.
/// `parsed` is the result of parsing its `bytes` as the current format.
pub(crate) fn convert_checkpoint(
    parsed: serde_json::Result<Checkpoint>,
    bytes: &[u8],
    folder: &Path,
) -> Result<Checkpoint, Error> {
    let path = folder.join(CHECKPOINT);
    let damaged = |error| Error::damaged(&path, format!("is damaged ({error})"));
    let parsed = match parsed {
        Ok(checkpoint) if checkpoint.format_version == 2 => return Ok(checkpoint),
        other => other,
    };

    let json: Json = serde_json::from_slice(bytes).map_err(damaged)?;
    match json["format_version"].as_u64() {
        Some(1) => FormatOne::convert(json, folder).map_err(damaged),
        None | Some(2 | FORMAT_VERSION) => parsed.map_err(damaged),
        Some(other) => {
            let problem = format!(
                "has format version {other}, and this program reads up to version {FORMAT_VERSION}"
            );
            Err(Error::damaged(&path, problem))
        }
    }
}

/// The data of an older checkpoint for which the current format has no place. It is empty for a
/// checkpoint that needed no conversion.
#[derive(Clone, Debug, Default)]
pub(crate) struct Legacy {
    format_one: Option<FormatOne>,
}

impl Legacy {
    /// Returns the facts of the stored run and of a new one, in a form in which they can be compared.
    /// `stored` are the facts of the stored run after its conversion.
    pub fn comparable_facts(&self, stored: Facts, new: Facts) -> (Facts, Facts) {
        match &self.format_one {
            Some(format_one) => format_one.comparable_with(new),
            None => (stored, new),
        }
    }

    /// Returns the command that repeats a failed dive, if the folder holds it outside the journal.
    pub fn command(&self, label: &str, scenario: &Scenario, seed: u64) -> Option<String> {
        self.format_one.as_ref()?.command(label, scenario, seed)
    }
}
