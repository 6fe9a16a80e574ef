//! Writes `handouts/`, with a folder for each entry.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use isnork_reports::{HANDOUT_REPLAYS, handout, is_handout};
use isnork_runs::file_stem;
use isnork_tournament::Standings;

use crate::exit;
use crate::output::{print, warn, write_file};

const FOLDER: &str = "handouts";
const PAGE: &str = "index.html";

/// Writes them if they are wanted, or if the run has some that would otherwise go stale.
pub(crate) fn refresh(standings: &Standings, run: &Path, are_wanted: bool) -> anyhow::Result<()> {
    let handouts = run.join(FOLDER);
    let folders = fs::read_dir(&handouts)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path());
    let is_ours =
        |folder: &PathBuf| fs::read_to_string(folder.join(PAGE)).is_ok_and(|it| is_handout(&it));
    let earlier = Vec::from_iter(folders.filter(is_ours));
    if !are_wanted && earlier.is_empty() {
        return Ok(());
    }
    // Only a handout's own files go, and then its folder if that is empty.
    for folder in earlier {
        let files = HANDOUT_REPLAYS
            .iter()
            .chain(&[PAGE])
            .map(|name| folder.join(name));
        for file in files.filter(|it| it.is_file()) {
            let removed =
                fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()));
            removed.map_err(exit::failed)?;
        }
        let _ = fs::remove_dir(folder);
    }
    let labels = Vec::from_iter(
        standings
            .entries
            .iter()
            .map(|it| it.candidate.label.as_str()),
    );
    let mut lacking = Vec::new();
    for (place, entry) in standings.entries.iter().enumerate() {
        let folder = handouts.join(folder_name(labels[place], &labels));
        write_file(&folder.join(PAGE), handout(standings, place))?;
        for (name, dive) in HANDOUT_REPLAYS.iter().zip([&entry.best, &entry.worst]) {
            match dive.as_ref().map(|dive| &dive.replay) {
                Some(Some(replay)) => {
                    let path = run.join(&replay.path);
                    let page =
                        fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
                    write_file(&folder.join(name), page.map_err(exit::failed)?)?;
                }
                Some(None) => lacking.push(format!("`{}`", labels[place])),
                None => {}
            }
        }
    }
    lacking.dedup();
    if !lacking.is_empty() {
        warn(format!(
            "a replay is missing for {}; `tournament --resume` makes those that it can",
            lacking.join(", ")
        ));
    }
    print(format_args!("\nHandouts are in {}", handouts.display()))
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
        "exec:./run",
    ];
    let names = labels.map(|label| folder_name(label, &labels));
    assert_eq!(names[0], "Équipe 1");
    assert!(
        names
            .iter()
            .all(|name| !name.contains(['/', '\\', '.', ':']))
    );
    let distinct =
        std::collections::HashSet::<_>::from_iter(names.iter().map(|it| it.to_lowercase()));
    assert_eq!(distinct.len(), labels.len());
}
