//! What an entry's authors need to repeat a dive on their own machine, and what they must not learn
//! about the machine that played the run.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::sync::Arc;

use crate::Candidate;

/// A file that a [home command](crate::Objective::home_command) names, and that the entry's authors
/// do not have. A board is an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HomeFile {
    /// The file's name, without any folder. It must pass [`Self::is_valid_name`].
    pub name: String,
    /// The file's contents. Many entries share one copy.
    pub text: Arc<str>,
}

impl HomeFile {
    /// Returns whether `name` is a plain file name, which cannot lead out of a folder and needs no
    /// escaping in a link. Such a name starts with a letter or digit, and may also hold `-`, `_` and `.`.
    pub fn is_valid_name(name: &str) -> bool {
        let is_allowed = |character: char| character.is_alphanumeric() || "-_.".contains(character);
        name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed)
    }
}

/// Removes this machine's folders from text that goes to one entry's authors.
///
/// A path inside the entry's folder or the run's working directory becomes relative to that folder.
/// Any other absolute path is cut to its last part.
#[derive(Clone, Debug)]
pub struct FolderFilter {
    /// The run's working directory, which is empty if it is not known.
    directory: PathBuf,
    /// The entry's own folder, as the run names it.
    own_folder: Option<PathBuf>,
}

impl FolderFilter {
    /// Returns the filter for `entry`, in a run whose relative paths start at `directory`.
    pub fn new(directory: Option<&Path>, entry: &Candidate) -> Self {
        Self {
            directory: directory.map(Path::to_owned).unwrap_or_default(),
            own_folder: entry.folder.clone(),
        }
    }

    /// Removes this machine's folders from the paths in a shell command. Relative paths must keep
    /// working when the command is run in the entry's folder.
    pub fn command(&self, text: &str) -> String {
        strip_folders(text, &self.prefixes())
    }

    /// Removes this machine's folders from the paths in a message or a name. Unlike `command`, it
    /// also removes the parents of the entry's folder, since a message may name a missing folder or
    /// a parameter file beside the roster.
    pub fn message(&self, text: &str) -> String {
        let mut prefixes = self.prefixes();
        if let Some(folder) = self
            .own_folder
            .as_deref()
            .filter(|folder| folder.is_relative())
        {
            prefixes.extend(folder.ancestors().skip(1).filter_map(as_prefix));
        }
        strip_folders(text, &prefixes)
    }

    /// Returns the prefixes to strip from paths: the entry's folder, both in full and as the run
    /// names it, and the run's working directory.
    fn prefixes(&self) -> Vec<String> {
        let mut prefixes = Vec::new();
        if let Some(folder) = &self.own_folder {
            prefixes.extend(as_prefix(&self.directory.join(folder)));
            prefixes.extend(as_prefix(folder));
        }
        prefixes.extend(as_prefix(&self.directory));
        prefixes
    }
}

/// Returns `folder` as text with a trailing separator, or `None` if it has no final name, as with
/// `/` or `..`.
fn as_prefix(folder: &Path) -> Option<String> {
    folder.file_name()?;
    let folder = folder.display().to_string();
    Some(format!(
        "{}{MAIN_SEPARATOR}",
        folder.trim_end_matches(MAIN_SEPARATOR)
    ))
}

/// Returns whether `text` starts like an absolute path, such as `/home` or on Windows `C:\Users`.
fn is_absolute(text: &str) -> bool {
    text.starts_with('/') || Path::new(text).is_absolute()
}

/// Removes the `prefixes` from the start of each path, and cuts other absolute paths to their last part.
fn strip_folders(text: &str, prefixes: &[String]) -> String {
    const QUOTES: &str = "\"'`";

    let mut kept = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let before = kept.chars().next_back().unwrap_or(' ');
        let is_quoted = QUOTES.contains(before);
        let may_start_path = is_quoted || before.is_whitespace() || "([{=:,;|".contains(before);
        // A player may print a path after any character. A known absolute path is found even there.
        let mut possible_prefixes = prefixes
            .iter()
            .filter(|prefix| may_start_path || is_absolute(prefix));

        if let Some(inside) = possible_prefixes.find_map(|prefix| rest.strip_prefix(prefix)) {
            rest = inside;
        } else if may_start_path && is_absolute(rest) {
            // In quotes, a path may hold spaces.
            let ends_path = |character: char| {
                if is_quoted {
                    character == before || character == '\n'
                } else {
                    character.is_whitespace()
                }
            };
            let path = &rest[..rest.find(ends_path).unwrap_or(rest.len())];
            let last_slash = path
                .trim_end_matches(is_separator)
                .rfind(is_separator)
                .unwrap_or(0);
            // A lone slash, as in `1 / 0` or `/tmp`, gives no folder away.
            if last_slash == 0 {
                kept.push(next);
            }
            rest = &rest[last_slash + 1..];
        } else {
            kept.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    kept
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn no_folder_of_the_instructor_is_left() {
        let mut entry = Candidate::new("any", Default::default());
        entry.folder = Some("class/ann".into());
        let filter = FolderFilter::new(Some(Path::new("/home/prof")), &entry);

        for (message, filtered) in [
            (
                "File \"/home/prof/class/ann/lib/a.py\"",
                "File \"lib/a.py\"",
            ),
            ("at class/ann/A.java:3", "at A.java:3"),
            ("folder `class/ann` is missing", "folder `ann` is missing"),
            ("/home/prof/class/ann.toml: line 2", "ann.toml: line 2"),
            ("[/opt/a/b.jar] at->/home/prof/class/ann/c", "[b.jar] at->c"),
            ("'/opt/my python/json.py', 1 / 0", "'json.py', 1 / 0"),
        ] {
            assert_eq!(filter.message(message), filtered);
        }
        // The entry may have a subfolder that is named like one of the instructor's.
        assert_eq!(filter.command("sh class/run.sh"), "sh class/run.sh");
    }
}
