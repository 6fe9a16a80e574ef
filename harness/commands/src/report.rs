//! The `report` command, which rebuilds a run's results from its folder.

use std::path::{Path, PathBuf};

use isnork_runs::{SavedRun, write_atomically};
use isnork_tournament::Tournament;
use serde::{Deserialize, Serialize};
use tuner::{Tuner, Tuning};

use crate::game::rebuild;
use crate::tournament::{self, GradingOptions};
use crate::{Completed, Error, Game, Monitor, Results, handouts, migration, name_program};
use crate::{compare, scan, tune};

/// Rebuild a run's tables and report from its folder, without playing anything
#[derive(clap::Args, Serialize, Deserialize)]
#[command(after_help = "Examples:
  isnork report runs/tournament-1 --open
  isnork report class --failed-as 0 --rank-by mean-rank --handouts")]
pub struct ReportRequest {
    /// The folder of a tournament, a comparison, a scan or a tuning run, of any game
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Open report.html when done
    #[arg(long)]
    #[serde(default)]
    pub open: bool,
    #[command(flatten)]
    #[serde(default)]
    grading: GradingOptions,
}

/// Reads a stored run, and writes its tables and its report again.
///
/// The run may be of any of the `games`. Its game is used only to write the shell commands that
/// repeat dives, and must not start a player.
pub fn report(
    games: &mut [Box<dyn Game>],
    request: ReportRequest,
    monitor: &Monitor,
) -> Result<Completed, Error> {
    let ReportRequest {
        folder, grading, ..
    } = request;
    let mut saved = SavedRun::open(&folder)?;
    let is_tuning = Tuner::solver_of(&saved.run).is_some();
    // A failure to rebuild the game is ignored. The report then lacks only the commands that repeat
    // the best and worst dives.
    if let Some(setup) = &saved.run.setup {
        name_program(&setup.program);
        saved.game = rebuild(games, setup, &saved.run.candidates).ok();
    } else {
        let command = if is_tuning {
            tune::COMMAND
        } else {
            tournament::COMMAND
        };
        migration::restore_objective(&mut saved, command, games);
    }

    let scan = scan::saved(&saved.run)?;
    let stopping = compare::saved(&saved.run)?;
    let is_tournament = scan.is_none() && stopping.is_none() && !is_tuning;
    if grading != GradingOptions::default() && !is_tournament {
        return Err(Error::BadInput(format!(
            "--failed-as, --rank-by and --handouts are for tournaments, and {} holds another kind of run",
            folder.display()
        )));
    }

    let results = if let Some(scan) = scan {
        let standings = Tournament::saved(&saved)?
            .without_rankings()
            .run()
            .map_err(explain)?;
        scan::write(&scan, standings.into(), &folder).map_err(explain)?
    } else if let Some(stopping) = stopping {
        let comparison = Tournament::saved(&saved)?
            .compare(stopping)
            .map_err(explain)?;
        compare::write_report(&comparison, &folder).map_err(explain)?;
        Results::Comparison {
            comparison: comparison.into(),
            objection: None,
            as_json: false,
        }
    } else if is_tuning {
        rebuild_tuning(&saved, &folder)?
    } else {
        let standings = grading
            .apply(Tournament::saved(&saved)?)
            .run()
            .map_err(explain)?;
        let handouts = handouts::refresh(&standings, &folder, monitor)?;
        Results::Tournament {
            standings: standings.into(),
            handouts,
        }
    };
    Ok(Completed { folder, results })
}

/// Rebuilds the results of a tuning run, and writes its report.
fn rebuild_tuning(saved: &SavedRun, folder: &Path) -> Result<Results, Error> {
    let tuning = Tuning::rebuild(saved).map_err(|error| match error {
        tuner::Error::Run(error) => explain(error),
        other => Error::BadInput(other.to_string()),
    })?;
    let page = isnork_reports::tuning_report(&tuning);
    write_atomically(&folder.join("report.html"), page.as_bytes()).map_err(explain)?;
    Ok(Results::Tuning {
        tuning: tuning.into(),
        was_timed: false,
        usage: None,
    })
}

/// Converts a runner's error into the command's error. The folder has been opened by this point, so
/// an I/O error is not the fault of the input.
fn explain(error: isnork_runs::Error) -> Error {
    match error {
        isnork_runs::Error::Io { .. } => Error::Failed(error.to_string()),
        other => other.into(),
    }
}
