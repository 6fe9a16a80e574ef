//! Recovers from the result files of a folder of format 1 what its checkpoint and journal do not
//! store.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use isnork_text::unprotect_cell;
use serde_json::Value as Json;

use crate::{Scenario, Terms};

/// Identifies a dive by the first cells of its row in `dives.csv`: its entry, its settings and its
/// seed.
pub(super) type Key = Vec<String>;

/// Returns the key of the dive that the entry `label` played on this scenario and seed.
pub(super) fn key(label: &str, scenario: &Scenario, seed: u64) -> Key {
    let mut key = vec![label.to_owned()];
    key.extend(scenario.settings.iter().map(|(_, value)| value.clone()));
    key.push(seed.to_string());
    key
}

/// Returns the number of cells in a [`Key`]: the label, the settings and the seed.
fn key_length(setting_count: usize) -> usize {
    setting_count + 2
}

/// Reads the command of each failed dive from a tournament's `dives.csv`.
pub(super) fn commands(folder: &Path, setting_count: usize) -> Option<HashMap<Key, String>> {
    let mut csv = csv::Reader::from_path(folder.join("dives.csv")).ok()?;
    let mut commands = HashMap::new();
    for row in csv.records().map_while(Result::ok) {
        if let Some(command) = row.iter().next_back()
            && !command.is_empty()
        {
            let key_cells = row.iter().take(key_length(setting_count));
            let key = key_cells
                .map(|cell| unprotect_cell(cell).to_owned())
                .collect();
            commands.insert(key, unprotect_cell(command).to_owned());
        }
    }
    Some(commands)
}

/// Returns a scenario with this label, whose settings have these `names` and `values`.
fn scenario<'a>(label: &str, names: &[&str], values: impl Iterator<Item = &'a str>) -> Scenario {
    let mut scenario = Scenario::new(label);
    for (name, value) in names.iter().zip(values) {
        scenario = scenario.setting(name, value);
    }
    scenario
}

/// Reads a tuning run's scenarios from its `summary.json`. `names` are the names of the settings.
pub(super) fn tuned_scenarios(folder: &Path, names: &[&str]) -> Option<Vec<Scenario>> {
    let bytes = fs::read(folder.join("summary.json")).ok()?;
    let summary: Json = serde_json::from_slice(&bytes).ok()?;

    let mut scenarios = Vec::new();
    for stored in summary["scenarios"].as_array()? {
        let values = names
            .iter()
            .map(|name| stored["settings"][name].as_str().unwrap_or(""));
        scenarios.push(scenario(stored["label"].as_str()?, names, values));
    }
    Some(scenarios)
}

/// Reads a tournament's scenarios from its `dives.csv`, which has one row for each scenario under
/// the first entry and the first seed. `names` are the names of the settings.
pub(super) fn played_scenarios(folder: &Path, names: &[&str]) -> Option<Vec<Scenario>> {
    const LABEL_COLUMN: usize = 0;
    let seed_column = key_length(names.len()) - 1;

    let mut csv = csv::Reader::from_path(folder.join("dives.csv")).ok()?;
    let mut rows = csv.records().map_while(Result::ok).peekable();
    let first = rows.peek()?.clone();

    let mut scenarios = Vec::new();
    while let Some(row) = rows.next_if(|row| row.get(seed_column) == first.get(seed_column)) {
        if row.get(LABEL_COLUMN) == first.get(LABEL_COLUMN) {
            let values = || row.iter().skip(1).map(unprotect_cell);
            let assignments: Vec<String> = names
                .iter()
                .zip(values())
                .map(|(name, value)| format!("{name}={value}"))
                .collect();
            scenarios.push(scenario(&assignments.join(" "), names, values()));
        }
    }

    // A run that was killed during its first seed may have written only some of the scenarios.
    if rows.peek().is_none() && !folder.join("summary.csv").exists() {
        return None;
    }
    Some(scenarios)
}

/// Infers the game's terms and the names of its columns from the headers of a tournament's
/// `dives.csv` and `summary.csv`.
pub(super) fn terms_and_columns(
    folder: &Path,
    setting_count: usize,
) -> Option<(Terms, Vec<String>)> {
    /// The column of `summary.csv` that is named after the measure, such as `share`.
    const MEASURE_COLUMN: usize = 2;
    /// The column of `summary.csv` that counts an entry's trials, such as `dives`.
    const COUNT_COLUMN: usize = 8;
    /// The number of columns at the end of `dives.csv` that describe a failure.
    const FAILURE_COLUMNS: usize = 2;

    let dives = headings(&folder.join("dives.csv"))?;
    let summary = headings(&folder.join("summary.csv")).unwrap_or_default();
    let value_column = key_length(setting_count);

    let trial = summary
        .get(COUNT_COLUMN)
        .and_then(|plural| plural.strip_suffix('s'))
        .unwrap_or("trial");
    let measure = summary
        .get(MEASURE_COLUMN)
        .unwrap_or("mean")
        .replace('_', " ");
    let mut terms = Terms::new(trial, dives.get(value_column)?, &measure);

    let mut columns: Vec<String> = dives
        .iter()
        .take(dives.len().saturating_sub(FAILURE_COLUMNS))
        .skip(value_column + 1)
        .map(str::to_owned)
        .collect();

    // If the game has a weight, it comes first, and it is the only figure without a mean in the summary.
    let has_mean = |name: &String| {
        summary
            .iter()
            .any(|heading| heading == format!("{name}_per_{trial}"))
    };
    if !summary.is_empty() && columns.first().is_some_and(|first| !has_mean(first)) {
        terms.weight = Some(columns.remove(0));
    }
    Some((terms, columns))
}

/// Returns the first row of a CSV file, or `None` if the file cannot be read.
fn headings(path: &Path) -> Option<csv::StringRecord> {
    let mut csv = csv::Reader::from_path(path).ok()?;
    csv.headers().ok().cloned()
}
