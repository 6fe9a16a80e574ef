//! The options with which `tournament`, `tune` and `scan` choose this game's scenarios. The
//! commands themselves are shared by all games, and live in `isnork-commands`.

use std::collections::HashSet;

use anyhow::ensure;
use isnork_commands::migration::Migration;
use isnork_commands::{About, Game, Options, Purpose, impl_merge, terminal};
use isnork_parameters::Values;
use isnork_tournament::{Candidate, Objective};
use serde::{Deserialize, Serialize};

use super::options::{self, Rules};
use crate::{Contest, Error, Lineup, Measure, Setting, Strategy};

/// The strategies from which the tuned strategy's teammates are drawn in mixed games (games with
/// several strategies), unless `--with` names others.
const TUNING_POOL: [&str; 2] = ["combined", "pinkeye"];

/// The limit on the number of game settings in one run. Each combination of a board size with a
/// number of Friends or a density is one setting.
const MOST_SETTINGS: usize = 10_000;

impl terminal::Scenarios for Rendezvous {
    const ABOUT: About = About {
        name: "rendezvous",
        entries: &["muster", "combined", "pinkeye", "random"],
        seeds: 20,
        tuned: "combined",
        budget: 10_000,
        switches: &[],
        is_program: |_| false,
        takes_parameter_files: true,
    };

    const EXAMPLES: [&str; 2] = [
        "isnork rendezvous tournament
         isnork rendezvous tournament --strategy combined,pinkeye,greedy --width 20,40 -n 3,9 --seeds 200
         isnork rendezvous tournament --lineup mixed --with-random --density 5%,50%",
        "isnork rendezvous tune --strategy pinkeye --out pinkeye-run
         isnork rendezvous tune --strategy combined --board 50x50 -n 9 --lineup mixed --budget 20000",
    ];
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

    fn migration(&mut self) -> Option<&mut dyn Migration> {
        Some(self)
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
        let settings = self.settings(purpose)?;
        let lineups = self.lineups(default_pool(candidates, purpose)?)?;
        let measure = match self.measure {
            Some(MeasureOption::Rounds) => Measure::Rounds,
            Some(MeasureOption::Log) | None => Measure::LogRounds,
        };

        let contest = Contest::new(settings)
            .with_lineups(lineups)
            .with_measure(measure)
            .with_program(isnork_commands::program());
        Ok(Box::new(contest))
    }
}

/// Returns the strategies from which the tested strategy's teammates are drawn when `--with` is not
/// given: the candidates themselves in a comparison, or `TUNING_POOL` in tuning.
fn default_pool(candidates: &[Candidate], purpose: Purpose) -> Result<Vec<Strategy>, Error> {
    match purpose {
        Purpose::Compare => candidates
            .iter()
            .map(|entry| Strategy::builtin(&entry.strategy)?.with_values(&entry.values))
            .collect(),
        Purpose::Tune => TUNING_POOL.into_iter().map(Strategy::builtin).collect(),
    }
}

/// The values of `--measure`.
#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize)]
pub(super) enum MeasureOption {
    /// The number of rounds. Rare cut-off games dominate the mean, so the confidence interval is
    /// too narrow until some have been played
    Rounds,
    /// The natural logarithm of the number of rounds. A gain of 0.1 means about 10% fewer rounds,
    /// in any setting
    Log,
}

/// The values of `--lineup`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
enum LineupOption {
    /// One strategy plays every Friend
    Single,
    /// The tested strategy plays one Friend, or --own-share of them. The other Friends' strategies
    /// are drawn at random
    Mixed,
}

/// The scenario options of `tournament`, `tune` and `scan`. Every board is played with every
/// number of Friends and every density, under every line-up.
#[derive(clap::Args, Serialize, Deserialize)]
#[group(id = "rendezvous_scenarios")]
#[command(next_help_heading = "Scenarios (comma lists)", about = None, long_about = None)]
pub struct Rendezvous {
    /// Board sizes [default: 10x10,25x25,50x50,60x20]
    #[arg(long, value_name = "WxH", value_delimiter = ',', value_parser = options::board)]
    board: Vec<(u32, u32)>,
    /// Board widths. Each is combined with every --height; without --height, the boards are square
    #[arg(long, value_name = "W", value_delimiter = ',')]
    width: Vec<u32>,
    /// Board heights. Each is combined with every --width; without --width, the boards are square
    #[arg(long, value_name = "H", value_delimiter = ',')]
    height: Vec<u32>,
    /// Numbers of Friends [default, with no --density: 2,9]
    #[arg(short, value_delimiter = ',')]
    n: Vec<usize>,
    /// Fractions of the cells that start with a Friend [default, with no -n: 5%,25%,60%,100%]
    #[arg(long, value_name = "SHARE", value_delimiter = ',', value_parser = options::share)]
    density: Vec<f64>,
    /// The kinds of game to play [default: single, or mixed if --with, --with-random or
    /// --own-share is given]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    lineup: Vec<LineupOption>,
    /// In mixed games, draw the other Friends' strategies from this list. Write each as
    /// STRATEGY[:NAME=VALUE...] [default: a tournament's entries; for tune, combined,pinkeye]
    #[arg(long, value_name = "STRATEGIES", value_delimiter = ',')]
    with: Vec<String>,
    /// Add `random` to the strategies that are drawn in mixed games
    #[arg(long)]
    with_random: bool,
    /// The fraction of the Friends that play the tested strategy in a mixed game [default: one
    /// Friend]
    #[arg(long, value_name = "SHARE", value_parser = options::share)]
    own_share: Option<f64>,
    /// The figure that is averaged over games [default: log]
    #[arg(long)]
    pub(super) measure: Option<MeasureOption>,
    #[command(flatten)]
    rules: Rules,
}

