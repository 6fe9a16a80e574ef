//! The `isnork` command line, for the built-in strategies and for yours.
//!
//! A strategy that you add to the [`Cli`] works with every command: dives and replays, tournaments,
//! tuning, reports, resuming and clusters. A program can also call the commands as functions. See
//! [`dive()`], [`strategies`], and the functions in [`commands`], which take [`Isnork`] as their game.
//!
//! ```
//! use isnork::prelude::*;
//!
//! /// Stays on the boat.
//! struct Sunbather;
//!
//! impl Snorkeler for Sunbather {
//!     fn act(&mut self, _: &View) -> Result<Action, Fault> {
//!         Ok(Action::WAIT)
//!     }
//! }
//!
//! impl Strategy for Sunbather {
//!     fn name(&self) -> &str {
//!         "sunbather"
//!     }
//!
//!     fn team(&self, _: &Briefing, _: &Values) -> Team {
//!         Team::new(|_| Sunbather)
//!     }
//! }
//!
//! // In a `main`, call `run`, which takes the process's own arguments.
//! let cli = isnork::Cli::new().with_strategy(Sunbather);
//! let code = cli.run_with(["sunbather", "dive", "--strategy", "sunbather"]);
//! assert_eq!(code, std::process::ExitCode::SUCCESS);
//! ```

mod board;
mod defaults;
mod dive;
mod game;
mod help;
mod migration;
mod players;
mod roster;
mod scenarios;
mod script;
mod strategy;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use isnork_commands::terminal::{Experiment, Terminal, Typed, output, present};
use isnork_commands::{CompareOptions, Game, ReportRequest};
use isnork_lab::Registry;
use isnork_snorkeler::Strategy;

use crate::help::python;

pub use dive::{DiveRequest, DiveSetup, PlayedDive, dive};
pub use game::Isnork;
pub use isnork_commands as commands;
pub use isnork_lab::{self as lab, prelude};
pub use scenarios::Scenarios;
pub use strategy::{Listing, StrategiesRequest, strategies};

/// The `isnork` command line, together with the strategies that its commands can play.
#[derive(Clone, Default)]
#[must_use]
pub struct Cli {
    registry: Registry,
    /// Whether `with_strategy` has been called. If so, printed commands must name this program,
    /// because the standard `isnork` lacks the added strategies.
    has_own_strategies: bool,
}

impl Cli {
    /// Returns the command line with only the built-in strategies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a strategy, which replaces any strategy of the same name.
    ///
    /// The standard `isnork` does not know the added strategy. So printed commands and a cluster's
    /// workers use the name of this program instead.
    pub fn with_strategy(mut self, strategy: impl Strategy + 'static) -> Self {
        self.registry.add(Arc::new(strategy));
        self.has_own_strategies = true;
        self
    }

    /// Replaces all of the command line's strategies with the strategies in `registry`.
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Runs the command that the process's arguments give, and returns its exit code.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os())
    }

    /// Runs the command that `words` give, and returns its exit code. The first word is the
    /// program's name.
    pub fn run_with(self, words: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
        if self.has_own_strategies
            && let Some(program) = words.first()
        {
            isnork_commands::name_program(&program.to_string_lossy());
        }
        output::run(|| {
            let matches = parser().get_matches_from(words);
            let args = Args::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
            args.command.run(self.registry)
        })
    }
}

/// Returns the parser of the whole command line.
fn parser() -> clap::Command {
    help::reword(Args::command())
}

/// A workbench for the iSnork game: dive, compare and tune strategies
#[derive(Parser)]
#[command(name = "isnork", version, max_term_width = 100)]
#[command(after_help = "Examples:
  isnork tune                              Tune the strategy pod on the board reef
  isnork dive --replay dive.html --open    Watch one dive
  isnork tournament --suite builtin        Rank the strategies on all built-in boards

Exit codes:
  0    Success
  1    The run failed
  2    The input was bad
  3    A --fail-if condition was met
  130  The run was interrupted")]
struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(
    clippy::large_enum_variant,
    reason = "a process parses only one command"
)]
enum Command {
    Dive(DiveRequest),
    #[command(flatten)]
    Experiment(Experiment<Scenarios>),
    /// Find out whether a change helped, playing only as many dives as needed
    #[command(after_help = concat!("Examples:
  isnork compare sweep sweep@best.toml --board kraken
  isnork compare \"exec:", python!(), " old.py\" \"exec:", python!(), " new.py\" --margin 0.02 --json
  isnork compare pod pod@new.toml --suite builtin --fail-if-worse --fail-if-slower 1.2"))]
    Compare(Typed<Scenarios, CompareOptions>),
    Report(ReportRequest),
    Roster(roster::Args),
    Board(board::Args),
    Strategies(StrategiesRequest),
    CheckPlayer(players::CheckArgs),
    ServePlayer(players::ServeArgs),
    #[cfg(feature = "games")]
    Rendezvous(isnork_rendezvous::commands::Args),
    #[cfg(feature = "games")]
    Submarines(isnork_submarines::commands::Args),
    /// Print a shell script for tab completion of isnork's commands
    #[command(after_help = "Examples:
  source <(isnork completions bash)
  isnork completions fish > ~/.config/fish/completions/isnork.fish
  isnork completions powershell | Out-String | Invoke-Expression")]
    Completions {
        /// The shell that the script is for
        shell: clap_complete::Shell,
    },
    /// Act as a cluster's worker: read a batch of trials from stdin, and print the results
    #[command(hide = true)]
    Worker,
}

impl Command {
    /// Runs the command with the strategies in `registry`, and prints its result.
    fn run(self, registry: Registry) -> anyhow::Result<()> {
        let monitor = &Terminal::new(false).monitor();
        match self {
            Self::Dive(request) => dive::run(&request, &registry, monitor),
            Self::Experiment(command) => {
                command.run(|scenarios, monitor| Isnork::new(scenarios, registry, monitor))
            }
            Self::Compare(typed) => typed.run(
                |scenarios, monitor| Isnork::new(scenarios, registry, monitor),
                commands::compare,
            ),
            Self::Report(request) => {
                let open = request.open;
                let mut games = all_games(Isnork::without_players(registry, monitor));
                let report = commands::report(&mut games, request, monitor)?;
                present(&report, open)
            }
            Self::Roster(args) => roster::run(&args),
            Self::Board(args) => board::run(&args),
            Self::Strategies(request) => {
                let listings = strategies(&request, &registry, monitor)?;
                strategy::print(&request, &listings)
            }
            Self::CheckPlayer(args) => players::check(&args, &registry, monitor),
            Self::ServePlayer(args) => players::serve(&args, &registry),
            #[cfg(feature = "games")]
            Self::Rendezvous(args) => args.run(),
            #[cfg(feature = "games")]
            Self::Submarines(args) => args.run(),
            Self::Completions { shell } => print_completions(shell),
            Self::Worker => {
                let mut games = all_games(Isnork::new(commands::defaults(), registry, monitor));
                let batch = std::io::read_to_string(std::io::stdin())?;
                output::print(commands::work(&mut games, &batch))
            }
        }
    }
}

/// Prints the completion script for `shell`, under the name of the running program.
fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let program = Path::new(isnork_commands::program());
    let name = program.file_stem().unwrap_or_default().to_string_lossy();

    let mut script = Vec::new();
    clap_complete::generate(shell, &mut parser(), name, &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}

/// Returns iSnork and its companion games.
///
/// A report and a cluster's worker need all of them, because only the stored run says which game
/// it belongs to.
pub fn all_games(isnork: Isnork) -> Vec<Box<dyn Game>> {
    vec![
        Box::new(isnork),
        #[cfg(feature = "games")]
        Box::new(commands::defaults::<isnork_rendezvous::commands::Rendezvous>()),
        #[cfg(feature = "games")]
        Box::new(commands::defaults::<isnork_submarines::commands::Submarines>()),
    ]
}

#[test]
fn the_options_are_consistent() {
    parser().debug_assert();
}
