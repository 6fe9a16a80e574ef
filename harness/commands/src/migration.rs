//! Helps to open the run folders that earlier releases wrote.
//!
//! No other module of this crate knows old formats. [`isnork_runs::migration`] converts the
//! checkpoint itself, and this module does the part that needs a game or a command. A folder of
//! format 1 stores the words of its command line instead of typed options, so the words have to be
//! parsed again. It does not store its scenarios, so the game has to rebuild them.

use std::fs;
use std::path::Path;

use anyhow::Context;
use clap::{ArgMatches, Args, Command};
use isnork_runs::migration::FormatOne;
use isnork_runs::{Candidate, Description, Run, SavedRun, Setup, file_stem};
use isnork_tournament::Grading;
use serde::Serialize;
use serde_json::Value as Json;

use crate::{
    Game, GivenOptions, Purpose, Request, TournamentOptions, TuneOptions, handouts, tournament,
    tune,
};

/// A game's support for the runs that earlier releases stored. See [`Game::migration`].
pub trait Migration {
    /// Returns a parser for the game's command-line [options](Game::options). A run folder of
    /// format 1 stores only the words of its command line, so they must be parsed again.
    fn syntax(&self) -> Syntax;

    /// Sets each option that the stored run left at its default to the default of that time, if a
    /// later release has changed that default.
    fn keep_former_defaults(&mut self, _: &Run) {}

    /// Is called in place of [`Game::load`] when `report` opens a run folder of format 1 whose
    /// input files are missing.
    ///
    /// The game makes placeholder scenarios with the names and settings in the description. The
    /// placeholders are never played. Returns `None` if the description does not fit the game.
    fn imitate(&mut self, _: &Description) -> Option<()> {
        None
    }
}

/// A parser that turns the command-line words in a run folder of format 1 into the JSON options
/// that later formats store.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// Adds the options' definitions to a clap command.
    declare: fn(Command) -> Command,
    /// Converts the arguments that clap has parsed into the JSON that a run's folder stores.
    read: fn(&ArgMatches) -> anyhow::Result<Json>,
}

impl Syntax {
    /// Returns a parser for the command-line options that the struct `T` declares.
    pub fn of<T: Args + Serialize>() -> Self {
        Self {
            declare: T::augment_args,
            read: |matches| Ok(serde_json::to_value(T::from_arg_matches(matches)?)?),
        }
    }

    /// Returns a parser for the options of `tournament` or `tune`, or `None` for any other command,
    /// which folder format 1 did not have. The parser accepts all the command's options, but
    /// returns only those that a run's folder stores.
    fn of_command(command: &str) -> Option<Self> {
        match command {
            tournament::COMMAND => Some(Self {
                declare: Request::<TournamentOptions>::augment_args,
                ..Self::of::<tournament::StoredOptions>()
            }),
            tune::COMMAND => Some(Self {
                declare: Request::<TuneOptions>::augment_args,
                ..Self::of::<tune::StoredOptions>()
            }),
            _ => None,
        }
    }
}

/// Returns the stored options of a run of any format.
///
/// For a run of format 1, it returns `None` unless this command of this game started the run.
pub(crate) fn setup(
    saved: &SavedRun,
    command: &str,
    game: &mut dyn Game,
) -> anyhow::Result<Option<Setup>> {
    let Some(format_one) = FormatOne::of(saved) else {
        return Ok(saved.run.setup.clone());
    };
    let game_name = game.about().name;
    let game_syntax = game.migration().map(|migration| migration.syntax());
    let (Some(game_syntax), Some(command_syntax)) = (game_syntax, Syntax::of_command(command))
    else {
        return Ok(None);
    };

    let leading_words: Vec<String> = game_name
        .split_whitespace()
        .chain([command])
        .map(str::to_owned)
        .collect();
    let Some(words) = format_one.arguments.strip_prefix(leading_words.as_slice()) else {
        return Ok(None);
    };
    let parser = (game_syntax.declare)(Command::new("").no_binary_name(true));
    let matches = (command_syntax.declare)(parser).try_get_matches_from(words)?;

    let mut setup = Setup::default();
    setup.game = game_name.into();
    setup.command = command.into();
    setup.scenarios = (game_syntax.read)(&matches)?;
    setup.options = (command_syntax.read)(&matches)?;
    Ok(Some(setup))
}

