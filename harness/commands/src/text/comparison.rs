//! A comparison in words.

use std::path::Path;

use isnork_reports::comparison::{largest_changes, verdict};
use isnork_reports::figures::{Unit, count, duration};
use isnork_reports::remarks;
use isnork_tournament::{Comparison, Dive};

use super::{table, tournament};

pub(super) fn paragraphs(comparison: &Comparison, folder: &Path) -> Vec<String> {
    let (standings, about) = (&comparison.standings, &comparison.standings.description);
    let (unit, dive) = (Unit::of(&about.terms), &about.terms.trial);
    let mut sides = vec![
        [
            "",
            "strategy",
            &about.terms.measure,
            &format!("time a {dive}"),
        ]
        .map(str::to_owned)
        .to_vec(),
    ];
    for ((side, entry), seconds) in ["old", "new"]
        .iter()
        .zip(&standings.entries)
        .zip(comparison.seconds)
    {
        let share = entry
            .share
            .map_or("none".to_owned(), |it| unit.level(it.mean));
        sides.push(vec![
            side.to_string(),
            entry.candidate.label.clone(),
            share,
            duration(seconds),
        ]);
    }
    let mut parts = vec![
        format!(
            "{}: {}",
            tournament::heading(standings),
            count(comparison.dives, dive)
        ),
        table("<<>", &sides),
        verdict(comparison),
    ];
    let changes = remarks::loss_changes(about, &comparison.losses);
    parts.extend(changes.map(|it| {
        [vec![it], largest_changes(comparison)]
            .concat()
            .join("\n  ")
    }));
    let line = |side: &str, dive: &Dive| {
        let replay = dive
            .replay
            .as_ref()
            .map(|it| folder.join(&it.path).display().to_string());
        let share = if dive.value.is_nan() {
            "failed".to_owned()
        } else {
            unit.level(dive.value / dive.weight)
        };
        let place = replay.as_ref().unwrap_or(&dive.command);
        let mut line = format!("\n    {side} {share:>7}  {place}");
        if let Some(failure) = &dive.failure {
            let reason = failure.message.lines().next().unwrap_or_default();
            line += &format!("\n        This {} failed: {reason}", about.terms.trial);
        }
        line
    };
    let differing = String::from_iter(comparison.differing.iter().map(|[old, new]| {
        format!(
            "\n  {}, seed {}{}{}",
            about.scenarios[old.scenario].label,
            old.seed,
            line("old", old),
            line("new", new)
        )
    }));
    parts.extend(
        (!differing.is_empty()).then(|| format!("The {dive}s that differ most:{differing}")),
    );
    parts
}
