//! A game's side of the shared commands.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Context;
use isnork_parameters::Values;
use isnork_runs::{Candidate, Description, Objective, Run, Setup};

use crate::Options;
use crate::options::complete;

static PROGRAM: OnceLock<String> = OnceLock::new();

/// The program, as printed commands and a cluster's workers name it.
pub fn program() -> &'static str {
    PROGRAM.get().map_or("isnork", String::as_str)
}

/// Sets [`program`], unless it is set already.
pub fn name_program(name: &str) {
    PROGRAM.get_or_init(|| name.to_owned());
}

/// A game's name and defaults.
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
    /// The [switches](Candidate::switches) that an entry may have.
    pub switches: &'static [&'static str],
    /// Whether the command that plays one trial takes `--params`.
    pub takes_parameter_files: bool,
}

impl About {
    /// For a user's own objective, which has one strategy and is far slower than a dive.
    pub const fn of_one(name: &'static str, strategy: &'static [&'static str; 1]) -> Self {
        Self {
            name,
            entries: strategy,
            seeds: 30,
            tuned: strategy[0],
            budget: 2_000,
            switches: &[],
            takes_parameter_files: false,
        }
    }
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
    pub(crate) fn of(command: &str) -> Self {
        match command {
            "tune" => Self::Tune,
            _ => Self::Compare,
        }
    }
}

/// A game with its options, which it turns into an objective.
pub trait Game {
    /// Its name, and its defaults under its options.
    fn about(&self) -> About;

    /// The options that choose what is played. A run's folder stores them, and a cluster's
    /// workers get them.
    fn options(&mut self) -> &mut dyn Options;

    /// Reads the files that the options name into them. No later step opens a file.
    fn load(&mut self, _: Purpose) -> anyhow::Result<()> {
        Ok(())
    }

    /// Returns the files that the loaded options name, such as boards. A new run refuses to
    /// overwrite them.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Settles which of a run's entries are confined, and what each [may read](Candidate::readable).
    /// Unless they are named there, the `private` paths stay closed.
    fn admit(&mut self, _entries: &mut [Candidate], _private: &[PathBuf]) -> anyhow::Result<()> {
        Ok(())
    }

    /// The file at which an entry's code starts, if it has one.
    fn chosen_file(&self, _entry: &Candidate) -> Option<PathBuf> {
        None
    }

    /// The files that may hold an entry's code. A run does not resume once one has changed.
    fn files(&self, _entry: &Candidate) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The values that an entry has before `--params` and `--set`. It may be
    /// [`Unplayable`](crate::Unplayable).
    fn defaults(&mut self, entry: &Candidate, purpose: Purpose) -> anyhow::Result<Values>;

    /// Refuses a change of entries where one entry's results depend on the others.
    fn check_late_entries(&self) -> anyhow::Result<()> {
        Ok(())
    }

    /// The objective that these candidates are to play.
    fn objective(
        &mut self,
        candidates: &[Candidate],
        purpose: Purpose,
    ) -> anyhow::Result<Box<dyn Objective>>;

    /// Fills in the options that a stored run left to a default which has since changed.
    fn keep_defaults(&mut self, _: &Run) {}

    /// In place of [`Self::load`], takes on the look of these scenarios, for a report on an old run
    /// whose files have gone. They are never played.
    fn imitate(&mut self, _: &Description) -> Option<()> {
        None
    }
}

/// The objective of a stored run, from whichever of the `games` it is of.
pub(crate) fn rebuild(
    games: &mut [Box<dyn Game>],
    setup: &Setup,
    candidates: &[Candidate],
) -> anyhow::Result<Box<dyn Objective>> {
    let game = games.iter_mut().find(|it| it.about().name == setup.game);
    let game = game.with_context(|| format!("it has no game `{}`", setup.game))?;
    complete(game.options(), &setup.scenarios, &[])?;
    game.objective(candidates, Purpose::of(&setup.command))
}

/// Answers the batches that a cluster has sent to a worker.
pub fn work(games: &mut [Box<dyn Game>], batches: &str) -> String {
    isnork_runs::silence_caught_panics();
    isnork_runs::work(batches, |setup, candidates| {
        rebuild(games, setup, candidates).map_err(|error| format!("{error:#}"))
    })
}
