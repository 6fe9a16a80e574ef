//! The subcommands of `isnork submarines`, which plays The Hunt for Red Mithuna.

mod contest;
mod files;
mod migration;
mod options;
mod person;
mod play;
mod screen;
mod station;

use isnork_commands::terminal::Experiment;

pub use contest::Submarines;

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
#[allow(
    clippy::large_enum_variant,
    reason = "a process holds only one command"
)]
enum Command {
    Play(play::Args),
    Station(station::Args),
    Encode(files::EncodeArgs),
    Decode(files::DecodeArgs),
    #[command(flatten)]
    Experiment(Experiment<Submarines>),
    /// List the computer crews, with their parameters
    #[command(after_help = "Examples:\n  isnork submarines crews")]
    Crews,
}

impl Args {
    /// Runs the subcommand that was chosen on the command line.
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Play(args) => play::run(&args),
            Command::Station(args) => station::run(&args),
            Command::Encode(args) => files::encode(&args),
            Command::Decode(args) => files::decode(&args),
            Command::Experiment(command) => command.run(|game, _| game),
            Command::Crews => contest::list_crews(),
        }
    }
}