impl_merge!(Rendezvous {
    values: [
        board,
        width,
        height,
        n,
        density,
        lineup,
        with,
        with_random,
        own_share,
        measure
    ],
    groups: [rules],
});

impl Rendezvous {
    /// Returns the width and height of each board that `--board`, `--width` and `--height` ask for.
    /// If none of these options is given, returns the default boards, `Setting::GRID_BOARDS`.
    fn boards(&self) -> Vec<(u32, u32)> {
        let mut boards = self.board.clone();
        if self.width.is_empty() || self.height.is_empty() {
            for &side in self.width.iter().chain(&self.height) {
                boards.push((side, side));
            }
        } else {
            let with_each_height = |&width| self.height.iter().map(move |&height| (width, height));
            let combinations = self.width.iter().flat_map(with_each_height);
            // Two long lists could exhaust memory. One board over the limit is enough to make
            // `settings` report the error.
            boards.extend(combinations.take(MOST_SETTINGS + 1));
        }

        if boards.is_empty() {
            Setting::GRID_BOARDS.to_vec()
        } else {
            boards
        }
    }

    /// Returns a setting on a board of this size for each value of `-n` and of `--density`, or for
    /// their defaults if neither option is given. The optional rules are not applied yet.
    fn settings_on_board(&self, width: u32, height: u32) -> Result<Vec<Setting>, Error> {
        let cells = Setting::new(width, height, 1)?.cells();
        let grid_counts = Setting::GRID_FRIENDS.map(|friends| friends.min(cells));
        let (counts, densities) = if self.n.is_empty() && self.density.is_empty() {
            (grid_counts.as_slice(), Setting::GRID_DENSITIES.as_slice())
        } else {
            (self.n.as_slice(), self.density.as_slice())
        };

        let mut settings = Vec::new();
        for &friends in counts {
            settings.push(Setting::new(width, height, friends)?);
        }
        for &density in densities {
            settings.push(Setting::at_density(width, height, density)?);
        }
        Ok(settings)
    }

    /// Returns all the settings to play, with the optional rules applied and without duplicates.
    fn settings(&self, purpose: Purpose) -> anyhow::Result<Vec<Setting>> {
        let mut settings = Vec::new();
        for (width, height) in self.boards() {
            for setting in self.settings_on_board(width, height)? {
                let setting = match purpose {
                    Purpose::Compare => setting,
                    Purpose::Tune => options::with_tuning_cutoff(setting),
                };
                settings.push(self.rules.apply(setting));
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

    /// Returns whether `--with`, `--with-random` or `--own-share` was given. These options apply
    /// only to mixed games, in which the Friends play different strategies.
    fn has_mixed_options(&self) -> bool {
        !self.with.is_empty() || self.with_random || self.own_share.is_some()
    }

    /// Returns whether the options ask for mixed games, in which the Friends play different
    /// strategies. Games with a single strategy may be played as well.
    fn is_mixed(&self) -> bool {
        if self.lineup.is_empty() {
            self.has_mixed_options()
        } else {
            self.lineup.contains(&LineupOption::Mixed)
        }
    }

    /// Returns the line-ups to play: one strategy for all Friends, mixed strategies, or both. A
    /// mixed line-up draws the teammates' strategies from `--with`, or else from `default_pool`.
    fn lineups(&self, default_pool: Vec<Strategy>) -> anyhow::Result<Vec<Lineup>> {
        let mixed = self.is_mixed();
        ensure!(
            mixed || !self.has_mixed_options(),
            "--with, --with-random and --own-share apply to mixed games; add mixed to --lineup"
        );

        let mut pool = if self.with.is_empty() {
            default_pool
        } else {
            self.with
                .iter()
                .map(|text| text.parse())
                .collect::<Result<_, _>>()?
        };
        if self.with_random && !pool.iter().any(|strategy| strategy.name() == "random") {
            pool.push(Strategy::builtin("random")?);
        }

        let mut lineups = Vec::new();
        if !mixed || self.lineup.contains(&LineupOption::Single) {
            lineups.push(Lineup::single());
        }
        if mixed {
            lineups.push(Lineup::mixed(pool)?.with_own_share(self.own_share.unwrap_or(0.0)));
        }
        Ok(lineups)
    }
}
