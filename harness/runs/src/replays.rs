//! The HTML pages in a run's `replays/` folder, each of which shows one dive.
//!
//! The pages are recorded during the run, while the players are available. A report that is rebuilt
//! later plays nothing, so it can only link to them.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::digest::Digest;
use crate::{Candidate, Error, Objective, remove_drafts, write_atomically};

pub(crate) const FOLDER: &str = "replays";
/// The end of the file name of every replay page. Files with other names are never removed from
/// `replays/`.
const SUFFIX: &str = ".replay.html";
/// A replay page larger than this is not kept. It would overwhelm a browser, and take disk space
/// that the user did not ask to spend.
const MAX_PAGE_BYTES: usize = 16 << 20;

/// A page in the run's folder that replays one dive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replay {
    /// The page's path within the run's folder, with `/` as the separator. It needs no escaping in
    /// a URL.
    pub path: String,
    /// Whether the dive got its original value when it was played again for this page.
    pub is_faithful: bool,
}

/// One entry's dive, with the value that it had.
#[derive(Clone, Copy, Debug)]
pub struct Played<'a> {
    /// The entry that played the dive.
    pub candidate: &'a Candidate,
    /// The index of the dive's scenario.
    pub scenario: usize,
    /// The dive's seed.
    pub seed: u64,
    /// The value with which the dive ended. It is NaN for a failed dive that was not played out.
    pub value: f64,
}

/// Returns a stem for the names of an entry's files that is valid on every system. It consists of
/// the label's ASCII letters and digits, and a hash that tells similar labels apart.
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

/// Whether a dive got its original value when it was played again to record its replay page.
#[derive(Clone, Copy, PartialEq)]
enum Fidelity {
    SameValue,
    OtherValue,
}

impl Played<'_> {
    /// Returns the path of this dive's replay page within the run's folder.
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

    /// Returns this dive's replay page, if the run's `folder` has one.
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

    /// Plays the dive again and writes its page, if the objective makes one. `resolved` is the
    /// entry in the form in which the objective [receives it](crate::Description::resolve).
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

/// Calls `is_stale` with the [`Replay::path`] of each replay page, and removes the page if the
/// result is true. Also removes the `replays/` folder if that leaves it empty.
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

/// Removes the replay pages of the entries with these labels.
pub(crate) fn remove_for_entries(folder: &Path, labels: &[String]) -> Result<(), Error> {
    let prefixes: Vec<String> = labels
        .iter()
        .map(|label| format!("{FOLDER}/{}.", file_stem(label)))
        .collect();
    remove(folder, |path| {
        prefixes.iter().any(|prefix| path.starts_with(prefix))
    })
}
