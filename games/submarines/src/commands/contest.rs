//! Connects the game to the shared commands `tournament`, `tune` and `scan`, and implements
//! `crews`.

use anyhow::Context;
use isnork_commands::migration::Migration;
use isnork_commands::terminal::{self, output};
use isnork_commands::{About, Game, Options, Purpose, impl_merge};
use isnork_parameters::Values;
use isnork_tournament::{Candidate, Objective};
use serde::{Deserialize, Serialize};

use super::options::Variations;
use crate::{Contest, Crew};

const TOURNAMENT_EXAMPLES: &str = "isnork submarines tournament --opponent random --seeds 2000
    isnork submarines tournament --entry plain=hunter --entry tuned=hunter@best.toml --loss 0,0.1";
const TUNE_EXAMPLES: &str = "isnork submarines tune --out tuned
    isnork submarines tune --opponent hunter --submarines 3 --loss 0.1 --budget 20000";

/// The game's options for `tournament`, `tune` and `scan`. Every combination of an opponent, a
/// number of submarines and a loss rate is one scenario.
#[derive(clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Scenarios (every combination is played)", about = None, long_about = None)]
pub struct Submarines {
    /// The crews to play against: hunter or random. An opponent operates all the other submarines
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "random,hunter"
    )]
    opponent: Vec<String>,
    /// Number of submarines, 2 to 8
    #[arg(
        long,
        short = 'n',
        value_name = "N,N",
        value_delimiter = ',',
        default_value = "2"
    )]
    submarines: Vec<u8>,
    /// The chance that a station misses a frame, from 0 to 1
    #[arg(long, value_name = "P,P", value_delimiter = ',', default_value = "0")]
    loss: Vec<f64>,
    #[command(flatten)]
    variations: Variations,
}

impl_merge!(Submarines {
    values: [opponent, submarines, loss],
    groups: [variations]
});

impl terminal::Scenarios for Submarines {
    const ABOUT: About = About {
        name: "submarines",
        entries: &["hunter", "random"],
        seeds: 500,
        tuned: "hunter",
        budget: 6_000,
        switches: &[],
        is_program: |_| false,
        takes_parameter_files: true,
    };

    const EXAMPLES: [&str; 2] = [TOURNAMENT_EXAMPLES, TUNE_EXAMPLES];
}

impl Game for Submarines {
    fn about(&self) -> About {
        <Self as terminal::Scenarios>::ABOUT
    }

    fn options(&mut self) -> &mut dyn Options {
        self
    }

    fn defaults(&mut self, entry: &Candidate, _: Purpose) -> anyhow::Result<Values> {
        Ok(entry.strategy.parse::<Crew>()?.values().clone())
    }

    fn migration(&mut self) -> Option<&mut dyn Migration> {
        Some(self)
    }

    fn objective(&mut self, _: &[Candidate], _: Purpose) -> anyhow::Result<Box<dyn Objective>> {
        let mut contest = Contest::new().with_program(isnork_commands::program());
        for opponent in &self.opponent {
            let opponent: Crew = opponent.parse().context("--opponent")?;
            for &submarines in &self.submarines {
                let rules = self.variations.rules(submarines)?;
                for &loss in &self.loss {
                    contest = contest
                        .against(opponent.clone(), rules, loss)
                        .context("--loss")?;
                }
            }
        }
        Ok(Box::new(contest))
    }
}

/// Prints the built-in crews, and a table of the hunter's parameters.
pub fn list_crews() -> anyhow::Result<()> {
    let mut rows = vec![
        ["parameter", "range", "default", "meaning"]
            .map(String::from)
            .to_vec(),
    ];
    for (parameter, default) in Crew::hunter().values().iter() {
        rows.push(vec![
            parameter.name.clone(),
            parameter.kind.to_string(),
            default.to_string(),
            parameter.meaning.clone(),
        ]);
    }
    output::print(format_args!(
        "random: takes a random legal action every turn, and has no parameters\n\
         hunter: estimates where the enemies are, aims at where they will be, and dodges torpedoes\n\n{}",
        isnork_commands::table("<", &rows)
    ))
}
