//! A scan's results in words.

use isnork_reports::figures::Unit;
use isnork_reports::{Findings, remarks};
use isnork_tournament::scan::{Point, Surface};
use isnork_tournament::{Description, Standings};

use super::{change, failures, left_out, table, tournament};

/// With more scenarios than this, only the report lists them.
const MOST_SCENARIOS_SHOWN: usize = 12;

pub(super) fn warnings(standings: &Standings) -> Vec<String> {
    let about = &standings.description;
    let mut warnings = left_out(about, &standings.left_out);
    // Points mostly fail for one reason, so the one that failed most speaks for all.
    if let Some(point) = standings
        .entries
        .iter()
        .max_by_key(|point| point.failure_count)
    {
        warnings.extend(failures(
            about,
            &point.candidate.label,
            point.failure_count,
            &point.failures,
        ));
    }
    warnings
}

pub(super) fn paragraphs(standings: &Standings, surfaces: &[Surface]) -> Vec<String> {
    let (about, mut parts) = (&standings.description, vec![tournament::heading(standings)]);
    parts.extend(remarks::on_cut_offs(standings));
    parts.extend(remarks::on_failed_points(standings));
    for surface in surfaces {
        let figures = match surface.axes.len() {
            1 => curve(about, surface),
            _ => map(about, surface),
        };
        parts.push(format!(
            "{figures}\n* as good as the best, on the same seeds"
        ));
        if (2..=MOST_SCENARIOS_SHOWN).contains(&about.scenarios.len()) {
            parts.push(by_scenario(about, surface));
        }
        let findings = Findings::new(&about.terms, &surface.axes, &surface.overall);
        let detail = findings
            .detail
            .map_or(String::new(), |it| format!("\n{it}"));
        parts.push(format!(
            "`{}`: {}{detail}",
            surface.label, findings.headline
        ));
    }
    parts
}

/// Its share, and then a mark or a space.
fn marked(unit: Unit, point: &Point) -> String {
    let share = point
        .share
        .map_or("none".to_owned(), |share| unit.level(share.mean));
    let mark = match (point.failures, point.is_as_good_as_best) {
        (1.., _) => " failed",
        (_, true) => "*",
        _ => " ",
    };
    share + mark
}

fn curve(about: &Description, surface: &Surface) -> String {
    let unit = Unit::of(&about.terms);
    let heading = [
        &surface.axes[0].parameter.name,
        &about.terms.measure,
        "95% interval",
        "behind the best",
    ];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    rows.extend(surface.overall.points.iter().map(|point| {
        let behind = point.behind_best.filter(|gap| gap.mean != 0.0);
        vec![
            point.values[0].to_string(),
            marked(unit, point),
            point
                .share
                .map(|share| unit.level_interval(share))
                .unwrap_or_default(),
            behind.map(|gap| change(unit, gap)).unwrap_or_default(),
        ]
    }));
    table(">><<", &rows)
}

fn map(about: &Description, surface: &Surface) -> String {
    let (unit, down, across) = (Unit::of(&about.terms), &surface.axes[0], &surface.axes[1]);
    let corner = format!("{} \\ {}", down.parameter.name, across.parameter.name);
    let columns = across.values.iter().map(|column| format!("{column} "));
    let mut rows = vec![Vec::from_iter([corner].into_iter().chain(columns))];
    for points in surface.overall.points.chunks(across.values.len()) {
        let cells = points.iter().map(|point| marked(unit, point));
        rows.push(
            [points[0].values[0].to_string()]
                .into_iter()
                .chain(cells)
                .collect(),
        );
    }
    table(">", &rows)
}

fn by_scenario(about: &Description, surface: &Surface) -> String {
    let names = surface
        .axes
        .iter()
        .map(|axis| format!("good {}", axis.parameter.name));
    let mut rows = vec![
        ["scenario".to_owned(), "best".to_owned()]
            .into_iter()
            .chain(names)
            .collect(),
    ];
    for (scenario, profile) in about.scenarios.iter().zip(&surface.by_scenario) {
        let best = profile.best().and_then(|point| point.share);
        let best = best.map_or("none".to_owned(), |share| {
            Unit::of(&about.terms).level(share.mean)
        });
        let as_good = Findings::new(&about.terms, &surface.axes, profile).as_good;
        rows.push([vec![scenario.label.clone(), best], as_good].concat());
    }
    table("<><", &rows)
}
