//! What a folder of format 1 tells only through its result files.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use isnork_text::unprotect_cell;
use serde_json::Value as Json;

use crate::{Scenario, Terms};

/// The first cells of a dive's row: its entry, its settings and its seed.
pub(super) type Key = Vec<String>;

pub(super) fn key(label: &str, scenario: &Scenario, seed: u64) -> Key {
    let settings = scenario.settings.iter().map(|(_, value)| value.clone());
    [label.to_owned()]
        .into_iter()
        .chain(settings)
        .chain([seed.to_string()])
        .collect()
}

/// The command of each failed dive of a tournament.
pub(super) fn commands(folder: &Path, settings: usize) -> Option<HashMap<Key, String>> {
    let mut csv = csv::Reader::from_path(folder.join("dives.csv")).ok()?;
    let read = |row: csv::StringRecord| {
        let command = row
            .iter()
            .next_back()
            .filter(|command| !command.is_empty())?;
        let start = row
            .iter()
            .take(settings + 2)
            .map(|cell| unprotect_cell(cell).to_owned());
        Some((start.collect(), unprotect_cell(command).to_owned()))
    };
    Some(
        csv.records()
            .map_while(Result::ok)
            .filter_map(read)
            .collect(),
    )
}

fn scenario<'a>(label: &str, settings: impl Iterator<Item = (&'a &'a str, &'a str)>) -> Scenario {
    settings.fold(Scenario::new(label), |scenario, (name, value)| {
        scenario.setting(name, value)
    })
}

pub(super) fn tuned_scenarios(folder: &Path, names: &[&str]) -> Option<Vec<Scenario>> {
    let summary: Json =
        serde_json::from_slice(&fs::read(folder.join("summary.json")).ok()?).ok()?;
    let read = |it: &Json| {
        let settings = names
            .iter()
            .map(|name| (name, it["settings"][name].as_str().unwrap_or("")));
        Some(scenario(it["label"].as_str()?, settings))
    };
    summary["scenarios"].as_array()?.iter().map(read).collect()
}

/// The scenarios of the first entry's rows on the first seed.
pub(super) fn played_scenarios(folder: &Path, names: &[&str]) -> Option<Vec<Scenario>> {
    let mut csv = csv::Reader::from_path(folder.join("dives.csv")).ok()?;
    let mut rows = csv.records().map_while(Result::ok).peekable();
    let (first, seed) = (rows.peek()?.clone(), 1 + names.len());
    let first_seed = Vec::from_iter(std::iter::from_fn(|| {
        rows.next_if(|row| row.get(seed) == first.get(seed))
    }));
    // A killed run may have written only some of them.
    if rows.peek().is_none() && !folder.join("summary.csv").exists() {
        return None;
    }
    let read = |row: csv::StringRecord| {
        let settings = || names.iter().zip(row.iter().skip(1).map(unprotect_cell));
        let label = Vec::from_iter(settings().map(|(name, value)| format!("{name}={value}")));
        scenario(&label.join(" "), settings())
    };
    Some(
        first_seed
            .into_iter()
            .filter(|row| row.get(0) == first.get(0))
            .map(read)
            .collect(),
    )
}

/// The game's words and columns, from the headings of a tournament's two tables.
pub(super) fn words(folder: &Path, settings: usize) -> Option<(Terms, Vec<String>)> {
    let headings = |name| {
        Some(
            csv::Reader::from_path(folder.join(name))
                .ok()?
                .headers()
                .ok()?
                .clone(),
        )
    };
    let (dives, summary) = (
        headings("dives.csv")?,
        headings("summary.csv").unwrap_or_default(),
    );
    let trial = summary
        .get(8)
        .and_then(|trials| trials.strip_suffix('s'))
        .unwrap_or("trial");
    let measure = summary.get(2).unwrap_or("mean").replace('_', " ");
    let mut terms = Terms::new(trial, dives.get(settings + 2)?, &measure);
    let figures = dives
        .iter()
        .take(dives.len().saturating_sub(2))
        .skip(settings + 3);
    let mut columns = Vec::from_iter(figures.map(str::to_owned));
    // The weight is the one figure whose mean the summary lacks.
    let has_mean = |name: &String| summary.iter().any(|it| it == format!("{name}_per_{trial}"));
    if !summary.is_empty() && columns.first().is_some_and(|first| !has_mean(first)) {
        terms.weight = Some(columns.remove(0));
    }
    Some((terms, columns))
}
