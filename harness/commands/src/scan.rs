//! The `scan` command.

use std::path::Path;

use anyhow::anyhow;
use isnork_runs::{Run, write_atomically};
use isnork_tournament::Standings;
use isnork_tournament::scan::{self, Scan};
use serde::{Deserialize, Serialize};

use crate::invocation::Invocation;
use crate::lineup::{Lineup, Seeds, Tolerance, refuse_non_starters};
use crate::{Completed, Error, Game, Monitor, Options, Request, Results, impl_merge};

const COMMAND: &str = "scan";

/// The options of [`scan()`].
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct ScanOptions {
    #[command(flatten)]
    stored: Stored,
    #[command(flatten)]
    seeds: Seeds,
}

#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
struct Stored {
    /// A parameter to vary: over its bounds, as NAME=LOW..HIGH, or as NAME=A,B,C; give one or two
    #[arg(long, value_name = "NAME[=VALUES]", help_heading = "Points")]
    vary: Vec<String>,
    #[command(flatten)]
    tournament: Lineup,
}

impl_merge!(Stored {
    values: [vary],
    groups: [tournament]
});

/// Measures strategies against one or two of their parameters.
pub fn scan(
    game: &mut dyn Game,
    request: Request<ScanOptions>,
    monitor: &Monitor,
) -> Result<Completed, Error> {
    let ScanOptions { mut stored, seeds } = request.options.clone();
    let mut invocation = Invocation::begin(COMMAND, game, &request, &mut stored, monitor)?;
    if stored.vary.is_empty() {
        return Err(anyhow!(
            "name one or two parameters to scan, as in --vary NAME or --vary NAME=LOW..HIGH"
        )
        .into());
    }
    stored.tournament.hide_seeds(&invocation)?;
    invocation.setup.options = stored.to_json().unwrap_or_default();
    let (scan, lineup) = (Scan::new(&stored.vary)?, &stored.tournament);
    let about = invocation.game.about();
    let listed = lineup.listed(&lineup.roster(&about)?, &[about.tuned], &about)?;
    let entries = (&*listed, lineup.roster.as_deref());
    let entries = (lineup.common).candidates(entries, true, Tolerance::Players, &mut invocation)?;
    refuse_non_starters(&entries)?;
    let standings = lineup.common.play(
        scan.points(&entries)?,
        |it, _| seeds.count(it),
        &mut invocation,
        "",
        |it| it.without_rankings().run(),
    )?;
    let results = write(&scan, standings, &invocation.folder.path)
        .map_err(|error| invocation.explain(error, ""))?;
    invocation.finish(results)
}

/// The scan whose points a stored tournament played, if this command started it.
pub(crate) fn saved(run: &Run) -> anyhow::Result<Option<Scan>> {
    let Some(setup) = run.setup.as_ref().filter(|setup| setup.command == COMMAND) else {
        return Ok(None);
    };
    Ok(Some(Scan::new(Stored::deserialize(&setup.options)?.vary)?))
}

/// Writes the scan's tables and its report.
pub(crate) fn write(
    scan: &Scan,
    standings: Box<Standings>,
    folder: &Path,
) -> Result<Results, isnork_runs::Error> {
    let surfaces = scan.surfaces(&standings);
    let page = isnork_reports::scan_report(&standings, &surfaces);
    let tables = scan::tables(&standings.description, &surfaces)?;
    for (name, bytes) in tables
        .into_iter()
        .chain([("report.html", page.into_bytes())])
    {
        write_atomically(&folder.join(name), &bytes)?;
    }
    Ok(Results::Scan {
        standings,
        surfaces,
    })
}
