//! The `isnork` command: arguments, wiring, progress and exit codes.

mod board;
mod defaults;
mod dive;
mod exit;
mod experiments;
mod output;
mod players;
mod recipe;
mod rendezvous;
mod runs;
mod scenarios;
mod strategy;
mod submarines;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use isnork_tournament::Objective;

/// A workbench for the iSnork game: dive, compare and tune strategies
#[derive(Parser)]
#[command(name = "isnork", version, max_term_width = 100)]
#[command(after_help = "Examples:
  isnork tune                              Fit pod to the reef, and test the result
  isnork dive --replay dive.html --open    Watch one dive
  isnork tournament --suite builtin        Rank the strategies on all built-in boards

Exit codes: 0 done, 1 the run failed, 2 bad input, 130 interrupted.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    Dive(dive::Args),
    Tournament(experiments::TournamentArgs),
    Tune(experiments::TuneArgs),
    Board(board::Args),
    Strategies(strategy::Args),
    CheckPlayer(players::CheckArgs),
    ServePlayer(players::ServeArgs),
    Rendezvous(rendezvous::Args),
    Submarines(submarines::Args),
    /// Print a script that completes isnork's commands in a shell
    #[command(after_help = "Examples:
  source <(isnork completions bash)
  isnork completions fish > ~/.config/fish/completions/isnork.fish")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Play a cluster's batches from standard input
    #[command(hide = true)]
    Worker,
}

fn main() -> ExitCode {
    exit::report(run(Cli::parse_from(runs::arguments()).command))
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Dive(args) => dive::run(&args),
        Command::Tournament(args) => experiments::tournament(&args),
        Command::Tune(args) => experiments::tune(&args),
        Command::CheckPlayer(args) => players::check(&args),
        Command::ServePlayer(args) => players::serve(&args),
        Command::Worker => Ok(runs::work(|game, recipe| {
            rebuild(game, recipe).map_err(|error| format!("{error:#}"))
        })?),
        Command::Board(args) => board::run(&args),
        Command::Strategies(args) => strategy::run(&args),
        Command::Rendezvous(args) => rendezvous::run(&args),
        Command::Submarines(args) => submarines::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "isnork", &mut script);
            output::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

/// The objective that a cluster's worker is to play.
fn rebuild(game: &str, recipe: &str) -> anyhow::Result<Box<dyn Objective>> {
    match game {
        experiments::GAME => Ok(Box::new(recipe::Recipe::rebuild(recipe)?)),
        rendezvous::GAME => rendezvous::from_recipe(recipe),
        submarines::GAME => submarines::from_recipe(recipe),
        _ => anyhow::bail!("this isnork has no game `{game}`"),
    }
}

#[test]
fn the_options_are_consistent() {
    Cli::command().debug_assert();
}
