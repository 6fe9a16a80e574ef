//! Builds a scan's result files, `scan.csv` and `overall.csv`.

use isnork_parameters::Value;
use isnork_runs::setting_cell;

use super::{Point, Profile, Surface};
use crate::table::{Row, estimate_cells, estimate_headings, measure_headings, text_cell, to_csv};
use crate::{Description, Error};

/// The rows of a table that belong to one entry in one scenario, or in the whole suite.
struct Section<'a> {
    surface: &'a Surface,
    /// The names and values of the settings that every row of the section shows.
    settings: &'a [(String, String)],
    profile: &'a Profile,
}

/// Returns the names and the contents of a scan's two files. `scan.csv` has a row for each entry,
/// scenario and point. `overall.csv` has a row for each entry and point.
pub fn tables(
    about: &Description,
    surfaces: &[Surface],
) -> Result<[(&'static str, Vec<u8>); 2], Error> {
    let common_settings: Vec<_> = about.common_settings().cloned().collect();
    let mut by_scenario = Vec::new();
    let mut overall = Vec::new();
    for surface in surfaces {
        for (scenario, profile) in about.scenarios.iter().zip(&surface.by_scenario) {
            by_scenario.push(Section {
                surface,
                settings: &scenario.settings,
                profile,
            });
        }
        overall.push(Section {
            surface,
            settings: &common_settings,
            profile: &surface.overall,
        });
    }

    Ok([
        ("scan.csv", table(about, &by_scenario)?),
        ("overall.csv", table(about, &overall)?),
    ])
}

fn table(about: &Description, sections: &[Section]) -> Result<Vec<u8>, Error> {
    let mut rows = Vec::new();
    if let Some(first) = sections.first() {
        rows.push(header(about, first));
    }
    for section in sections {
        for point in &section.profile.points {
            rows.push(row(section, point));
        }
    }
    to_csv(rows)
}

fn header(about: &Description, section: &Section) -> Row {
    let mut leading = vec!["strategy".to_owned()];
    leading.extend(section.settings.iter().map(|(name, _)| name.clone()));

    let mut trailing = measure_headings(about).to_vec();
    trailing.extend(estimate_headings("behind_best"));
    trailing.extend(["as_good_as_best", "failures"].map(str::to_owned));

    // A parameter that has the name of another column gets a prefix, so that headings stay unique.
    let mut parameters = Vec::new();
    for axis in &section.surface.axes {
        let name = &axis.parameter.name;
        if leading.contains(name) || trailing.contains(name) {
            parameters.push(format!("parameter.{name}"));
        } else {
            parameters.push(name.clone());
        }
    }
    [leading, parameters, trailing].concat()
}

fn row(section: &Section, point: &Point) -> Row {
    let mut row = vec![text_cell(&section.surface.label)];
    for (_, value) in section.settings {
        row.push(setting_cell(value));
    }
    for value in &point.values {
        row.push(match value {
            Value::Choice(label) => text_cell(label),
            other => other.to_string(),
        });
    }
    row.extend(estimate_cells(point.share));
    row.extend(estimate_cells(point.behind_best));
    row.push(point.is_as_good_as_best.to_string());
    row.push(point.failures.to_string());
    row
}
