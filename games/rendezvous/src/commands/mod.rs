//! The subcommands of `isnork rendezvous`. This module needs the crate's `commands` feature.

mod claims;
mod contest;
mod migration;
mod options;
mod play;
mod strategies;

use isnork_commands::terminal::Experiment;

pub use contest::Rendezvous;

/// A companion game: Friends on a wrapping board must meet and pool what they know
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork rendezvous play --replay game.html --open
  isnork rendezvous tournament --lineup single,mixed
  isnork rendezvous tune --strategy pinkeye")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
#[allow(
    clippy::large_enum_variant,
    reason = "a process holds only one command"
)]
enum Command {
    Play(play::Args),
    #[command(flatten)]
    Experiment(Experiment<Rendezvous>),
    Strategies(strategies::Args),
    Claims(claims::Args),
}

impl Args {
    /// Runs the chosen subcommand, and prints its results.
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Play(args) => play::run(&args),
            Command::Experiment(command) => command.run(|game, _| game),
            Command::Strategies(args) => strategies::run(&args),
            Command::Claims(args) => claims::run(&args),
        }
    }
}
