//! The pages in a run's `replays/`. They are made while the players are at hand, since a report
//! plays nothing.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::digest::Digest;
use crate::{Candidate, Error, Objective, remove_drafts, write_atomically};

pub(crate) const FOLDER: &str = "replays";
/// Only files with this ending are ever removed.
const ENDING: &str = ".replay.html";
/// A larger page is too much for a browser, and for a folder that nobody asked to hold it.
const MOST_BYTES: usize = 16 << 20;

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
    let words = label.split(|c: char| !c.is_ascii_alphanumeric());
    let mut stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    stem.truncate(40);
    let digest = Digest::EMPTY.bytes(label.as_bytes()).0;
    format!("{stem}_{:08x}", (digest >> 32) as u32 ^ digest as u32)
}

impl Played<'_> {
    fn replay(&self, is_faithful: bool) -> Replay {
        let (stem, mark) = (
            file_stem(&self.candidate.label),
            if is_faithful { "" } else { "-again" },
        );
        Replay {
            path: format!(
                "{FOLDER}/{stem}.{}-{}{mark}{ENDING}",
                self.scenario, self.seed
            ),
            is_faithful,
        }
    }

    pub(crate) fn find(&self, folder: &Path) -> Option<Replay> {
        let both = [true, false].map(|is_faithful| self.replay(is_faithful));
        both.into_iter().find(|it| folder.join(&it.path).is_file())
    }

    /// Writes the page, if the objective has one. `flat` is the entry as the objective takes it.
    pub(crate) fn record(
        &self,
        objective: &dyn Objective,
        flat: &Candidate,
        folder: &Path,
    ) -> Result<(), Error> {
        let record = || objective.record(flat, self.scenario, self.seed);
        let recorded = catch_unwind(AssertUnwindSafe(record)).ok().flatten();
        let Some((page, value)) = recorded.filter(|(page, _)| page.len() <= MOST_BYTES) else {
            return Ok(());
        };
        let replays = folder.join(FOLDER);
        fs::create_dir_all(&replays).map_err(Error::io(&replays))?;
        let is_faithful = value == self.value || self.value.is_nan();
        write_atomically(&folder.join(self.replay(is_faithful).path), page.as_bytes())
    }
}

/// Removes the pages whose [`Replay::path`] is stale.
pub(crate) fn remove(folder: &Path, is_stale: impl Fn(&str) -> bool) -> Result<(), Error> {
    let replays = folder.join(FOLDER);
    remove_drafts(&replays, |name| name.ends_with(ENDING));
    for file in fs::read_dir(&replays).into_iter().flatten().flatten() {
        let path = format!("{FOLDER}/{}", file.file_name().display());
        if path.ends_with(ENDING) && is_stale(&path) {
            fs::remove_file(file.path()).map_err(Error::io(&file.path()))?;
        }
    }
    let _stays_unless_empty = fs::remove_dir(replays);
    Ok(())
}

/// Removes the pages of these entries.
pub(crate) fn remove_those_of(folder: &Path, labels: &[String]) -> Result<(), Error> {
    let starts = Vec::from_iter(
        labels
            .iter()
            .map(|it| format!("{FOLDER}/{}.", file_stem(it))),
    );
    remove(folder, |path| {
        starts.iter().any(|start| path.starts_with(start))
    })
}
