//! Notices changes to the files that a run's results depend on, such as the players' code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::digest::digest_of_file;

/// The files that must stay unchanged for a run to resume.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Watched {
    /// The digest of each file's contents, by the file's path.
    files: BTreeMap<String, String>,
    /// The labels of the entries that use each file, by the file's path.
    users: BTreeMap<String, BTreeSet<String>>,
}

impl Watched {
    /// Records that the entry `label` uses `file`. A file that cannot be read is ignored.
    pub fn add(&mut self, label: &str, file: &Path) {
        let name = file.display().to_string();
        if !self.files.contains_key(&name) {
            let Some(digest) = digest_of_file(file) else {
                return;
            };
            self.files.insert(name.clone(), digest);
        }
        self.users.entry(name).or_default().insert(label.to_owned());
    }

    /// Returns the paths of the watched files.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(Path::new)
    }

    /// Returns the labels of the entries that use `file`, according to this list or to `old`.
    fn users<'a>(&'a self, old: &'a Self, file: &str) -> impl Iterator<Item = &'a String> {
        let both = [self.users.get(file), old.users.get(file)];
        both.into_iter().flatten().flatten()
    }

    /// Returns a message for each file in `old` that has since changed or disappeared. A file is
    /// ignored if only `renewed` entries use it, which are those being added, replaced or dropped.
    pub fn changes_from(&self, old: &Self, renewed: &[String]) -> Vec<String> {
        let mut changes = Vec::new();
        for (file, old_digest) in &old.files {
            let known_digest = self.files.get(file).cloned();
            let change = match known_digest.or_else(|| digest_of_file(file.as_ref())) {
                Some(digest) if digest == *old_digest => continue,
                Some(_) => "has changed",
                None => "is gone",
            };

            let kept_user = self.users(old, file).find(|label| !renewed.contains(label));
            if let Some(label) = kept_user {
                changes.push(format!("the file `{file}` {change}, and `{label}` uses it"));
            } else if renewed.is_empty() {
                changes.push(format!("the file `{file}` {change}"));
            }
        }
        changes
    }

    /// Replaces this list of files with `old`, the list of the run that is being resumed. Files
    /// that only `renewed` entries use are kept from this list instead, because those entries are
    /// being added, replaced or dropped.
    ///
    /// Any other file that has appeared since the run began is taken to be a player's output.
    pub fn carry_over(&mut self, old: Self, renewed: &[String]) {
        let is_kept = |file: &String| {
            renewed.is_empty() || self.users(&old, file).any(|label| !renewed.contains(label))
        };
        let renewed_files = self.files.iter().filter(|(file, _)| !is_kept(file));
        let kept_files = old.files.iter().filter(|(file, _)| is_kept(file));
        self.files = renewed_files
            .chain(kept_files)
            .map(|(file, digest)| (file.clone(), digest.clone()))
            .collect();
    }

    /// Stops watching the files that have changed since they were added. The runner calls this when
    /// the first trial ends, because files that change so early are taken to be the players'
    /// output.
    pub fn forget_changed(&mut self) {
        self.files
            .retain(|file, digest| digest_of_file(file.as_ref()).as_ref() == Some(digest));
    }
}
