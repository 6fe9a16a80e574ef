//! The `isnork` command: arguments, wiring, progress and exit codes.

mod board;
mod defaults;
mod dive;
mod exit;
mod output;
mod strategy;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    Board(board::Args),
    Strategies(strategy::Args),
    /// Print a script that completes isnork's commands in a shell
    #[command(after_help = "Examples:
  source <(isnork completions bash)
  isnork completions fish > ~/.config/fish/completions/isnork.fish")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    exit::report(run(Cli::parse().command))
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Dive(args) => dive::run(&args),
        Command::Board(args) => board::run(&args),
        Command::Strategies(args) => strategy::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "isnork", &mut script);
            output::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}
