//! `isnork submarines`: The Hunt for Red Mithuna.

mod contest;
mod files;
mod options;
mod person;
mod play;
mod screen;
mod station;

pub use contest::{GAME, from_recipe};

/// Play The Hunt for Red Mithuna, a submarine game carried by audio tones
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork submarines play --replay hunt.html --open       Watch seven computer crews
  isnork submarines play --submarines 2 --person 0:conn  Steer a submarine yourself
  isnork submarines encode 311003133202 --out frame.wav
  isnork submarines decode frame.wav")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Play(play::Args),
    Station(station::Args),
    Encode(files::EncodeArgs),
    Decode(files::DecodeArgs),
    Tournament(contest::TournamentArgs),
    Tune(contest::TuneArgs),
    /// List the computer crews, with their parameters
    #[command(after_help = "Examples:\n  isnork submarines crews")]
    Crews,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    match &args.command {
        Command::Play(args) => play::run(args),
        Command::Station(args) => station::run(args),
        Command::Encode(args) => files::encode(args),
        Command::Decode(args) => files::decode(args),
        Command::Tournament(args) => contest::tournament(args),
        Command::Tune(args) => contest::tune(args),
        Command::Crews => contest::list_crews(),
    }
}
