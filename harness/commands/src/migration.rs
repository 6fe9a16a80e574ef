//! What only its game can add to a folder of format 1, which has the words of its command in place of
//! stored options.

use clap::{ArgMatches, Command};
use isnork_runs::{Candidate, SavedRun, Setup};

use crate::{Game, Options, Purpose};

/// A command's name, and how a parser learns its options.
pub(crate) type Syntax = (&'static str, fn(Command) -> Command);

/// The run's words, if it is of format 1 and this command of this game started it.
fn parse(
    saved: &SavedRun,
    (command, declare): Syntax,
    game: &mut dyn Game,
) -> Result<Option<ArgMatches>, clap::Error> {
    let path = Vec::from_iter(
        game.about()
            .name
            .split_whitespace()
            .chain([command])
            .map(str::to_owned),
    );
    let words = saved
        .format_one
        .as_ref()
        .and_then(|it| it.arguments.strip_prefix(&path[..]));
    let parser = declare(
        game.options()
            .declare(Command::new("").no_binary_name(true)),
    );
    words.map(|it| parser.try_get_matches_from(it)).transpose()
}

/// The run's stored options, whatever its format. The game's and the command's stay as they are.
pub(crate) fn setup(
    saved: &SavedRun,
    command: Syntax,
    game: &mut dyn Game,
    options: &mut dyn Options,
) -> anyhow::Result<Option<Setup>> {
    let Some(matches) = parse(saved, command, game)? else {
        return Ok(saved.run.setup.clone());
    };
    let mut setup = Setup::default();
    (setup.game, setup.command) = (game.about().name.into(), command.0.into());
    for (own, stored) in [
        (game.options(), &mut setup.scenarios),
        (options, &mut setup.options),
    ] {
        let given = own.to_json()?;
        own.read(&matches)?;
        *stored = own.to_json()?;
        own.restore(given)?;
    }
    Ok(Some(setup))
}

/// Gives the run this game's objective, from its words or else from the settings that it lists. Tells
/// whether that fits.
pub(crate) fn recall(saved: &mut SavedRun, command: Syntax, game: &mut dyn Game) -> bool {
    let Some(stored) = saved.format_one.clone() else {
        return false;
    };
    let matches = parse(saved, command, game).ok().flatten();
    let has_words = matches.is_some_and(|it| game.options().read(&it).is_ok());
    game.keep_defaults(&saved.run);
    let (purpose, mut listed) = (Purpose::of(command.0), saved.run.description.clone());
    if listed.scenarios.is_empty() {
        listed.scenarios = stored.cross_product();
    }
    let mut adopt = |game: &mut dyn Game| {
        let declare = |it: &Candidate| declared(game, it, purpose).unwrap_or_else(|| it.clone());
        let candidates = Vec::from_iter(saved.run.candidates.iter().map(declare));
        let objective = game.objective(&candidates, purpose).ok();
        saved.game = objective.filter(|it| stored.complete(&mut saved.run, it.describe()));
        if saved.game.is_some() {
            saved.run.candidates = candidates;
        }
        saved.game.is_some()
    };
    has_words && game.load(purpose).is_ok() && adopt(game)
        || game.imitate(&listed).is_some() && adopt(game)
}

/// The candidate under its strategy's own declarations, if it still has these parameters.
fn declared(game: &mut dyn Game, stored: &Candidate, purpose: Purpose) -> Option<Candidate> {
    let mut values = game.defaults(stored, purpose).ok()?;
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
