//! The [`Game`] trait, which a game implements to get the shared commands.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Context;
use isnork_parameters::Values;
use isnork_runs::{Candidate, Objective, Setup, Trust};

use crate::migration::Migration;
use crate::{GivenOptions, Options};

/// The name of the program that has only the built-in strategies.
pub(crate) const STANDARD_PROGRAM: &str = "isnork";

static PROGRAM: OnceLock<String> = OnceLock::new();

/// Returns the name of this program, as it appears in printed commands and as a cluster's workers
/// start it. The default is `isnork`.
pub fn program() -> &'static str {
    PROGRAM.get().map_or(STANDARD_PROGRAM, String::as_str)
}

/// Sets the name that [`program`] returns. Only the first call has an effect.
pub fn name_program(name: &str) {
    PROGRAM.get_or_init(|| name.to_owned());
}

/// A game's name, and the defaults of its commands.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// The word that precedes the game's commands, such as `rendezvous` in `isnork rendezvous
    /// tune`. It is empty for the program's main game.
    pub name: &'static str,
    /// The strategies that a tournament plays by default.
    pub entries: &'static [&'static str],
    /// The default number of seeds for each scenario in a tournament or a scan.
    pub seeds: u64,
    /// The strategy that `tune` and `scan` use by default.
    pub tuned: &'static str,
    /// The default budget of a tuning run, in dives.
    pub budget: u64,
    /// The names of the [switches](Candidate::switches) that an entry may turn on.
    pub switches: &'static [&'static str],
    /// Returns whether a strategy's name contains the command or the path of an external program.
    /// Such a name may contain `=` and `@`. A fault in such a program is blamed on its authors, and
    /// is not treated as the user's bad input.
    pub is_program: fn(&str) -> bool,
    /// Whether the command that plays one trial takes `--params`.
    pub takes_parameter_files: bool,
}

impl About {
    /// Returns the defaults for a game with a single strategy, such as a user's own objective. The
    /// number of seeds and the budget are small, because such an objective is usually far slower
    /// than a dive.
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

/// The kind of run for which a command sets up a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The run compares entries, as `tournament`, `compare` and `scan` do.
    Compare,
    /// The run searches for one strategy's best values.
    Tune,
}

impl Purpose {
    /// Returns the purpose of the command with this name.
    pub(crate) fn of(command: &str) -> Self {
        match command {
            "tune" => Self::Tune,
            _ => Self::Compare,
        }
    }
}

/// An entry that is passed to [`Game::trust`], which decides whether to trust or confine it.
#[derive(Clone, Debug)]
pub struct Applicant {
    /// The entry as a candidate, which has no parameter values yet.
    pub candidate: Candidate,
    /// The paths that the roster allows the entry to read if it is confined, in addition to its own
    /// files.
    pub allowed: Vec<PathBuf>,
}

/// A game together with its own options, from which it makes an objective for the commands to play.
pub trait Game {
    /// Returns the game's name and defaults, which may depend on its options.
    fn about(&self) -> About;

    /// Returns the game's options, which choose the scenarios. A run's folder stores these options,
    /// and a cluster's workers receive them.
    fn options(&mut self) -> &mut dyn Options;

    /// Reads the files that the options name, and stores their contents in the options. No later
    /// step may open those files, because a cluster's worker or a later `report` may not have them.
    fn load(&mut self, _: Purpose) -> anyhow::Result<()> {
        Ok(())
    }

    /// Returns the files that the loaded options name. A new run refuses to overwrite them.
    fn inputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Decides whether each of a run's entries is trusted or confined. The result is in the order
    /// of `applicants`. By default, all entries are trusted.
    ///
    /// A confined entry must not be able to read the `private` paths, unless it is explicitly
    /// allowed to read them.
    fn trust(&self, applicants: &[Applicant], _private: &[PathBuf]) -> anyhow::Result<Vec<Trust>> {
        Ok(vec![Trust::Trusted; applicants.len()])
    }

    /// Returns the file at which an entry's code starts, or `None` if the entry has no such file.
    /// `tournament --check` shows this file.
    fn chosen_file(&self, _entry: &Candidate) -> Option<PathBuf> {
        None
    }

    /// Returns the files that may hold an entry's code. A run refuses to resume if one of these
    /// files has changed.
    fn files(&self, _entry: &Candidate) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Returns an entry's default parameter values, to which `--params` and `--set` are then
    /// applied. If the entry cannot start, the error should be an
    /// [`Unplayable`](crate::Unplayable).
    fn defaults(&mut self, entry: &Candidate, purpose: Purpose) -> anyhow::Result<Values>;

    /// Fails if the entries of a resumed run cannot be changed. A game should fail here if one
    /// entry's results depend on which other entries play.
    fn check_late_entries(&self) -> anyhow::Result<()> {
        Ok(())
    }

    /// Returns the objective that plays these candidates in the game's scenarios.
    fn objective(
        &mut self,
        candidates: &[Candidate],
        purpose: Purpose,
    ) -> anyhow::Result<Box<dyn Objective>>;

    /// Returns the game's support for runs that earlier releases stored. A new game has no such
    /// runs, and returns `None`.
    fn migration(&mut self) -> Option<&mut dyn Migration> {
        None
    }
}

/// Rebuilds the objective of a stored run. The run's game is looked up by name in `games`, and is
/// given the stored options.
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

/// Plays the batches of trials that a cluster has sent to this worker, and returns the encoded
/// results.
pub fn work(games: &mut [Box<dyn Game>], batches: &str) -> String {
    isnork_runs::silence_caught_panics();
    isnork_runs::work(batches, |setup, candidates| {
        rebuild(games, setup, candidates).map_err(|error| format!("{error:#}"))
    })
}
