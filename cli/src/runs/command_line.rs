//! The command line as text: what a run's folder remembers of it, and the command to continue.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use isnork_tournament::run::SavedRun;
use isnork_tournament::shell_quote;

/// Options that say where and how a run is played, and whether each takes a value.
const PLACE: [(&str, bool); 7] = [
    ("--out", true),
    ("--threads", true),
    ("--cluster", true),
    ("--resume", false),
    ("--force", false),
    ("--open", false),
    ("--quiet", false),
];
/// Options that may grow on resuming. The folder knows the present size without them.
const SIZE: [(&str, bool); 2] = [("--budget", true), ("--seeds", true)];

static ARGUMENTS: LazyLock<Vec<OsString>> = LazyLock::new(|| {
    let given: Vec<OsString> = std::env::args_os().collect();
    recall(&given).unwrap_or(given)
});

/// The program's arguments. If they resume a run and do not describe it, the options that it was
/// started with are added.
pub fn arguments() -> Vec<OsString> {
    ARGUMENTS.clone()
}

fn recall(given: &[OsString]) -> Option<Vec<OsString>> {
    let words: Vec<String> = given
        .iter()
        .map(|word| word.clone().into_string().ok())
        .collect::<Option<_>>()?;
    let (program, words) = words.split_first()?;
    let command = describing(words);
    if !words.iter().any(|word| word == "--resume")
        || command.iter().any(|word| word.starts_with('-'))
    {
        return None;
    }
    let out = words
        .iter()
        .enumerate()
        .find_map(|(index, word)| match word.strip_prefix("--out") {
            Some("") => words.get(index + 1).map(PathBuf::from),
            rest => rest?.strip_prefix('=').map(PathBuf::from),
        });
    let saved = SavedRun::read(&out.unwrap_or_else(|| numbered_folder(&command, true))).ok()??;
    let options = saved.arguments.strip_prefix(command.as_slice())?;
    Some(
        [program]
            .into_iter()
            .chain(words)
            .chain(options)
            .map(OsString::from)
            .collect(),
    )
}

fn typed() -> Vec<String> {
    ARGUMENTS
        .iter()
        .map(|word| word.to_string_lossy().into_owned())
        .collect()
}

/// The words that say what a run is.
fn describing(words: &[String]) -> Vec<String> {
    without(&without(words, &PLACE), &SIZE)
}

fn without(words: &[String], options: &[(&str, bool)]) -> Vec<String> {
    let (mut kept, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        let name = word.split('=').next().unwrap_or(word);
        match options.iter().find(|(option, _)| *option == name) {
            Some((_, true)) if name == word => drop(words.next()),
            Some(_) => {}
            None => kept.push(word.clone()),
        }
    }
    kept
}

/// What the run's folder keeps.
pub(super) fn to_remember() -> Vec<String> {
    describing(typed().get(1..).unwrap_or_default())
}

/// The shell command that continues the present run.
pub(super) fn to_continue(folder: &Path) -> String {
    let mut words = without(
        &typed(),
        &[("--out", true), ("--resume", false), ("--force", false)],
    );
    let folder = folder.to_string_lossy().into_owned();
    let folder = if folder.starts_with('-') {
        format!("./{folder}")
    } else {
        folder
    };
    words.extend(["--out".to_owned(), folder, "--resume".to_owned()]);
    words
        .iter()
        .map(|word| shell_quote(word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A folder such as `runs/tune-3`, named after the command: the latest, or else a new one.
pub(super) fn numbered_folder(words: &[String], latest: bool) -> PathBuf {
    let command = words
        .iter()
        .take_while(|word| word.starts_with(|c: char| c.is_ascii_lowercase()));
    let prefix: String = command.flat_map(|word| [word, "-"]).collect();
    let numbers = std::fs::read_dir("runs").into_iter().flatten().flatten();
    let highest = numbers
        .filter_map(|entry| {
            entry
                .file_name()
                .to_str()?
                .strip_prefix(&prefix)?
                .parse::<u32>()
                .ok()
        })
        .max();
    let number = highest.map_or(1, |highest| u64::from(highest) + u64::from(!latest));
    Path::new("runs").join(format!("{prefix}{number}"))
}
