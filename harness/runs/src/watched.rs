//! The files that a run's results depend on, such as players' code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::digest::digest_of_file;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Watched {
    /// Their digests.
    files: BTreeMap<String, String>,
    /// The labels of the entries that use each.
    users: BTreeMap<String, BTreeSet<String>>,
}

impl Watched {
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

    /// The entries that use this file here or in `old`.
    fn users<'a>(&'a self, old: &'a Self, file: &str) -> impl Iterator<Item = &'a String> {
        let both = [self.users.get(file), old.users.get(file)];
        both.into_iter().flatten().flatten()
    }

    /// The files that are no longer as in `old`, unless only `renewed` entries use them.
    pub fn changes_from(&self, old: &Self, renewed: &[String]) -> Vec<String> {
        let change = |(file, digest): (&String, &String)| {
            let now = self.files.get(file).cloned();
            let what = match now.or_else(|| digest_of_file(file.as_ref())) {
                Some(now) if now == *digest => return None,
                Some(_) => "has changed",
                None => "is gone",
            };
            match self.users(old, file).find(|it| !renewed.contains(it)) {
                Some(label) => Some(format!("the file `{file}` {what}, and `{label}` uses it")),
                None => (renewed.is_empty()).then(|| format!("the file `{file}` {what}")),
            }
        };
        old.files.iter().filter_map(change).collect()
    }

    /// Watches what `old` did, but for the `renewed` entries' files. Any other file has since been
    /// written by a player.
    pub fn keep_those_of(&mut self, old: Self, renewed: &[String]) {
        let is_kept = |file: &String| {
            renewed.is_empty() || self.users(&old, file).any(|it| !renewed.contains(it))
        };
        let own = self.files.iter().filter(|(file, _)| !is_kept(file));
        let files = own.chain(old.files.iter().filter(|(file, _)| is_kept(file)));
        self.files = files.map(|(a, b)| (a.clone(), b.clone())).collect();
    }

    /// Stops watching the files that have changed. If players have just begun, they write those.
    pub fn forget_changed(&mut self) {
        (self.files).retain(|file, digest| digest_of_file(file.as_ref()).as_ref() == Some(digest));
    }
}
