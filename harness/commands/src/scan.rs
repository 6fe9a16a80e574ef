//! The `scan` command, which plays a grid of parameter values as the entries of a tournament.

use std::path::Path;

use anyhow::anyhow;
use isnork_runs::{Run, write_atomically};
use isnork_text::spelling::either;
use isnork_tournament::Standings;
use isnork_tournament::scan::{self, Scan};
use serde::{Deserialize, Serialize};

use crate::entries::IfUnused;
use crate::invocation::Invocation;
use crate::lineup::{Lineup, SeedCount, Tolerance, refuse_non_starters};
use crate::{Completed, Error, Game, Monitor, Options, Request, Results, impl_merge};

const COMMAND: &str = "scan";

/// The options of [`scan()`].
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct ScanOptions {
    #[command(flatten)]
    stored: StoredOptions,
    #[command(flatten)]
    seeds: SeedCount,
}

// The options that the run's folder stores. This is not a doc comment, because clap would show a
// doc comment as help.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
struct StoredOptions {
    /// A parameter to vary. Write NAME for its whole range, NAME=LOW..HIGH for a part of it, or
    /// NAME=A,B,C for a list. Give this option once for a curve, or twice for a map
    #[arg(long, value_name = "NAME[=VALUES]", help_heading = "Points")]
    vary: Vec<String>,
    #[command(flatten)]
    tournament: Lineup,
}

impl_merge!(StoredOptions {
    values: [vary],
    groups: [tournament]
});

/// Measures how the results of each entry depend on one or two of its parameters.
pub fn scan(
    game: &mut dyn Game,
    request: Request<ScanOptions>,
    monitor: &Monitor,
) -> Result<Completed, Error> {
    let ScanOptions { mut stored, seeds } = request.options.clone();
    let mut invocation = Invocation::begin(COMMAND, game, &request, &mut stored, monitor)?;
    if stored.vary.is_empty() {
        return Err(anyhow!(
            "name one or two parameters to scan, as in {}",
            either(
                "--vary NAME or --vary NAME=LOW..HIGH",
                r#"vary="NAME" or vary={"NAME": [1, 2, 5]}"#
            )
        )
        .into());
    }
    stored.tournament.draw_secret_seeds(&invocation)?;
    // The secret has to be saved with the run.
    invocation.setup.options = stored.to_json().unwrap_or_default();

    let scan = Scan::new(&stored.vary)?;
    let lineup = &stored.tournament;
    let about = invocation.game.about();
    let roster = lineup.roster(&about)?;
    let entries = lineup.listed(&roster, &[about.tuned], &about)?;
    let candidates = lineup.common.candidates(
        &entries,
        lineup.roster.as_deref(),
        IfUnused::Fail,
        Tolerance::Players,
        &mut invocation,
    )?;
    refuse_non_starters(&candidates)?;

    let standings = lineup.common.play(
        scan.points(&candidates)?,
        |invocation, _scenarios| seeds.count(invocation),
        &mut invocation,
        "",
        |tournament| tournament.without_rankings().run(),
    )?;
    let results = write(&scan, standings, &invocation.folder.path)
        .map_err(|error| invocation.explain(error, ""))?;
    invocation.finish(results)
}

/// Returns the scan that a stored run played, or `None` if another command started the run.
pub(crate) fn saved(run: &Run) -> anyhow::Result<Option<Scan>> {
    let Some(setup) = run.setup.as_ref().filter(|setup| setup.command == COMMAND) else {
        return Ok(None);
    };
    let stored = StoredOptions::deserialize(&setup.options)?;
    Ok(Some(Scan::new(stored.vary)?))
}

/// Writes the scan's tables and its report to `folder`, and returns its results.
pub(crate) fn write(
    scan: &Scan,
    standings: Box<Standings>,
    folder: &Path,
) -> Result<Results, isnork_runs::Error> {
    let surfaces = scan.surfaces(&standings);
    let page = isnork_reports::scan_report(&standings, &surfaces);
    let tables = scan::tables(&standings.description, &surfaces)?;
    for (name, bytes) in tables {
        write_atomically(&folder.join(name), &bytes)?;
    }
    write_atomically(&folder.join("report.html"), page.as_bytes())?;
    Ok(Results::Scan {
        standings,
        surfaces,
    })
}
