//! `isnork rendezvous`: the companion game "Let's get together".

mod claims;
mod contest;
mod options;
mod play;
mod strategies;

pub use contest::from_recipe;

/// The name by which a cluster's worker knows the game.
pub const GAME: &str = "rendezvous";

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
enum Command {
    Play(play::Args),
    Tournament(contest::TournamentArgs),
    Tune(contest::TuneArgs),
    Strategies(strategies::Args),
    Claims(claims::Args),
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    match &args.command {
        Command::Play(args) => play::run(args),
        Command::Tournament(args) => contest::tournament(args),
        Command::Tune(args) => contest::tune(args),
        Command::Strategies(args) => strategies::run(args),
        Command::Claims(args) => claims::run(args),
    }
}
