//! The `report` command.

use std::path::PathBuf;

use anyhow::ensure;
use isnork_runs::{Candidate, Error, Kind, SavedRun, write_atomically};
use isnork_tournament::Tournament;
use tuner::Tuning;

use crate::output::{open_page, print};
use crate::resume::Resumable;
use crate::standings::Grading;
use crate::{AnyGame, Game, Purpose, exit, name_program, scan, tournament, tune, tuned};

/// Rebuild a run's tables and report from its folder, without playing anything
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork report runs/tournament-1 --open
  isnork report class --failed-as 0 --rank-by mean-rank --handouts")]
pub struct Report {
    /// The folder of a tournament, a scan or a tuning run, of any game
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Open report.html when done
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    grading: Grading,
}

impl Report {
    /// Runs the command. The `games` give the commands that repeat dives, and must start no player.
    pub fn run(self, games: &mut [&mut dyn AnyGame]) -> anyhow::Result<()> {
        let mut saved = SavedRun::open(&self.folder)?;
        if let Some(setup) = &saved.run.setup {
            name_program(&setup.program);
        }
        // Without its game, a report lacks only the commands of the best and worst dives.
        games.iter_mut().any(|game| game.recall(&mut saved));
        let explain = |error| match error {
            Error::Io { .. } => exit::failed(error),
            other => other.into(),
        };
        let page = self.folder.join("report.html");
        let scan = scan::saved(&saved.run)?;
        ensure!(
            self.grading == Grading::default() || scan.is_none() && saved.run.search().is_none(),
            "--failed-as, --rank-by and --handouts are for tournaments, and {} holds another kind of run",
            self.folder.display()
        );
        match saved.run.kind {
            _ if let Some(scan) = scan => {
                let standings = Tournament::saved(&saved)?
                    .without_rankings()
                    .run()
                    .map_err(explain)?;
                let surfaces = scan::write(&scan, &standings, &self.folder).map_err(explain)?;
                scan::present(&standings, &surfaces)?;
            }
            Kind::Tournament { .. } => {
                let standings = self.grading.apply(Tournament::saved(&saved)?).run();
                self.grading
                    .present(&standings.map_err(explain)?, &self.folder)?;
            }
            _ => {
                let tuning = Tuning::rebuild(&saved).map_err(|error| match error {
                    tuner::Error::Run(error) => explain(error),
                    other => other.into(),
                })?;
                let report = isnork_reports::tuning_report(&tuning);
                write_atomically(&page, report.as_bytes()).map_err(explain)?;
                tuned::present(&tuning)?;
            }
        }
        print(format_args!("\nWrote {}", page.display()))?;
        if self.open {
            open_page(&page);
        }
        Ok(())
    }
}

/// Rebuilds this game's objective for a folder of format 1, from the words that started the run or
/// else from the settings that it lists.
pub(crate) fn recall_released<G: Game>(game: &mut G, saved: &mut SavedRun) -> bool {
    let purpose = Purpose::of(&saved.run.kind);
    let scenarios = match purpose {
        Purpose::Compare => {
            Resumable::<G, tournament::Options>::saved(&saved.run, tournament::COMMAND)
                .map(|it| Some(it?.0))
        }
        Purpose::Tune => {
            Resumable::<G, tune::Args>::saved(&saved.run, "tune").map(|it| Some(it?.0))
        }
    };
    let mut scenarios = scenarios.ok().flatten();
    (scenarios.iter_mut()).for_each(|it| G::keep_defaults(it, &saved.run));
    let adopt = |game: &mut G, scenarios: &G::Scenarios, saved: &mut SavedRun| {
        let declare =
            |it: &Candidate| declared(game, scenarios, it, purpose).unwrap_or_else(|| it.clone());
        let candidates = Vec::from_iter(saved.run.candidates.iter().map(declare));
        let is_adopted = game
            .objective(scenarios, &candidates, purpose)
            .is_ok_and(|it| saved.adopt(it));
        if is_adopted {
            saved.run.candidates = candidates;
        }
        is_adopted
    };
    if let Some(scenarios) = &mut scenarios
        && game.load(scenarios, purpose).is_ok()
        && adopt(game, scenarios, saved)
    {
        return true;
    }
    game.outline(scenarios, saved)
        .is_some_and(|scenarios| adopt(game, &scenarios, saved))
}

/// The candidate under its strategy's own declarations, if it still has these parameters.
fn declared<G: Game>(
    game: &mut G,
    scenarios: &G::Scenarios,
    stored: &Candidate,
    purpose: Purpose,
) -> Option<Candidate> {
    let mut values = game.defaults(scenarios, &stored.strategy, purpose).ok()?;
    for (parameter, value) in stored.values.iter() {
        let value = value.to_string();
        // A value that was left alone keeps its cases.
        if values.get(&parameter.name)?.to_string() != value {
            values.set(&parameter.name, &value).ok()?;
        }
    }
    (values.space().len() == stored.values.space().len())
        .then(|| Candidate::new(&stored.strategy, values).labelled(&stored.label))
}
