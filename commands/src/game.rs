//! A game's side of the shared commands.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use isnork_parameters::Values;
use isnork_runs::{Candidate, Kind, Objective, Run, SavedRun, Setup};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::output;

/// A game's name and defaults on the command line.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// The word before its commands; empty for the program's main game.
    pub name: &'static str,
    /// The strategies of a tournament.
    pub entries: &'static [&'static str],
    /// A tournament's seeds for each scenario.
    pub seeds: u64,
    /// The strategy that is tuned.
    pub tuned: &'static str,
    /// A tuning run's budget.
    pub budget: u64,
    /// Commands for the help of `tournament`, one on each line.
    pub tournament_examples: &'static str,
    /// The same for `tune`.
    pub tune_examples: &'static str,
}

/// What a run wants of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Several entries are ranked.
    Compare,
    /// One strategy's values are searched.
    Tune,
}

impl Purpose {
    pub(crate) fn of(kind: &Kind) -> Self {
        if matches!(kind, Kind::Tuning(_)) {
            Self::Tune
        } else {
            Self::Compare
        }
    }
}

/// Turns a game's options into an objective.
pub trait Game {
    /// The options that choose what is played. A run's folder stores them, and a cluster's
    /// workers get them.
    type Scenarios: clap::Args + Serialize + DeserializeOwned;

    /// Its name and defaults.
    const ABOUT: About;

    /// Its defaults under these options.
    fn about(_: &Self::Scenarios) -> About {
        Self::ABOUT
    }

    /// Whether the command that plays one trial takes `--params`.
    fn takes_parameter_files(_: &Self::Scenarios) -> bool {
        true
    }

    /// Fills in the options that a stored run left to a default which has since changed.
    fn keep_defaults(_: &mut Self::Scenarios, _: &Run) {}

    /// Reads the files that the options name into them. No later step opens a file.
    fn load(&mut self, _: &mut Self::Scenarios, _: Purpose) -> anyhow::Result<()> {
        Ok(())
    }

    /// The files that may hold an entry's code. A run does not resume once one has changed.
    fn files(&self, _: &Self::Scenarios, _entry: &Candidate) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The values that a strategy has before `--params` and `--set`.
    fn defaults(
        &mut self,
        scenarios: &Self::Scenarios,
        strategy: &str,
        purpose: Purpose,
    ) -> anyhow::Result<Values>;

    /// [`Self::defaults`] for an entry. A game whose players talk, or have working folders, takes
    /// those into account here.
    fn declare(
        &mut self,
        scenarios: &Self::Scenarios,
        entry: &Candidate,
        purpose: Purpose,
    ) -> anyhow::Result<Values> {
        ensure!(!entry.muted, "an entry of this game cannot be muted");
        self.defaults(scenarios, &entry.strategy, purpose)
    }

    /// Refuses a change of entries where one entry's results depend on the others.
    fn check_late_entries(_: &Self::Scenarios) -> anyhow::Result<()> {
        Ok(())
    }

    /// The objective that these candidates are to play.
    fn objective(
        &mut self,
        scenarios: &Self::Scenarios,
        candidates: &[Candidate],
        purpose: Purpose,
    ) -> anyhow::Result<Box<dyn Objective>>;

    /// Scenarios with the settings that a folder of format 1 lists, for a report on a run whose
    /// files have gone. They are never played. `typed` are the run's options, if it has any.
    fn outline(&self, _typed: Option<Self::Scenarios>, _: &SavedRun) -> Option<Self::Scenarios> {
        None
    }
}

/// A [`Game`] of any type, for the commands that learn the game from a stored run.
pub trait AnyGame {
    /// Its [`About::name`].
    fn name(&self) -> &'static str;

    /// The objective of a stored run.
    fn rebuild(
        &mut self,
        setup: &Setup,
        kind: &Kind,
        candidates: &[Candidate],
    ) -> anyhow::Result<Box<dyn Objective>>;

    /// Gives a saved run its objective, and tells whether it is a run of this game.
    fn recall(&mut self, saved: &mut SavedRun) -> bool;
}

impl<G: Game> AnyGame for G {
    fn name(&self) -> &'static str {
        G::ABOUT.name
    }

    fn rebuild(
        &mut self,
        setup: &Setup,
        kind: &Kind,
        candidates: &[Candidate],
    ) -> anyhow::Result<Box<dyn Objective>> {
        let scenarios = serde_json::from_value(setup.scenarios.clone())?;
        self.objective(&scenarios, candidates, Purpose::of(kind))
    }

    fn recall(&mut self, saved: &mut SavedRun) -> bool {
        if saved.run.released_arguments().is_some() {
            return crate::report::recall_released(self, saved);
        }
        let run = &saved.run;
        let setup = run.setup.as_ref().filter(|setup| setup.game == self.name());
        let objective =
            setup.and_then(|setup| self.rebuild(setup, &run.kind, &run.candidates).ok());
        objective.is_some_and(|objective| saved.adopt(objective))
    }
}

/// The `worker` command: plays a cluster's batches from standard input.
pub fn work(games: &mut [&mut dyn AnyGame]) -> anyhow::Result<()> {
    isnork_runs::silence_caught_panics();
    let input = std::io::read_to_string(std::io::stdin())?;
    output::print(isnork_runs::work(&input, |setup, kind, candidates| {
        let game = games.iter_mut().find(|game| game.name() == setup.game);
        let game = game.with_context(|| format!("it has no game `{}`", setup.game));
        game.and_then(|game| game.rebuild(setup, kind, candidates))
            .map_err(|error| format!("{error:#}"))
    }))
}
