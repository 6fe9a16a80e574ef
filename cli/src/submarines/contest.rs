//! `tournament`, `tune` and `crews`.

use anyhow::Context;
use isnork_parameters::Space;
use isnork_submarines::{Contest, Crew};
use isnork_tournament::Objective;
use serde::{Deserialize, Serialize};

use super::options::Variations;
use crate::{output, runs};

/// The name by which a cluster's worker knows the game.
pub const GAME: &str = "submarines";
const DEFAULT_SEEDS: u64 = 500;
const DEFAULT_BUDGET: u64 = 6_000;

/// Rank crews by the share of seeded matches that they win
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork submarines tournament --opponent random --seeds 2000
  isnork submarines tournament --entry plain=hunter --entry tuned=hunter@best.toml --loss 0,0.1")]
#[group(skip)]
pub struct TournamentArgs {
    #[command(flatten)]
    scenarios: Scenarios,
    #[command(flatten)]
    run: runs::TournamentArgs,
}

/// Fit the hunter's parameters to its opponents, and test the result on fresh seeds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork submarines tune --out tuned
  isnork submarines tune --opponent hunter --submarines 3 --loss 0.1 --budget 20000")]
#[group(skip)]
pub struct TuneArgs {
    #[command(flatten)]
    scenarios: Scenarios,
    #[command(flatten)]
    run: runs::TuneArgs,
}

#[derive(clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Scenarios (every combination is played)", about = None, long_about = None)]
struct Scenarios {
    /// The crew of all the other submarines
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
    /// The chance that a station misses a frame
    #[arg(long, value_name = "P,P", value_delimiter = ',', default_value = "0")]
    loss: Vec<f64>,
    #[command(flatten)]
    variations: Variations,
}

impl Scenarios {
    fn contest(&self) -> anyhow::Result<Contest> {
        let mut contest = Contest::new();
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
        Ok(contest)
    }

    fn game<'a>(&self, contest: &'a Contest) -> anyhow::Result<runs::Game<'a>> {
        Ok(runs::Game {
            name: GAME,
            objective: contest,
            recipe: serde_json::to_string(self)?,
        })
    }
}

/// Rebuilds a run's objective on a cluster's worker.
pub fn from_recipe(recipe: &str) -> anyhow::Result<Box<dyn Objective>> {
    Ok(Box::new(
        serde_json::from_str::<Scenarios>(recipe)?.contest()?,
    ))
}

fn space_of(name: &str) -> Result<Space, isnork_submarines::Error> {
    Ok(name.parse::<Crew>()?.values().space().clone())
}

pub fn tournament(args: &TournamentArgs) -> anyhow::Result<()> {
    let contest = args.scenarios.contest()?;
    let entries = args.run.entries(&["hunter", "random"], space_of)?;
    Ok(runs::tournament(
        &args.run,
        &args.scenarios.game(&contest)?,
        entries,
        DEFAULT_SEEDS,
    )?)
}

pub fn tune(args: &TuneArgs) -> anyhow::Result<()> {
    let contest = args.scenarios.contest()?;
    let start = args.run.start("hunter", space_of)?;
    Ok(runs::tune(
        &args.run,
        &args.scenarios.game(&contest)?,
        start,
        DEFAULT_BUDGET,
    )?)
}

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
         hunter: tracks where enemies may be, leads its shots and dodges\n\n{}",
        output::table(&rows, |_| false)
    ))
}
