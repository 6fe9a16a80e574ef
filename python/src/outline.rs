//! Describes a completed run to Python, which reads the run's results from its folder.

use std::collections::BTreeMap;

use isnork::lab::parameters::Kind;
use isnork::lab::tournament::Description;
use isnork::prelude::Values;
use isnork_commands::{Completed, Results};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::function::values_json;

/// Tells Python how to parse the cells of a CSV column. `isnork._table.ColumnType` mirrors it.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum ColumnType {
    /// Every cell is a `str`, even if it looks like a number.
    Text,
    /// Every cell is a `float`, even if it is a whole number.
    Real,
    /// A cell is a `bool`, an `int` or a `float`, depending on how it is written.
    Inferred,
}

/// Returns a JSON summary of a run for Python, with the fields of `isnork._results.Outline`: the
/// command, the folder, the printed text, the types of the CSV columns and so on.
///
/// If the command only checked a tournament's entries, there is no run, and the JSON is the list of
/// the checked entries.
pub fn outline(completed: &Completed) -> Json {
    let (command, description, values) = match &completed.results {
        Results::Tournament { standings, .. } => ("tournament", &standings.description, None),
        Results::Scan { standings, .. } => {
            let first_entry = standings.entries.first();
            let values = first_entry.map(|entry| &entry.candidate.values);
            ("scan", &standings.description, values)
        }
        Results::Tuning { tuning, .. } => ("tune", &tuning.description, Some(&tuning.start)),
        Results::Comparison { comparison, .. } => {
            ("compare", &comparison.standings.description, None)
        }
        Results::Check(entries) => return json!(entries),
    };
    let seconds = match &completed.results {
        Results::Comparison { comparison, .. } => comparison.seconds.to_vec(),
        _ => Vec::new(),
    };
    let unfinished_tuning = match &completed.results {
        Results::Tuning { tuning, .. } if !completed.is_finished() => {
            let latest = tuning.latest.as_ref().map(|latest| &latest.values);
            let best = values_json(latest.unwrap_or(&tuning.best).iter());
            json!({"summary": tuning.summary_json(), "best": best})
        }
        _ => Json::Null,
    };
    let text_without_colours = anstream::adapter::strip_str(&completed.text()).to_string();

    json!({
        "command": command,
        "folder": completed.folder.to_string_lossy(),
        "is_finished": completed.is_finished(),
        "text": text_without_colours,
        "settings": setting_types(description),
        "parameters": values.map(parameter_types).unwrap_or_default(),
        "seconds": seconds,
        "unfinished_tuning": unfinished_tuning,
    })
}

/// Returns the type that Python should give to each parameter's CSV column, keyed by the
/// parameter's name.
fn parameter_types(values: &Values) -> BTreeMap<&str, ColumnType> {
    let mut types = BTreeMap::new();
    for (parameter, _) in values.iter() {
        let column_type = match parameter.kind {
            Kind::Choice { .. } => ColumnType::Text,
            Kind::Real { .. } | Kind::LogReal { .. } => ColumnType::Real,
            _ => ColumnType::Inferred,
        };
        types.insert(parameter.name.as_str(), column_type);
    }
    types
}

/// Returns the type that Python should give to the CSV column of each scenario setting, such as
/// `board` or `d`, keyed by the setting's name.
///
/// Settings are stored as text. A setting counts as a number only if every scenario also has a
/// numeric feature with the same name and value. A board that is called `7` therefore stays text.
fn setting_types(description: &Description) -> BTreeMap<&str, ColumnType> {
    let mut types = BTreeMap::new();
    for scenario in &description.scenarios {
        for (name, text) in &scenario.settings {
            // A whole number may be written as `5` or as `5.0`.
            let is_number = scenario.features.get(name).is_some_and(|number| {
                *text == number.to_string() || *text == format!("{number:?}")
            });
            if is_number {
                types.entry(name.as_str()).or_insert(ColumnType::Inferred);
            } else {
                types.insert(name.as_str(), ColumnType::Text);
            }
        }
    }
    types.insert(description.item.as_str(), ColumnType::Text);
    types
}
