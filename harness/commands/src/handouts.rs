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

/// The handouts that a run's folder holds.
pub(crate) fn existing(run: &Path) -> Vec<PathBuf> {
    let folders = fs::read_dir(run.join(FOLDER)).into_iter().flatten();
    let folders = Vec::from_iter(folders.flatten().map(|it| it.path()));
    for folder in &folders {
        let files = listed_files(folder);
        remove_drafts(folder, |name| {
            name == PAGE || HANDOUT_REPLAYS.contains(&name) || files.iter().any(|file| file == name)
        });
    }
    let is_ours =
        |folder: &PathBuf| fs::read_to_string(folder.join(PAGE)).is_ok_and(|it| is_handout(&it));
    folders.into_iter().filter(is_ours).collect()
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
    let entries = standings.entries.iter();
    let labels = Vec::from_iter(entries.map(|it| it.candidate.label.as_str()));
    let (handouts, mut written, mut lacking) = (run.join(FOLDER), Vec::new(), Vec::new());
    for (place, entry) in standings.entries.iter().enumerate() {
        let folder = handouts.join(folder_name(labels[place], &labels));
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let write =
            |name: &str, bytes: &[u8]| write_atomically(&folder.join(name), bytes).map_err(failed);

        // The page lists its files before they are written, so that a kill leaves none unlisted.
        for name in listed_files(&folder) {
            if entry.home_files.iter().all(|file| file.name != name) {
                remove(&folder.join(name))?;
            }
        }
        write(PAGE, handout(standings, place).as_bytes())?;
        for file in &entry.home_files {
            ensure!(
                HomeFile::is_valid_name(&file.name),
                "the game gave `{}` as the name of a file in a handout, which is no plain file name",
                file.name
            );
            write(&file.name, file.text.as_bytes())?;
        }

        for (name, dive) in HANDOUT_REPLAYS.iter().zip(entry.notable_dives()) {
            if let Some(replay) = dive.and_then(|dive| dive.replay.as_ref()) {
                let path = run.join(&replay.path);
                let page =
                    fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
                write(name, &page.map_err(failed)?)?;
            } else {
                remove(&folder.join(name))?;
                // A failed dive that could not be played out has no replay to miss.
                if dive.is_some_and(|dive| !dive.value.is_nan()) {
                    lacking.push(format!("`{}`", labels[place]));
                }
            }
        }
        written.push(folder);
    }
    remove_all_but(run, &written)?;
    lacking.dedup();
    if !lacking.is_empty() {
        monitor.warn(format!(
            "a replay is missing for {}; `tournament --resume --replays` makes those that it can",
            lacking.join(", ")
        ));
    }
    Ok(Some(handouts))
}

/// Removes the other handouts' own files, and then their folders if those are empty.
pub(crate) fn remove_all_but(run: &Path, kept: &[PathBuf]) -> anyhow::Result<()> {
    // Some systems take a name in another case for the same folder.
    let kept = HashSet::<_>::from_iter(kept.iter().filter_map(|it| it.canonicalize().ok()));
    for folder in existing(run) {
        if folder.canonicalize().is_ok_and(|it| !kept.contains(&it)) {
            for name in listed_files(&folder) {
                remove(&folder.join(name))?;
            }
            let mut names = HANDOUT_REPLAYS.iter().chain(&[PAGE]);
            names.try_for_each(|name| remove(&folder.join(name)))?;
            let _ = fs::remove_dir(folder);
        }
    }
    let _ = fs::remove_dir(run.join(FOLDER));
    Ok(())
}

fn remove(file: &Path) -> anyhow::Result<()> {
    if file.is_file() {
        let removed = fs::remove_file(file);
        (removed.with_context(|| format!("cannot remove {}", file.display()))).map_err(failed)?;
    }
    Ok(())
}

/// The label itself, if any system takes it as a name and tells it from the others.
fn folder_name(label: &str, labels: &[&str]) -> String {
    let is_plain = label.len() <= 80
        && label.starts_with(char::is_alphanumeric)
        && !label.ends_with(['.', ' '])
        && label
            .chars()
            .all(|c| c.is_alphanumeric() || " .-_+&'()".contains(c));
    let twins = labels
        .iter()
        .filter(|it| it.to_lowercase() == label.to_lowercase());
    match is_plain && twins.count() == 1 {
        true => label.to_owned(),
        false => file_stem(label),
    }
}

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
    assert!(
        names
            .iter()
            .all(|name| !name.contains(['/', '\\', '.', ':']))
    );
    let distinct = HashSet::<_>::from_iter(names.iter().map(|it| it.to_lowercase()));
    assert_eq!(distinct.len(), labels.len());
}
