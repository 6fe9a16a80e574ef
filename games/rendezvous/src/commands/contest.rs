//! The game's side of `tournament` and `tune`.

use std::collections::HashSet;

use anyhow::ensure;
use isnork_commands::{About, Game, Options, Purpose, terminal};
use isnork_parameters::Values;
use isnork_tournament::{Candidate, Objective, Run};
use serde::{Deserialize, Serialize};

use super::options::{self, Rules};
use crate::{Contest, Error, Lineup, Measure, Setting, Strategy};

/// The company in which a strategy is tuned for mixed games.
const COMPANY: [&str; 2] = ["combined", "pinkeye"];
const MOST_SETTINGS: usize = 10_000;

impl terminal::Scenarios for Rendezvous {
    const ABOUT: About = About {
        name: "rendezvous",
        entries: &["muster", "combined", "pinkeye", "random"],
        seeds: 20,
        tuned: "combined",
        budget: 10_000,
        switches: &[],
        takes_parameter_files: true,
    };

    const EXAMPLES: [&str; 2] = ["isnork rendezvous tournament
            isnork rendezvous tournament --strategy combined,pinkeye,greedy --width 20,40 -n 3,9 --seeds 200
            isnork rendezvous tournament --lineup mixed --with-random --density 5%,50%", "isnork rendezvous tune --strategy pinkeye --out pinkeye-run
            isnork rendezvous tune --strategy combined --board 50x50 -n 9 --lineup mixed --budget 20000"];
}

impl Game for Rendezvous {
    fn about(&self) -> About {
        <Self as terminal::Scenarios>::ABOUT
    }

    fn options(&mut self) -> &mut dyn Options {
        self
    }

    fn defaults(&mut self, entry: &Candidate, _: Purpose) -> anyhow::Result<Values> {
        Ok(Strategy::builtin(&entry.strategy)?.values().clone())
    }

    fn keep_defaults(&mut self, run: &Run) {
        let in_rounds = ("--measure".to_owned(), "rounds".to_owned());
        if run.description.facts.contains(&in_rounds) {
            self.measure.get_or_insert(Average::Rounds);
        }
    }

    fn check_late_entries(&self) -> anyhow::Result<()> {
        ensure!(
            !self.is_mixed() || !self.with.is_empty(),
            "these mixed games draw their company from the entries, so a change of entries changes every result; start a new run, with --with if more entries may come"
        );
        Ok(())
    }

    fn objective(
        &mut self,
        candidates: &[Candidate],
        purpose: Purpose,
    ) -> anyhow::Result<Box<dyn Objective>> {
        let entry = |it: &Candidate| Strategy::builtin(&it.strategy)?.with_values(&it.values);
        let company: Result<_, Error> = match purpose {
            Purpose::Compare => candidates.iter().map(entry).collect(),
            Purpose::Tune => COMPANY.into_iter().map(Strategy::builtin).collect(),
        };
        let contest = Contest::new(self.settings(purpose)?)
            .with_lineups(self.lineups(company?)?)
            .with_measure(match self.measure.unwrap_or(Average::Log) {
                Average::Rounds => Measure::Rounds,
                Average::Log => Measure::LogRounds,
            });
        Ok(Box::new(contest.with_program(isnork_commands::program())))
    }
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize)]
enum Average {
    /// Rounds; games that are cut off count most, and the interval misses those not yet seen
    Rounds,
    /// The natural logarithm of the rounds; a gain of 0.1 is about 10% fewer in any setting
    Log,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
enum Seating {
    /// One strategy plays every Friend
    Single,
    /// It holds one seat or --own-share, and the rest are drawn uniformly
    Mixed,
}

/// The game, with each board and crowd under each line-up.
#[derive(clap::Args, Serialize, Deserialize)]
#[group(id = "rendezvous_scenarios")]
#[command(next_help_heading = "Scenarios (comma lists)", about = None, long_about = None)]
pub struct Rendezvous {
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
    with: Vec<String>,
    /// Draw the random player too
    #[arg(long)]
    with_random: bool,
    /// The share of a mixed game's seats that the tested strategy holds [default: one seat]
    #[arg(long, value_name = "SHARE", value_parser = options::share)]
    own_share: Option<f64>,
    /// What is averaged [default: log]
    #[arg(long)]
    measure: Option<Average>,
    #[command(flatten)]
    rules: Rules,
}

impl Rendezvous {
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

    fn settings(&self, purpose: Purpose) -> anyhow::Result<Vec<Setting>> {
        let prepare = match purpose {
            Purpose::Compare => std::convert::identity,
            Purpose::Tune => options::with_tuning_cutoff,
        };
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

    fn wants_company(&self) -> bool {
        !self.with.is_empty() || self.with_random || self.own_share.is_some()
    }

    fn is_mixed(&self) -> bool {
        self.lineup.contains(&Seating::Mixed) || (self.lineup.is_empty() && self.wants_company())
    }

    fn lineups(&self, mut pool: Vec<Strategy>) -> anyhow::Result<Vec<Lineup>> {
        let mixed = self.is_mixed();
        ensure!(
            mixed || !self.wants_company(),
            "--with, --with-random and --own-share apply to mixed games; add mixed to --lineup"
        );
        if !self.with.is_empty() {
            pool = self
                .with
                .iter()
                .map(|text| text.parse())
                .collect::<Result<_, _>>()?;
        }
        if self.with_random && !pool.iter().any(|it| it.name() == "random") {
            pool.push(Strategy::builtin("random")?);
        }
        let mut lineups =
            Vec::from_iter((!mixed || self.lineup.contains(&Seating::Single)).then(Lineup::single));
        if mixed {
            lineups.push(Lineup::mixed(pool)?.with_own_share(self.own_share.unwrap_or(0.0)));
        }
        Ok(lineups)
    }
}
