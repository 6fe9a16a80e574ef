//! Writes `handouts/`, with a folder for each entry.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use isnork_reports::{HANDOUT_REPLAYS, handout, handout_files, is_handout};
use isnork_runs::{HomeFile, file_stem, remove_drafts, write_atomically};
use isnork_tournament::Standings;

use crate::{Monitor, disclosure, failed};

pub(crate) const FOLDER: &str = "handouts";
const PAGE: &str = "index.html";
const MAX_FOLDER_NAME: usize = 80;

/// The handouts that a run's folder holds.
pub(crate) fn existing(run: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(run.join(FOLDER)) else {
        return Vec::new();
    };
    let mut folders: Vec<PathBuf> = listing.flatten().map(|item| item.path()).collect();
    for folder in &folders {
        let files = listed_files(folder);
        remove_drafts(folder, |name| {
            name == PAGE || HANDOUT_REPLAYS.contains(&name) || files.iter().any(|file| file == name)
        });
    }
    folders
        .retain(|folder| fs::read_to_string(folder.join(PAGE)).is_ok_and(|page| is_handout(&page)));
    folders
}

/// Returns the names of the home files that the handout in `folder` came with. Only the
/// page lists them, and any other file in the folder is the instructor's.
fn listed_files(folder: &Path) -> Vec<String> {
    let page = fs::read_to_string(folder.join(PAGE)).unwrap_or_default();
    handout_files(&page)
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// Writes them if they are wanted, or if the run has some that would otherwise go stale. Each file
/// is replaced in one step, so a kill loses none.
pub(crate) fn refresh(
    standings: &Standings,
    run: &Path,
    monitor: &Monitor,
) -> anyhow::Result<Option<PathBuf>> {
    if !standings.grading.handouts && existing(run).is_empty() {
        return Ok(None);
    }
    disclosure::record(standings, run)?;

    let labels: Vec<&str> = standings
        .entries
        .iter()
        .map(|entry| entry.candidate.label.as_str())
        .collect();
    let handouts = run.join(FOLDER);
    let mut written = Vec::new();
    let mut without_replay = Vec::new();
    for (place, label) in labels.iter().enumerate() {
        let folder = handouts.join(folder_name(label, &labels));
        write_page_and_files(standings, place, &folder)?;
        let has_all_replays = copy_replays(standings, place, run, &folder)?;
        if !has_all_replays {
            without_replay.push(format!("`{label}`"));
        }
        written.push(folder);
    }
    remove_all_but(run, &written)?;

    if !without_replay.is_empty() {
        monitor.warn(format!(
            "a replay is missing for {}; `tournament --resume --replays` makes those that it can",
            without_replay.join(", ")
        ));
    }
    Ok(Some(handouts))
}

fn write_page_and_files(standings: &Standings, place: usize, folder: &Path) -> anyhow::Result<()> {
    let entry = &standings.entries[place];
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;

    // The page lists its files before they are written, so that a kill leaves none unlisted.
    for name in listed_files(folder) {
        if entry.home_files.iter().all(|file| file.name != name) {
            remove(&folder.join(name))?;
        }
    }
    write(&folder.join(PAGE), handout(standings, place).as_bytes())?;
    for file in &entry.home_files {
        ensure!(
            HomeFile::is_valid_name(&file.name),
            "the game gave `{}` as the name of a file in a handout, which is no plain file name",
            file.name
        );
        write(&folder.join(&file.name), file.text.as_bytes())?;
    }
    Ok(())
}

fn copy_replays(
    standings: &Standings,
    place: usize,
    run: &Path,
    folder: &Path,
) -> anyhow::Result<bool> {
    let mut has_all_replays = true;
    let dives = standings.entries[place].notable_dives();
    for (name, dive) in HANDOUT_REPLAYS.iter().zip(dives) {
        if let Some(replay) = dive.and_then(|dive| dive.replay.as_ref()) {
            let source = run.join(&replay.path);
            let page = fs::read(&source)
                .with_context(|| format!("cannot read {}", source.display()))
                .map_err(failed)?;
            write(&folder.join(name), &page)?;
        } else {
            remove(&folder.join(name))?;
            // A failed dive that could not be played out has no replay to miss.
            if dive.is_some_and(|dive| !dive.value.is_nan()) {
                has_all_replays = false;
            }
        }
    }
    Ok(has_all_replays)
}

/// Removes the other handouts' own files, and then their folders if those are empty.
pub(crate) fn remove_all_but(run: &Path, kept: &[PathBuf]) -> anyhow::Result<()> {
    // Some systems take a name in another case for the same folder.
    let kept: HashSet<PathBuf> = kept
        .iter()
        .filter_map(|folder| folder.canonicalize().ok())
        .collect();
    for folder in existing(run) {
        if folder
            .canonicalize()
            .is_ok_and(|path| !kept.contains(&path))
        {
            for name in listed_files(&folder) {
                remove(&folder.join(name))?;
            }
            for name in HANDOUT_REPLAYS {
                remove(&folder.join(name))?;
            }
            remove(&folder.join(PAGE))?;
            let _ = fs::remove_dir(folder);
        }
    }
    let _ = fs::remove_dir(run.join(FOLDER));
    Ok(())
}

fn write(file: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(file, bytes).map_err(failed)
}

fn remove(file: &Path) -> anyhow::Result<()> {
    if file.is_file() {
        fs::remove_file(file)
            .with_context(|| format!("cannot remove {}", file.display()))
            .map_err(failed)?;
    }
    Ok(())
}

/// The label itself, if any system takes it as a name and tells it from the others.
fn folder_name(label: &str, labels: &[&str]) -> String {
    let is_portable = label.len() <= MAX_FOLDER_NAME
        && label.starts_with(char::is_alphanumeric)
        && !label.ends_with(['.', ' '])
        && label
            .chars()
            .all(|c| c.is_alphanumeric() || " .-_+&'()".contains(c));
    let same_ignoring_case = labels
        .iter()
        .filter(|other| other.to_lowercase() == label.to_lowercase());
    if is_portable && same_ignoring_case.count() == 1 {
        label.to_owned()
    } else {
        file_stem(label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_label_gets_a_folder_of_its_own_inside_the_handouts() {
        let labels = [
            "Équipe 1",
            "../up",
            "/up",
            "a/b",
            "a\\b",
            "..",
            "Ab",
            "aB",
            "kind:./run",
        ];
        let names = labels.map(|label| folder_name(label, &labels));
        assert_eq!(names[0], "Équipe 1");
        for name in &names {
            assert!(!name.contains(['/', '\\', '.', ':']), "{name}");
        }
        let distinct: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
        assert_eq!(distinct.len(), labels.len());
    }
}
