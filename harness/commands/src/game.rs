//! A game's side of the shared commands.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Context;
use isnork_parameters::Values;
use isnork_runs::{Candidate, Objective, Setup, Trust};

use crate::migration::Migration;
use crate::{GivenOptions, Options};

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
    /// Returns whether a strategy's name holds the command or the path of an outside program. Such a
    /// name may contain `=` and `@`, and the program's faults are its authors' and not the user's.
    pub is_program: fn(&str) -> bool,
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
            is_program: |_| false,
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

/// An entry whose rights the game has yet to [decide](Game::trust).
#[derive(Clone, Debug)]
pub struct Applicant {
    /// The entry, which has no values yet.
    pub candidate: Candidate,
    /// The paths that the roster lets the entry read if it is confined, beside its own files.
    pub allowed: Vec<PathBuf>,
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

    /// Returns the files that the loaded options name. A new run refuses to overwrite them.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Returns the rights of each of a run's entries, in their order. By default all are trusted.
    ///
    /// A confined entry must not be able to read the `private` paths, unless it is allowed them by name.
    fn trust(&self, applicants: &[Applicant], _private: &[PathBuf]) -> anyhow::Result<Vec<Trust>> {
        Ok(vec![Trust::Trusted; applicants.len()])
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

    /// Returns what the game knows about the runs of earlier releases. A new game has none.
    fn migration(&mut self) -> Option<&mut dyn Migration> {
        None
    }
}

/// The objective of a stored run, from whichever of the `games` it is of.
pub(crate) fn rebuild(
    games: &mut [Box<dyn Game>],
    setup: &Setup,
    candidates: &[Candidate],
) -> anyhow::Result<Box<dyn Objective>> {
    let game = games
        .iter_mut()
        .find(|game| game.about().name == setup.game);
    let game = game.with_context(|| format!("it has no game `{}`", setup.game))?;
    game.options()
        .resume(&setup.scenarios, &GivenOptions::default())?;
    game.objective(candidates, Purpose::of(&setup.command))
}

/// Answers the batches that a cluster has sent to a worker.
pub fn work(games: &mut [Box<dyn Game>], batches: &str) -> String {
    isnork_runs::silence_caught_panics();
    isnork_runs::work(batches, |setup, candidates| {
        rebuild(games, setup, candidates).map_err(|error| format!("{error:#}"))
    })
}
