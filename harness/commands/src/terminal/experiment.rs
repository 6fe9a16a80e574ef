//! The subcommands `tournament`, `tune` and `scan`, which a game adds to its command line.

use std::time::Instant;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::Terminal;
use super::output::{open_page, print, warn};
use crate::{
    About, Completed, Error, Event, Game, Monitor, Presentation, Request, Results, ScanOptions,
    TournamentOptions, TuneOptions,
};

/// The options with which a game chooses its scenarios, and the game's part of the help texts.
pub trait Scenarios: Args {
    /// The game's name and default settings.
    const ABOUT: About;
    /// The example commands in the help of `tournament` and of `tune`, in that order. Each string
    /// has one command on each line.
    const EXAMPLES: [&str; 2];
}

/// The subcommands that play many seeded trials of a game. Include them in the game's own
/// subcommands with `#[command(flatten)]`.
#[derive(clap::Subcommand)]
#[allow(
    clippy::large_enum_variant,
    reason = "a process parses only one command"
)]
pub enum Experiment<S: Scenarios> {
    /// Play several strategies on the same seeds, and rank them
    #[command(after_help = defaults_and_examples(
        format!("the entries are {}, and each plays {} seeds", S::ABOUT.entries.join(", "), S::ABOUT.seeds),
        S::EXAMPLES[0],
    ))]
    Tournament(Typed<S, TournamentOptions>),
    /// Search for a strategy's best parameter values, and test them on fresh seeds
    #[command(after_help = defaults_and_examples(
        format!("the strategy {} is tuned, with --budget {}", S::ABOUT.tuned, S::ABOUT.budget),
        S::EXAMPLES[1],
    ))]
    Tune(Typed<S, TuneOptions>),
    /// Show how a strategy's results depend on one or two of its parameters
    #[command(after_help = scan_help(S::ABOUT))]
    Scan(Typed<S, ScanOptions>),
}

impl<S: Scenarios> Experiment<S> {
    /// Runs the subcommand, and prints its results. `game` creates the game from its parsed
    /// options.
    pub fn run<G: Game>(self, game: impl FnOnce(S, &Monitor) -> G) -> anyhow::Result<()> {
        match self {
            Self::Tournament(typed) => typed.run(game, crate::tournament),
            Self::Tune(typed) => typed.run(game, crate::tune),
            Self::Scan(typed) => typed.run(game, crate::scan),
        }
    }
}

/// A parsed command line, which holds a game's options and the request for one command.
///
/// Unlike a derived parser, this type records which options the user typed. A resumed run takes all
/// the other options from its folder.
pub struct Typed<S, O: Args> {
    scenarios: S,
    request: Request<O>,
}

impl<S, O: Args> Typed<S, O> {
    /// Runs `command` while showing its progress, and prints its results. `game` creates the game
    /// from its parsed options.
    pub fn run<G: Game>(
        self,
        game: impl FnOnce(S, &Monitor) -> G,
        command: fn(&mut dyn Game, Request<O>, &Monitor) -> Result<Completed, Error>,
    ) -> anyhow::Result<()> {
        let started = Instant::now();
        let Self { scenarios, request } = self;
        let Presentation { open, quiet } = request.presentation;
        let terminal = Terminal::new(quiet);
        terminal.start_watchdog()?;
        let monitor = terminal.monitor();

        let result = command(&mut game(scenarios, &monitor), request, &monitor);
        let completed = terminal.end(result)?;
        present(&completed, open && completed.is_finished())?;
        if !completed.is_finished() {
            terminal.end(Err(Error::Interrupted))?;
        }

        let seconds = started.elapsed().as_secs_f64();
        terminal.show(Event::Status(format!("Took {seconds:.1} s.")));
        Ok(completed.passes()?)
    }
}

/// Prints a run's warnings and results. If `open` is true, also opens the run's report in a
/// browser.
pub fn present(completed: &Completed, open: bool) -> anyhow::Result<()> {
    for warning in completed.warnings() {
        warn(warning);
    }
    print(completed.text())?;
    if open && !matches!(completed.results, Results::Check(_)) {
        open_page(&completed.folder.join("report.html"));
    }
    Ok(())
}

impl<S: Args, O: Args> FromArgMatches for Typed<S, O> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut request = Request::from_arg_matches(matches)?;
        let ids = matches.ids().map(ToString::to_string);
        request.given = ids
            .filter(|id| matches.value_source(id) != Some(ValueSource::DefaultValue))
            .collect();
        Ok(Self {
            scenarios: S::from_arg_matches(matches)?,
            request,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl<S: Args, O: Args> Args for Typed<S, O> {
    fn augment_args(command: Command) -> Command {
        Request::<O>::augment_args(S::augment_args(command))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// Returns the text that ends the help of `scan`.
fn scan_help(about: About) -> String {
    let command = if about.name.is_empty() {
        "isnork scan".to_owned()
    } else {
        format!("isnork {} scan", about.name)
    };
    defaults_and_examples(
        format!(
            "the strategy {} is scanned, and each point plays {} seeds",
            about.tuned, about.seeds
        ),
        &format!(
            "{command} --vary NAME --open\n{command} --vary NAME=LOW..HIGH --vary OTHER=A,B,C"
        ),
    )
}

/// Returns the text that ends a command's help: a sentence about its `defaults`, and then the
/// `examples`, which have one command on each line.
fn defaults_and_examples(defaults: String, examples: &str) -> String {
    let lines: Vec<&str> = examples.lines().map(str::trim).collect();
    let examples = lines.join("\n  ");
    format!("By default, {defaults}.\n\nExamples:\n  {examples}")
}
