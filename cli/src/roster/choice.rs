//! Guesses which of a submission's players the team meant to hand in.
//!
//! The guess only decides which player the roster names. The roster lists the others in a comment.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::files::{stem, with_slashes};
use super::{EntryPoint, Submission, pattern};

/// Words in a path that mark code which was handed out, or which the team has set aside.
const LEFTOVER_WORDS: &[&str] = &[
    "backup", "bak", "copy", "dumb", "dummy", "example", "examples", "g0", "old", "random",
    "sample", "samples", "skeleton", "starter", "stub", "template", "test", "tests",
];
/// The names that teams usually give to the file at which their program starts.
const USUAL_NAMES: &[&str] = &["__main__", "main", "my_player", "myplayer", "player"];

/// One word of a name such as `old_copy`, `DumbPlayer` or `g0`.
static WORD: LazyLock<Regex> = pattern!(r"\b[gG]0\b|\p{Lu}?\p{Ll}+|\p{Lu}+");
/// The number in a name such as `g4`, `Group 04` or `4`.
static TEAM_NUMBER: LazyLock<Regex> =
    pattern!(r"(?i)(?:\b(?:g|group|team)[ _-]?|^)0*(\d+)(?:\b|_)");

/// The reasons to doubt that a player is the team's own, with the weightiest first. The player with
/// the least doubt is chosen.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Doubt {
    /// Whether no folder, package or file on the way to the player is named after the team. A course
    /// submission often holds the packages of all the teams.
    lacks_team_name: bool,
    leftover_words: usize,
    /// Whether another submission has the very same code, as it would if the code was handed out.
    is_shared: bool,
    has_unusual_name: bool,
    /// Of two versions, the shorter is more often a stub.
    brevity: Reverse<usize>,
}

/// Sorts each submission's entry points, so that the likeliest comes first.
pub(super) fn put_likeliest_first(submissions: &mut [Submission]) {
    let mut holders = HashMap::<String, HashSet<usize>>::new();
    for (index, submission) in submissions.iter().enumerate() {
        for entry_point in &submission.entry_points {
            let code = entry_point.code.clone();
            holders.entry(code).or_default().insert(index);
        }
    }

    for submission in submissions {
        submission.entry_points.sort_by_cached_key(|entry_point| {
            let names = names_on_path(entry_point);
            let file_name = stem(&entry_point.file).to_lowercase();
            Doubt {
                lacks_team_name: !names
                    .iter()
                    .any(|name| is_same_team(name, &submission.name)),
                leftover_words: count_leftover_words(&names),
                is_shared: holders[&entry_point.code].len() > 1,
                has_unusual_name: !USUAL_NAMES.contains(&file_name.as_str()),
                brevity: Reverse(entry_point.code.len()),
            }
        });
    }
}

/// Returns the distinct names of a player's folders, file, packages and class.
fn names_on_path(entry_point: &EntryPoint) -> HashSet<String> {
    let path = with_slashes(&entry_point.file.with_extension(""));
    let class = entry_point.class.as_deref().unwrap_or_default();
    let names = path.split('/').chain(class.split('.'));
    names.map(str::to_owned).collect()
}

fn count_leftover_words(names: &HashSet<String>) -> usize {
    names
        .iter()
        .flat_map(|name| WORD.find_iter(name))
        .filter(|word| LEFTOVER_WORDS.contains(&word.as_str().to_lowercase().as_str()))
        .count()
}

/// Returns whether two names have the same letters and digits, or the same team number.
fn is_same_team(name: &str, team: &str) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|character: char| !character.is_alphanumeric(), "")
    };
    let number = |text: &str| Some(TEAM_NUMBER.captures(text)?[1].to_owned());
    match (number(name), number(team)) {
        (Some(one), Some(other)) => one == other,
        _ => !name.is_empty() && letters(name) == letters(team),
    }
}
