use crate::resume::Resumable;
use crate::{About, Game, scan, tournament, tune};

/// The commands that play many seeded trials of a game. Flatten it into the game's own commands.
#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Experiment<G: Game> {
    /// Rank strategies on the same seeds, with paired intervals
    #[command(after_help = help(
        format!("{} play {} seeds", G::ABOUT.entries.join(", "), G::ABOUT.seeds),
        G::ABOUT.tournament_examples,
    ))]
    Tournament(Resumable<G, tournament::Options>),
    /// Search for a strategy's best parameters, and test them on untouched seeds
    #[command(after_help = help(
        format!("{} is tuned with a budget of {}", G::ABOUT.tuned, G::ABOUT.budget),
        G::ABOUT.tune_examples,
    ))]
    Tune(Resumable<G, tune::Args>),
    /// Measure a strategy against one or two of its parameters, as a curve or a map
    #[command(after_help = scan_help(G::ABOUT))]
    Scan(Resumable<G, scan::Args>),
}

impl<G: Game> Experiment<G> {
    /// Runs the command, and prints its results.
    pub fn run(self, game: &mut G) -> anyhow::Result<()> {
        match self {
            Self::Tournament(given) => tournament::run(game, given),
            Self::Tune(given) => tune::run(game, given),
            Self::Scan(given) => scan::run(game, given),
        }
    }
}

fn scan_help(about: About) -> String {
    let command = format!("isnork {} scan", about.name).replace("  ", " ");
    help(
        format!("each point of {} plays {} seeds", about.tuned, about.seeds),
        &format!(
            "{command} --vary NAME --open\n{command} --vary NAME=LOW..HIGH --vary OTHER=A,B,C"
        ),
    )
}

fn help(defaults: String, examples: &str) -> String {
    let examples = Vec::from_iter(examples.lines().map(str::trim)).join("\n  ");
    format!("Without options, {defaults}.\n\nExamples:\n  {examples}")
}
