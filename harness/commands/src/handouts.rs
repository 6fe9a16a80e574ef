//! Writes a tournament's handouts. Each entry gets a folder under `handouts/`, with a page of its
//! own results and some replays.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use isnork_reports::{HANDOUT_REPLAYS, handout, handout_files, is_handout};
use isnork_runs::{HomeFile, remove_drafts, write_atomically};
use isnork_text::spelling::either;
use isnork_tournament::Standings;

use crate::handout_names::folder_names;
use crate::{Monitor, disclosure, failed, migration};

/// The subfolder of a run that holds the handouts.
pub(crate) const FOLDER: &str = "handouts";
/// The file name of a handout's page.
const PAGE: &str = "index.html";

/// Returns the folders of the handouts in the folder `run`. Also removes any temporary files that
/// an interrupted write has left in them.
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

/// Returns the names of the extra files that came with the handout in `folder`, such as boards. See
/// [`HomeFile`].
///
/// The handout's page holds the only list of these files. Apart from the page and the replays, any
/// other file in the folder is the instructor's.
fn listed_files(folder: &Path) -> Vec<String> {
    let page = fs::read_to_string(folder.join(PAGE)).unwrap_or_default();
    handout_files(&page)
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// Writes the handouts if `--handouts` asks for them, or if the run has handouts that would
/// otherwise be out of date. Returns the `handouts` folder if they were written.
///
/// Each file is replaced atomically, so killing the process loses no file.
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
    let names = folder_names(&labels);
    migration::rename_handouts(run, &labels, &names).map_err(failed)?;

    let mut written = Vec::new();
    let mut without_replay = Vec::new();
    for (place, label) in labels.iter().enumerate() {
        let folder = handouts.join(&names[place]);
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
            "a replay is missing for {}; `{}` makes those that it can",
            without_replay.join(", "),
            either(
                "tournament --resume --replays",
                "tournament(resume=True, replays=True)"
            )
        ));
    }
    Ok(Some(handouts))
}

/// Writes one entry's handout page to `folder`, with the extra files that its commands need, such
/// as boards. `place` is the entry's index in the standings. Removes any extra files that the
/// previous page listed and the new page does not.
fn write_page_and_files(standings: &Standings, place: usize, folder: &Path) -> anyhow::Result<()> {
    let entry = &standings.entries[place];
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;

    // Old files are removed before the new page is written, and new files are written after it. If
    // the process is killed in between, the page therefore still lists every file.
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

/// Copies an entry's replays from the folder `run` to its handout's `folder`, and removes replays
/// that are out of date. Returns whether the run had all the replays that the handout needs.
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

/// Removes every handout whose folder is not in `kept`. Files that the user has added stay, and so
/// does a folder that holds such files.
pub(crate) fn remove_all_but(run: &Path, kept: &[PathBuf]) -> anyhow::Result<()> {
    // Compare canonical paths, because some file systems ignore the case of names.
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

/// Replaces a file atomically.
fn write(file: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(file, bytes).map_err(failed)
}

/// Removes a file if it exists.
fn remove(file: &Path) -> anyhow::Result<()> {
    if file.is_file() {
        fs::remove_file(file)
            .with_context(|| format!("cannot remove {}", file.display()))
            .map_err(failed)?;
    }
    Ok(())
}
