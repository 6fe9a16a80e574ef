//! The `scan` command.

use std::path::Path;

use anyhow::ensure;
use isnork_reports::figures::Unit;
use isnork_reports::{Findings, remarks};
use isnork_runs::{Error, Run, write_atomically};
use isnork_tournament::scan::{self, Point, Scan, Surface};
use isnork_tournament::{Description, Standings};
use serde::{Deserialize, Serialize};

use crate::launch::{warn_of_failures, warn_of_left_out};
use crate::output::{self, print};
use crate::resume::Resumable;
use crate::{Game, Purpose, standings, table, tournament};

const COMMAND: &str = "scan";

/// With more scenarios than this, only the report lists them.
const MOST_SCENARIOS_SHOWN: usize = 12;

/// The options that every game's `scan` has. The run's folder stores them.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Args {
    /// A parameter to vary: over its bounds, as NAME=LOW..HIGH, or as NAME=A,B,C; give one or two
    #[arg(long, value_name = "NAME[=VALUES]", help_heading = "Points")]
    vary: Vec<String>,
    #[command(flatten)]
    tournament: tournament::Args,
}

/// Runs a scan and presents its results.
pub(crate) fn run<G: Game>(game: &mut G, given: Resumable<G, Args>) -> anyhow::Result<()> {
    let purpose = Purpose::Compare;
    let (scenarios, args, mut launch) = given.open(game, COMMAND, purpose)?;
    ensure!(
        !args.vary.is_empty(),
        "name one or two parameters to scan, as in --vary NAME or --vary NAME=LOW..HIGH"
    );
    let scan = Scan::new(&args.vary)?;
    let entries = (args.tournament).entries(&[G::about(&scenarios).tuned], |entry| {
        launch.declare(game, &scenarios, entry, purpose)
    })?;
    let standings =
        (args.tournament).play(game, &scenarios, scan.points(&entries)?, &launch, |it| {
            it.without_rankings()
        })?;
    let surfaces =
        write(&scan, &standings, launch.folder()).map_err(|error| launch.explain(error))?;
    present(&standings, &surfaces)?;
    launch.finish("scan.csv, overall.csv, dives.csv", standings.finished)
}

/// The scan whose points a stored tournament played, if this command started it.
pub(crate) fn saved(run: &Run) -> anyhow::Result<Option<Scan>> {
    let Some(setup) = run.setup.as_ref().filter(|setup| setup.command == COMMAND) else {
        return Ok(None);
    };
    Ok(Some(Scan::new(Args::deserialize(&setup.options)?.vary)?))
}

/// Writes the scan's tables and its report.
pub(crate) fn write(
    scan: &Scan,
    standings: &Standings,
    folder: &Path,
) -> Result<Vec<Surface>, Error> {
    let surfaces = scan.surfaces(standings);
    let page = isnork_reports::scan_report(standings, &surfaces);
    let tables = scan::tables(&standings.description, &surfaces)?;
    for (name, bytes) in tables
        .into_iter()
        .chain([("report.html", page.into_bytes())])
    {
        write_atomically(&folder.join(name), &bytes)?;
    }
    Ok(surfaces)
}

/// Prints the warnings, and each entry's figures and findings.
pub(crate) fn present(standings: &Standings, surfaces: &[Surface]) -> anyhow::Result<()> {
    let about = &standings.description;
    warn_of_left_out(about, standings.left_out.iter().copied());
    // Points mostly fail for one reason, and the last has failed most.
    if let Some(point) = standings.entries.last() {
        warn_of_failures(
            about,
            &point.candidate.label,
            point.failure_count,
            point.failures.first(),
        );
    }
    print(standings::heading(standings))?;
    remarks::on_cut_offs(standings).map_or(Ok(()), print)?;
    for surface in surfaces {
        let figures = if surface.axes.len() == 1 {
            curve(about, surface)
        } else {
            map(about, surface)
        };
        print(format!(
            "\n{figures}\n* as good as the best, on the same seeds"
        ))?;
        if (2..=MOST_SCENARIOS_SHOWN).contains(&about.scenarios.len()) {
            print(format!("\n{}", by_scenario(about, surface)))?;
        }
        let findings = Findings::new(&about.terms, &surface.axes, &surface.overall);
        print(format!("\n`{}`: {}", surface.label, findings.headline))?;
        findings.detail.map_or(Ok(()), print)?;
    }
    Ok(())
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
            behind
                .map(|gap| table::change(unit, gap))
                .unwrap_or_default(),
        ]
    }));
    table::render(">><<", &rows)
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
    output::table(&rows, |_| true)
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
    output::table(&rows, |column| column == 1)
}
