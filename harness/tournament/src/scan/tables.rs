//! A scan's CSV files.

use isnork_parameters::Value;
use isnork_runs::setting_cell;
use isnork_text::protect_cell;

use super::{Profile, Surface};
use crate::standings::{cells, to_csv, with_interval};
use crate::{Description, Error};

/// The names and bytes of `scan.csv`, with a row for each scenario and point, and of
/// `overall.csv`, with a row for each point.
pub fn tables(
    about: &Description,
    surfaces: &[Surface],
) -> Result<[(&'static str, Vec<u8>); 2], Error> {
    let common = Vec::from_iter(about.common_settings().cloned());
    let overall = surfaces.iter().map(|it| (it, &common[..], &it.overall));
    let by_scenario = surfaces.iter().flat_map(|surface| {
        let profiles = about.scenarios.iter().zip(&surface.by_scenario);
        profiles.map(move |(scenario, profile)| (surface, &scenario.settings[..], profile))
    });
    Ok([
        ("scan.csv", table(about, by_scenario)?),
        ("overall.csv", table(about, overall)?),
    ])
}

fn table<'a>(
    about: &Description,
    parts: impl Iterator<Item = (&'a Surface, &'a [(String, String)], &'a Profile)>,
) -> Result<Vec<u8>, Error> {
    let mut rows = Vec::new();
    for (index, (surface, settings, profile)) in parts.enumerate() {
        if index == 0 {
            rows.push(header(about, surface, settings));
        }
        for point in &profile.points {
            let mut row = vec![protect_cell(&surface.label).into_owned()];
            row.extend(settings.iter().map(|(_, value)| setting_cell(value)));
            row.extend(point.values.iter().map(|value| match value {
                Value::Choice(label) => protect_cell(label).into_owned(),
                other => other.to_string(),
            }));
            row.extend([point.share, point.behind_best].into_iter().flat_map(cells));
            row.extend([
                point.is_as_good_as_best.to_string(),
                point.failures.to_string(),
            ]);
            rows.push(row);
        }
    }
    to_csv(rows)
}

fn header(about: &Description, surface: &Surface, settings: &[(String, String)]) -> Vec<String> {
    let mut before = vec!["strategy".to_owned()];
    before.extend(settings.iter().map(|(name, _)| name.clone()));
    let measure = about.terms.measure.replace(' ', "_");
    let mut after = [with_interval(&measure), with_interval("behind_best")].concat();
    after.extend(["as_good_as_best", "failures"].map(str::to_owned));
    let varied = surface.axes.iter().map(|axis| match &axis.parameter.name {
        name if before.contains(name) || after.contains(name) => format!("parameter.{name}"),
        name => name.clone(),
    });
    let varied = varied.collect();
    [before, varied, after].concat()
}
