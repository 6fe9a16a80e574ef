//! `isnork rendezvous tournament` and `isnork rendezvous tune`.

use std::collections::HashSet;

use anyhow::ensure;
use isnork_parameters::Space;
use isnork_rendezvous::{Contest, Error, Lineup, Measure, Setting, Strategy};
use isnork_tournament::Objective;
use serde::{Deserialize, Serialize};

use super::options::{self, Rules};
use crate::runs;

const ENTRIES: [&str; 4] = ["muster", "combined", "pinkeye", "random"];
const SEEDS: u64 = 20;
const TUNED: &str = "combined";
const BUDGET: u64 = 10_000;
/// The company in which a strategy is tuned for mixed games.
const COMPANY: [&str; 2] = ["combined", "pinkeye"];
const MOST_SETTINGS: usize = 10_000;

/// Gives a setting the command's own defaults, before the user's rules apply.
type Prepare = fn(Setting) -> Setting;

/// Rank strategies by the length of their games
#[derive(clap::Args)]
#[group(id = "rendezvous_tournament")]
#[command(after_help = "Examples:
  isnork rendezvous tournament
  isnork rendezvous tournament --strategy combined,pinkeye,greedy --width 20,40 -n 3,9 --seeds 200
  isnork rendezvous tournament --lineup mixed --with-random --density 5%,50% --measure log")]
pub struct TournamentArgs {
    #[command(flatten)]
    scenarios: Scenarios,
    /// What is averaged
    #[arg(long, default_value = "rounds")]
    measure: Average,
    #[command(flatten)]
    run: runs::TournamentArgs,
}

/// Search for the parameters that shorten a strategy's games, and test them on untouched seeds
#[derive(clap::Args)]
#[group(id = "rendezvous_tune")]
#[command(after_help = "Examples:
  isnork rendezvous tune --strategy pinkeye --out pinkeye-run
  isnork rendezvous tune --strategy combined --board 50x50 -n 9 --lineup mixed --budget 20000")]
pub struct TuneArgs {
    #[command(flatten)]
    scenarios: Scenarios,
    /// What is averaged
    #[arg(long, default_value = "log")]
    measure: Average,
    #[command(flatten)]
    run: runs::TuneArgs,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize)]
enum Average {
    /// Rounds; the longest games count most
    Rounds,
    /// The natural logarithm of the rounds; a gain of 0.1 is about 10% fewer in any setting
    Log,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Seating {
    /// One strategy plays every Friend
    Single,
    /// It holds one seat or --own-share, and the rest are drawn uniformly
    Mixed,
}

/// Each board with each crowd under each line-up.
#[derive(clap::Args)]
#[group(id = "rendezvous_scenarios")]
#[command(next_help_heading = "Scenarios (comma lists)")]
struct Scenarios {
    /// Boards [default: 10x10,25x25,50x50,60x20]
    #[arg(long, value_name = "WxH", value_delimiter = ',', value_parser = options::board)]
    board: Vec<(u32, u32)>,
    /// Widths, each played with every --height, or else as a square
    #[arg(long, value_name = "W", value_delimiter = ',')]
    width: Vec<u32>,
    /// Heights
    #[arg(long, value_name = "H", value_delimiter = ',')]
    height: Vec<u32>,
    /// Numbers of Friends [default, with no --density: 2,9]
    #[arg(short, value_delimiter = ',')]
    n: Vec<usize>,
    /// Shares of the cells that hold a Friend [default, with no -n: 5%,25%,60%,100%]
    #[arg(long, value_name = "SHARE", value_delimiter = ',', value_parser = options::share)]
    density: Vec<f64>,
    /// Line-ups [default: single, or mixed if an option below asks for company]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    lineup: Vec<Seating>,
    /// Draw mixed line-ups from these, each STRATEGY[:NAME=VALUE...] [default: a tournament's
    /// entries; for tune, combined,pinkeye]
    #[arg(long, value_name = "STRATEGIES", value_delimiter = ',')]
    with: Vec<Strategy>,
    /// Draw the random player too
    #[arg(long)]
    with_random: bool,
    /// The share of a mixed game's seats that the tested strategy holds [default: one seat]
    #[arg(long, value_name = "SHARE", value_parser = options::share)]
    own_share: Option<f64>,
    #[command(flatten)]
    rules: Rules,
}

impl Scenarios {
    fn boards(&self) -> Vec<(u32, u32)> {
        let mut boards = self.board.clone();
        if self.width.is_empty() || self.height.is_empty() {
            boards.extend(
                self.width
                    .iter()
                    .chain(&self.height)
                    .map(|&side| (side, side)),
            );
        } else {
            let heights = |&width| self.height.iter().map(move |&height| (width, height));
            boards.extend(self.width.iter().flat_map(heights).take(MOST_SETTINGS + 1));
        }
        if boards.is_empty() {
            Setting::GRID_BOARDS.to_vec()
        } else {
            boards
        }
    }