/// Asks the game to restore the defaults with which `run` was played, for options whose default a
/// later release has changed.
pub(crate) fn keep_former_defaults(game: &mut dyn Game, run: &Run) {
    if let Some(migration) = game.migration() {
        migration.keep_former_defaults(run);
    }
}

/// Rebuilds the objective of a run that is stored in folder format 1, with the first of the `games`
/// that can reproduce the run's scenarios. Does nothing for a run of any other format.
pub(crate) fn restore_objective(saved: &mut SavedRun, command: &str, games: &mut [Box<dyn Game>]) {
    let Some(format_one) = FormatOne::of(saved).cloned() else {
        return;
    };
    let purpose = Purpose::of(command);
    let mut listed = saved.run.description.clone();
    if listed.scenarios.is_empty() {
        listed.scenarios = format_one.cross_product();
    }

    for game in games {
        let game = &mut **game;
        let has_options = match setup(saved, command, game) {
            Ok(Some(setup)) => game
                .options()
                .resume(&setup.scenarios, &GivenOptions::default())
                .is_ok(),
            _ => false,
        };
        keep_former_defaults(game, &saved.run);
        if has_options
            && game.load(purpose).is_ok()
            && attach_objective(saved, &format_one, game, purpose)
        {
            return;
        }

        // The files that the options name may have gone or changed.
        let imitation = game
            .migration()
            .and_then(|migration| migration.imitate(&listed));
        if imitation.is_some() && attach_objective(saved, &format_one, game, purpose) {
            return;
        }
    }
}

/// Builds the game's objective and stores it in `saved.game`, provided that the objective has the
/// scenarios that the run played. Returns whether the objective was stored.
fn attach_objective(
    saved: &mut SavedRun,
    format_one: &FormatOne,
    game: &mut dyn Game,
    purpose: Purpose,
) -> bool {
    let mut candidates = Vec::new();
    for stored in &saved.run.candidates {
        candidates.push(redeclare(game, stored, purpose).unwrap_or_else(|| stored.clone()));
    }
    let Ok(objective) = game.objective(&candidates, purpose) else {
        return false;
    };
    if !format_one.complete(&mut saved.run, objective.describe()) {
        return false;
    }
    saved.run.candidates = candidates;
    saved.game = Some(objective);
    true
}

/// Returns the stored candidate with its strategy's parameter declarations, which format 1 does not
/// store. Returns `None` if the strategy's parameters have changed since the run was stored.
fn redeclare(game: &mut dyn Game, stored: &Candidate, purpose: Purpose) -> Option<Candidate> {
    let mut values = game.defaults(stored, purpose).ok()?;
    for (parameter, value) in stored.values.iter() {
        let value = value.to_string();
        // Setting a value would remove its cases, so only values that differ from the default are
        // set.
        if values.get(&parameter.name)?.to_string() != value {
            values.set(&parameter.name, &value).ok()?;
        }
    }
    if values.space().len() != stored.values.space().len() {
        return None;
    }
    Some(Candidate::new(&stored.strategy, values).labelled(&stored.label))
}

/// Returns whether a run's folder shows that handouts were written. Release 0.1.0 did not record
/// that in the checkpoint.
///
/// The user may have moved the handouts away. In that case `grading.json` still says that they were
/// requested. They were written right after `summary.csv`, so that file shows that the run got far
/// enough.
pub(crate) fn has_unrecorded_handouts(folder: &Path) -> bool {
    let grading = fs::read(folder.join("grading.json")).unwrap_or_default();
    let were_requested =
        serde_json::from_slice::<Grading>(&grading).is_ok_and(|grading| grading.handouts);
    let were_written = were_requested && folder.join("summary.csv").exists();
    were_written || !handouts::existing(folder).is_empty()
}

/// Moves the handouts that an earlier release named to the folders that `names` gives for `labels`.
///
/// Those releases kept only the ASCII letters of a label that was no portable file name. Renaming
/// the folder keeps any files that the instructor has added with the team's handout.
pub(crate) fn rename_handouts(run: &Path, labels: &[&str], names: &[String]) -> anyhow::Result<()> {
    let handouts = run.join(handouts::FOLDER);
    for (label, name) in labels.iter().zip(names) {
        let old_name = file_stem(label);
        let (old, new) = (handouts.join(&old_name), handouts.join(name));
        if old.is_dir() && !new.exists() && !names.contains(&old_name) {
            fs::rename(&old, &new).with_context(|| format!("cannot rename {}", old.display()))?;
        }
    }
    Ok(())
}
