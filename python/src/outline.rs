
use std::collections::BTreeMap;

use isnork::lab::parameters::Kind;
use isnork::lab::tournament::Description;
use isnork::prelude::Values;
use isnork_commands::{Completed, Results};
use serde::Serialize;
use serde_json::{Value as Json, json};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum ColumnType {
    Text,
    Real,
    Inferred,
}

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
    let text_without_colours = anstream::adapter::strip_str(&completed.text()).to_string();

    json!({
        "command": command,
        "folder": completed.folder.to_string_lossy(),
        "is_finished": completed.is_finished(),
        "text": text_without_colours,
        "settings": setting_types(description),
        "parameters": values.map(parameter_types).unwrap_or_default(),
        "seconds": seconds,
    })
}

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

fn setting_types(description: &Description) -> BTreeMap<&str, ColumnType> {
    let mut types = BTreeMap::new();
    for scenario in &description.scenarios {
        for (name, text) in &scenario.settings {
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
