//! A run's options: those typed, and on `--resume` the rest from its folder.

use anyhow::Context;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use isnork_runs::{Run, Setup};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::launch::{Launch, RunArgs};
use crate::output::warn;
use crate::{Game, Purpose, program};

/// The options of a game and of one command, with a record of which were typed.
pub struct Resumable<G: Game, Options> {
    scenarios: G::Scenarios,
    options: Options,
    run: RunArgs,
    typed: ArgMatches,
}

impl<G: Game, Options: Args + Serialize + DeserializeOwned> Resumable<G, Options> {
    /// Finds the run's folder, completes the options, and reads the files that they name.
    pub(crate) fn open(
        self,
        game: &mut G,
        command: &str,
        purpose: Purpose,
    ) -> anyhow::Result<(G::Scenarios, Options, Launch)> {
        let Self {
            mut scenarios,
            mut options,
            run,
            typed,
        } = self;
        let mut launch = Launch::new(run, G::ABOUT.name, command)?;
        let saved = launch
            .saved
            .as_ref()
            .map(|run| Self::saved(run, command))
            .transpose();
        if let Some(saved) = saved
            .context("cannot read the options that the run's folder holds")?
            .flatten()
        {
            (scenarios, options) = saved;
            (launch.saved.iter()).for_each(|run| G::keep_defaults(&mut scenarios, run));
            scenarios.update_from_arg_matches(&typed)?;
            options.update_from_arg_matches(&typed)?;
        }
        game.load(&mut scenarios, purpose)?;

        let mut setup = Setup::default();
        (setup.game, setup.command) = (G::ABOUT.name.into(), command.into());
        setup.program = program().into();
        match serde_json::to_value(&scenarios)
            .and_then(|first| Ok((first, serde_json::to_value(&options)?)))
        {
            Ok(stored) => {
                (setup.scenarios, setup.options) = stored;
                launch.setup = Some(setup);
            }
            Err(error) => warn(format_args!(
                "the options cannot be saved ({error}), so repeat them to resume"
            )),
        }
        Ok((scenarios, options, launch))
    }

    /// The options of `run`, if this game's `command` started it.
    pub(crate) fn saved(
        run: &Run,
        command: &str,
    ) -> anyhow::Result<Option<(G::Scenarios, Options)>> {
        if let Some(setup) =
            (run.setup.as_ref()).filter(|it| it.game == G::ABOUT.name && it.command == command)
        {
            let scenarios = serde_json::from_value(setup.scenarios.clone())?;
            return Ok(Some((
                scenarios,
                serde_json::from_value(setup.options.clone())?,
            )));
        }
        let path = Vec::from_iter(
            G::ABOUT
                .name
                .split_whitespace()
                .chain([command])
                .map(str::to_owned),
        );
        let Some(words) = run
            .released_arguments()
            .and_then(|words| words.strip_prefix(&path[..]))
        else {
            return Ok(None);
        };
        let parser = Self::augment_args(Command::new("").no_binary_name(true));
        let saved = Self::from_arg_matches(&parser.try_get_matches_from(words)?)?;
        Ok(Some((saved.scenarios, saved.options)))
    }
}

impl<G: Game, Options: Args> FromArgMatches for Resumable<G, Options> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = matches.clone();
        for id in matches.ids().map(clap::Id::as_str) {
            if matches.value_source(id) == Some(ValueSource::DefaultValue) {
                typed.try_clear_id(id).expect("the id is one of its own");
            }
        }
        Ok(Self {
            scenarios: FromArgMatches::from_arg_matches(matches)?,
            options: Options::from_arg_matches(matches)?,
            run: RunArgs::from_arg_matches(matches)?,
            typed,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl<G: Game, Options: Args> Args for Resumable<G, Options> {
    fn augment_args(command: Command) -> Command {
        RunArgs::augment_args(Options::augment_args(G::Scenarios::augment_args(command)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
