//! Formats the results of `compare` as text.

use std::path::Path;

use isnork_reports::comparison::{largest_changes, verdict};
use isnork_reports::figures::{Unit, count, duration};
use isnork_reports::remarks;
use isnork_text::spelling;
use isnork_tournament::{Comparison, Description, Dive};

use super::common::{describe_run, share_or_none};
use super::table::{heading_row, table};

/// Returns the paragraphs of the results. `folder` is the run's folder, which holds the replays.
pub(super) fn paragraphs(comparison: &Comparison, folder: &Path) -> Vec<String> {
    let about = &comparison.standings.description;
    let dives = count(comparison.dives, &about.terms.trial);
    let mut paragraphs = vec![
        format!("{}: {dives}", describe_run(&comparison.standings)),
        sides_table(comparison),
        verdict(comparison),
    ];

    if let Some(mut changes) = remarks::loss_changes(about, &comparison.losses) {
        for line in largest_changes(comparison) {
            changes += &format!("\n  {line}");
        }
        paragraphs.push(changes);
    }
    if !comparison.differing.is_empty() {
        paragraphs.push(differing_dives(comparison, folder));
    }
    paragraphs
}

/// Returns a table of the results and speeds of the old and the new strategy.
fn sides_table(comparison: &Comparison) -> String {
    let terms = &comparison.standings.description.terms;
    let time_heading = format!("time per {}", terms.trial);
    let mut rows = vec![heading_row(&[
        "",
        "strategy",
        &terms.measure,
        &time_heading,
    ])];
    for (side, name) in ["old", "new"].into_iter().enumerate() {
        let entry = &comparison.standings.entries[side];
        rows.push(vec![
            name.to_owned(),
            entry.candidate.label.clone(),
            share_or_none(Unit::of(terms), entry.share),
            duration(comparison.seconds[side]),
        ]);
    }
    table("<<>", &rows)
}

/// Lists the scenarios and seeds on which the old and the new strategy differed most.
fn differing_dives(comparison: &Comparison, folder: &Path) -> String {
    let about = &comparison.standings.description;
    let mut lines = vec![format!("The {}s that differ most:", about.terms.trial)];
    for [old, new] in &comparison.differing {
        let scenario = &about.scenarios[old.scenario].label;
        lines.push(format!("  {scenario}, seed {}", old.seed));
        lines.push(describe_dive(about, "old", old, folder));
        lines.push(describe_dive(about, "new", new, folder));
    }
    lines.join("\n")
}

/// Gives a dive's result and the path of its replay. Without a replay, it gives the command that
/// plays the dive again. A failed dive gets a second line with the reason.
fn describe_dive(about: &Description, side: &str, dive: &Dive, folder: &Path) -> String {
    let result = if dive.value.is_nan() {
        "failed".to_owned()
    } else {
        Unit::of(&about.terms).level(dive.value / dive.weight)
    };
    let how_to_watch = match &dive.replay {
        Some(replay) => folder.join(&replay.path).display().to_string(),
        None => spelling::command(&dive.command),
    };

    let mut text = format!("    {side} {result:>7}  {how_to_watch}");
    if let Some(failure) = &dive.failure {
        let reason = failure.message.lines().next().unwrap_or_default();
        text += &format!("\n        This {} failed: {reason}", about.terms.trial);
    }
    text
}
