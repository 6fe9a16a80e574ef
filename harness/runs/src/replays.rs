//! The pages in a run's `replays/`. They are made while the players are at hand, since a report
//! plays nothing.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::digest::Digest;
use crate::{Candidate, Error, Objective, remove_drafts, write_atomically};

pub(crate) const FOLDER: &str = "replays";
/// Only files with this ending are ever removed.
const SUFFIX: &str = ".replay.html";
/// A larger page is too much for a browser, and for a folder that nobody asked to hold it.
const MAX_PAGE_BYTES: usize = 16 << 20;

/// A page in the run's folder that replays one dive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replay {
    /// Its path in the folder, with `/`. It needs no escaping in an address.
    pub path: String,
    /// False if the player got another value when it played the dive again for this page.
    pub is_faithful: bool,
}

/// One entry's dive, with the value that it had.
#[derive(Clone, Copy, Debug)]
pub struct Played<'a> {
    /// The entry.
    pub candidate: &'a Candidate,
    /// The scenario's index.
    pub scenario: usize,
    /// The seed.
    pub seed: u64,
    /// The value with which the dive ended. It is NaN for a failed dive that was not played out.
    pub value: f64,
}

/// A name for an entry's files that any system takes, and that no other label gets.
pub fn file_stem(label: &str) -> String {
    const MAX_READABLE_LENGTH: usize = 40;

    let words: Vec<&str> = label
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut readable = words.join("-");
    readable.truncate(MAX_READABLE_LENGTH);

    let digest = Digest::EMPTY.bytes(label.as_bytes()).0;
    let short_digest = (digest >> 32) as u32 ^ digest as u32;
    format!("{readable}_{short_digest:08x}")
}

/// How a dive that was played again for its page compares with the original dive.
#[derive(Clone, Copy, PartialEq)]
enum Fidelity {
    SameValue,
    OtherValue,
}

impl Played<'_> {
    /// Returns the path of this dive's page within the run's folder.
    fn page_path(&self, fidelity: Fidelity) -> String {
        let stem = file_stem(&self.candidate.label);
        let marker = match fidelity {
            Fidelity::SameValue => "",
            Fidelity::OtherValue => "-again",
        };
        format!(
            "{FOLDER}/{stem}.{}-{}{marker}{SUFFIX}",
            self.scenario, self.seed
        )
    }

    pub(crate) fn find(&self, folder: &Path) -> Option<Replay> {
        for fidelity in [Fidelity::SameValue, Fidelity::OtherValue] {
            let path = self.page_path(fidelity);
            if folder.join(&path).is_file() {
                let is_faithful = fidelity == Fidelity::SameValue;
                return Some(Replay { path, is_faithful });
            }
        }
        None
    }

    /// Writes the page, if the objective has one. `flat` is the entry as the objective takes it.
    pub(crate) fn record(
        &self,
        objective: &dyn Objective,
        resolved: &Candidate,
        folder: &Path,
    ) -> Result<(), Error> {
        let record = || objective.record(resolved, self.scenario, self.seed);
        let Ok(Some((page, value))) = catch_unwind(AssertUnwindSafe(record)) else {
            return Ok(());
        };
        if page.len() > MAX_PAGE_BYTES {
            return Ok(());
        }

        let replays = folder.join(FOLDER);
        fs::create_dir_all(&replays).map_err(Error::io(&replays))?;
        let fidelity = if value == self.value || self.value.is_nan() {
            Fidelity::SameValue
        } else {
            Fidelity::OtherValue
        };
        write_atomically(&folder.join(self.page_path(fidelity)), page.as_bytes())
    }
}

/// Removes the pages whose [`Replay::path`] is stale.
pub(crate) fn remove(folder: &Path, is_stale: impl Fn(&str) -> bool) -> Result<(), Error> {
    let replays = folder.join(FOLDER);
    remove_drafts(&replays, |name| name.ends_with(SUFFIX));
    for file in fs::read_dir(&replays).into_iter().flatten().flatten() {
        let path = format!("{FOLDER}/{}", file.file_name().display());
        if path.ends_with(SUFFIX) && is_stale(&path) {
            fs::remove_file(file.path()).map_err(Error::io(&file.path()))?;
        }
    }
    let _stays_unless_empty = fs::remove_dir(replays);
    Ok(())
}

/// Removes the pages of these entries.
pub(crate) fn remove_for_entries(folder: &Path, labels: &[String]) -> Result<(), Error> {
    let prefixes: Vec<String> = labels
        .iter()
        .map(|label| format!("{FOLDER}/{}.", file_stem(label)))
        .collect();
    remove(folder, |path| {
        prefixes.iter().any(|prefix| path.starts_with(prefix))
    })
}
