//! Formats the results of `scan` as text.

use isnork_reports::figures::Unit;
use isnork_reports::{Findings, remarks};
use isnork_tournament::scan::{Point, Surface};
use isnork_tournament::{Description, Standings};

use super::common::{change, describe_run, failure_warning, left_out_warnings, share_or_none};
use super::table::{heading_row, table};

/// If a suite has more scenarios than this, the text leaves out the table of results by scenario,
/// and only `report.html` shows them.
const MOST_SCENARIOS_SHOWN: usize = 12;

/// Returns the warnings about scenarios that were left out and dives that failed.
pub(super) fn warnings(standings: &Standings) -> Vec<String> {
    let about = &standings.description;
    let mut warnings = left_out_warnings(about, &standings.left_out);
    // The points of a scan usually fail for the same reason, so only the worst point is reported.
    if let Some(point) = standings
        .entries
        .iter()
        .max_by_key(|point| point.failure_count)
    {
        let label = &point.candidate.label;
        warnings.extend(failure_warning(
            about,
            label,
            point.failure_count,
            &point.failures,
        ));
    }
    warnings
}

/// Returns the paragraphs of the results. Each scanned entry gets its tables and a conclusion.
pub(super) fn paragraphs(standings: &Standings, surfaces: &[Surface]) -> Vec<String> {
    let about = &standings.description;
    let mut paragraphs = vec![describe_run(standings)];
    paragraphs.extend(remarks::on_cut_offs(standings));
    paragraphs.extend(remarks::on_failed_points(standings));

    for surface in surfaces {
        let findings = Findings::new(&about.terms, &surface.axes, &surface.overall);
        let mut results = if surface.axes.len() == 1 {
            curve_table(about, surface, &findings)
        } else {
            map_table(about, surface, &findings)
        };
        if !findings.is_inconclusive {
            results +=
                "\n* as good as the best: no other point did clearly better on the same seeds";
        }
        paragraphs.push(results);

        if (2..=MOST_SCENARIOS_SHOWN).contains(&about.scenarios.len()) {
            paragraphs.push(scenario_table(about, surface));
        }

        let mut conclusion = format!("`{}`: {}", surface.label, findings.headline);
        if let Some(detail) = findings.detail {
            conclusion += &format!("\n{detail}");
        }
        paragraphs.push(conclusion);
    }
    paragraphs
}

/// Formats the share at one point of a scan, followed by a mark. The mark is `failed` if some of
/// the point's dives failed, or `*` if the point is not clearly worse than the best and the scan is
/// conclusive. Other points get a space, which keeps the digits aligned.
fn marked_share(unit: Unit, point: &Point, findings: &Findings) -> String {
    let mark = if point.failures > 0 {
        " failed"
    } else if point.is_as_good_as_best && !findings.is_inconclusive {
        "*"
    } else {
        " "
    };
    share_or_none(unit, point.share) + mark
}

/// Returns the table for a scan of one parameter, which has a row for each value.
fn curve_table(about: &Description, surface: &Surface, findings: &Findings) -> String {
    let unit = Unit::of(&about.terms);
    let mut rows = vec![heading_row(&[
        &surface.axes[0].parameter.name,
        &about.terms.measure,
        "95% interval",
        "behind the best",
    ])];
    for point in &surface.overall.points {
        let interval = point.share.map(|share| unit.level_interval(share));
        let gap = point.behind_best.filter(|gap| gap.mean != 0.0);
        rows.push(vec![
            point.values[0].to_string(),
            marked_share(unit, point, findings),
            interval.unwrap_or_default(),
            gap.map(|gap| change(unit, gap)).unwrap_or_default(),
        ]);
    }
    table(">><<", &rows)
}

/// Returns the table for a scan of two parameters. It has a row for each value of the first
/// parameter, and a column for each value of the second.
fn map_table(about: &Description, surface: &Surface, findings: &Findings) -> String {
    let unit = Unit::of(&about.terms);
    let (row_axis, column_axis) = (&surface.axes[0], &surface.axes[1]);

    let mut heading = vec![format!(
        "{} \\ {}",
        row_axis.parameter.name, column_axis.parameter.name
    )];
    // The space stands above the marks that follow the shares.
    heading.extend(column_axis.values.iter().map(|value| format!("{value} ")));

    let mut rows = vec![heading];
    for points in surface.overall.points.chunks(column_axis.values.len()) {
        let mut row = vec![points[0].values[0].to_string()];
        row.extend(
            points
                .iter()
                .map(|point| marked_share(unit, point, findings)),
        );
        rows.push(row);
    }
    format!(
        "The {} for each {} (rows) and {} (columns):\n{}",
        about.terms.measure,
        row_axis.parameter.name,
        column_axis.parameter.name,
        table(">", &rows)
    )
}

/// Returns a table with a row for each scenario. A row gives the best share, and the scanned values
/// that are not clearly worse than the best.
fn scenario_table(about: &Description, surface: &Surface) -> String {
    let mut heading = vec![
        "scenario".to_owned(),
        format!("best {}", about.terms.measure),
    ];
    for axis in &surface.axes {
        heading.push(format!("good values of {}", axis.parameter.name));
    }

    let mut rows = vec![heading];
    for (scenario, profile) in about.scenarios.iter().zip(&surface.by_scenario) {
        let best_share = profile.best().and_then(|point| point.share);
        let mut row = vec![
            scenario.label.clone(),
            share_or_none(Unit::of(&about.terms), best_share),
        ];
        row.extend(Findings::new(&about.terms, &surface.axes, profile).as_good);
        rows.push(row);
    }
    table("<><", &rows)
}