    fn settings(&self, prepare: Prepare) -> anyhow::Result<Vec<Setting>> {
        let mut settings = Vec::new();
        for (width, height) in self.boards() {
            let cells = Setting::new(width, height, 1)?.cells();
            let (counts, densities) = if self.n.is_empty() && self.density.is_empty() {
                (
                    &Setting::GRID_FRIENDS.map(|n| n.min(cells))[..],
                    &Setting::GRID_DENSITIES[..],
                )
            } else {
                (&self.n[..], &self.density[..])
            };
            let counted = counts.iter().map(|&n| Setting::new(width, height, n));
            let filled = densities
                .iter()
                .map(|&share| Setting::at_density(width, height, share));
            for setting in counted.chain(filled) {
                settings.push(self.rules.apply(prepare(setting?)));
            }
            ensure!(
                settings.len() <= MOST_SETTINGS,
                "these lists make more than {MOST_SETTINGS} settings; shorten them"
            );
        }
        let mut seen = HashSet::new();
        settings.retain(|setting| seen.insert(setting.to_string()));
        Ok(settings)
    }

    fn recipe(
        &self,
        company: Vec<Strategy>,
        measure: Average,
        prepare: Prepare,
    ) -> anyhow::Result<Recipe> {
        let wants_company = !self.with.is_empty() || self.with_random || self.own_share.is_some();
        let mixed =
            self.lineup.contains(&Seating::Mixed) || (self.lineup.is_empty() && wants_company);
        ensure!(
            mixed || !wants_company,
            "--with, --with-random and --own-share apply to mixed games; add mixed to --lineup"
        );
        let pool = if self.with.is_empty() {
            &company
        } else {
            &self.with
        };
        let mut pool: Vec<_> = pool.iter().map(Strategy::to_string).collect();
        if self.with_random && !pool.iter().any(|name| name == "random") {
            pool.push("random".to_owned());
        }
        Ok(Recipe {
            settings: self.settings(prepare)?,
            single: !mixed || self.lineup.contains(&Seating::Single),
            pool: mixed.then_some(pool),
            own_share: self.own_share.unwrap_or(0.0),
            measure,
        })
    }
}

/// All that a cluster's worker needs to rebuild the contest.
#[derive(Serialize, Deserialize)]
struct Recipe {
    settings: Vec<Setting>,
    single: bool,
    pool: Option<Vec<String>>,
    own_share: f64,
    measure: Average,
}

impl Recipe {
    fn contest(&self) -> Result<Contest, Error> {
        let mut lineups = Vec::from_iter(self.single.then(Lineup::single));
        if let Some(pool) = &self.pool {
            let pool: Vec<Strategy> = pool
                .iter()
                .map(|text| text.parse())
                .collect::<Result<_, _>>()?;
            lineups.push(Lineup::mixed(pool)?.with_own_share(self.own_share));
        }
        let measure = match self.measure {
            Average::Rounds => Measure::Rounds,
            Average::Log => Measure::LogRounds,
        };
        Ok(Contest::new(self.settings.clone())
            .with_lineups(lineups)
            .with_measure(measure))
    }

    fn run(
        &self,
        driver: impl FnOnce(&runs::Game) -> Result<(), runs::Error>,
    ) -> anyhow::Result<()> {
        Ok(driver(&runs::Game {
            name: super::GAME,
            objective: &self.contest()?,
            recipe: serde_json::to_string(self)?,
        })?)
    }
}

/// The objective of a run, for a cluster's worker.
pub fn from_recipe(recipe: &str) -> anyhow::Result<Box<dyn Objective>> {
    Ok(Box::new(serde_json::from_str::<Recipe>(recipe)?.contest()?))
}

fn space_of(name: &str) -> Result<Space, Error> {
    Ok(Strategy::builtin(name)?.values().space().clone())
}

pub fn tournament(args: &TournamentArgs) -> anyhow::Result<()> {
    let entries = args.run.entries(&ENTRIES, space_of)?;
    let company = (entries.iter())
        .map(|entry| Strategy::builtin(&entry.strategy)?.with_values(&entry.values))
        .collect::<Result<_, _>>()?;
    let recipe = args
        .scenarios
        .recipe(company, args.measure, std::convert::identity)?;
    recipe.run(|game| runs::tournament(&args.run, game, entries, SEEDS))
}

pub fn tune(args: &TuneArgs) -> anyhow::Result<()> {
    let start = args.run.start(TUNED, space_of)?;
    let company = COMPANY
        .into_iter()
        .map(Strategy::builtin)
        .collect::<Result<_, _>>()?;
    let recipe = args
        .scenarios
        .recipe(company, args.measure, options::with_tuning_cutoff)?;
    recipe.run(|game| runs::tune(&args.run, game, start, BUDGET))
}
