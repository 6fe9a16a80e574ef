//! The command `isnork rendezvous play`, which plays one game and can write its replay.

use std::path::PathBuf;

use isnork_commands::terminal::output;
use serde_json::json;

use super::options::{self, Rules};
use crate::{Lineup, Outcome, RULES_VERSION, Replay, Setting, Strategy};

/// Play one game and print how many rounds it took
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  isnork rendezvous play --width 50 --height 50 -n 9 --strategy pinkeye --seed 3 --json
  isnork rendezvous play --density 60% --with combined,random --replay game.html --open"
)]
pub struct Args {
    /// The board's width, in cells
    #[arg(long, value_name = "W", default_value_t = 25)]
    width: u32,
    /// The board's height, in cells [default: the width]
    #[arg(long, value_name = "H")]
    height: Option<u32>,
    /// The number of Friends
    #[arg(short, default_value_t = 9)]
    n: usize,
    /// Fill this fraction of the cells with Friends, such as 25%, instead of giving -n
    #[arg(long, value_name = "SHARE", value_parser = options::share, conflicts_with = "n")]
    density: Option<f64>,
    /// The strategy to play; `isnork rendezvous strategies` lists them
    #[arg(long, default_value = "muster")]
    strategy: Strategy,
    /// Read the strategy's parameters from this file, such as a tuning run's best.toml
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set one parameter, overriding --params; can be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Play a mixed game, in which the other Friends' strategies are drawn from this list. Write
    /// each as STRATEGY[:NAME=VALUE...]
    #[arg(long, value_name = "STRATEGIES", value_delimiter = ',')]
    with: Vec<Strategy>,
    /// The fraction of the Friends that play --strategy in a mixed game [default: one Friend]
    #[arg(long, value_name = "SHARE", value_parser = options::share, requires = "with")]
    own_share: Option<f64>,
    #[command(flatten)]
    rules: Rules,
    /// The random seed. The same seed gives the same starting cells, whatever the strategy
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Write a replay: an HTML page that shows the traces and who knows which piece
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Open the replay in a browser
    #[arg(long, requires = "replay")]
    open: bool,
}

impl Args {
    fn setting(&self) -> anyhow::Result<Setting> {
        let height = self.height.unwrap_or(self.width);
        let setting = match self.density {
            Some(density) => Setting::at_density(self.width, height, density)?,
            None => Setting::new(self.width, height, self.n)?,
        };
        Ok(self.rules.apply(setting))
    }

    /// Returns the chosen strategy with `--params` and `--set` applied. Values that depend on the
    /// board or the number of Friends are resolved for `setting`.
    fn strategy(&self, setting: &Setting) -> anyhow::Result<Strategy> {
        let mut values = self.strategy.values().clone();
        isnork_commands::adjust(
            &mut values,
            self.params.as_deref(),
            &self.set,
            &setting.features(),
        )?;
        let strategy = self.strategy.clone().with_values(&values)?;
        Ok(strategy.resolved(setting))
    }

    fn lineup(&self) -> anyhow::Result<Lineup> {
        if self.with.is_empty() {
            return Ok(Lineup::single());
        }
        Ok(Lineup::mixed(self.with.clone())?.with_own_share(self.own_share.unwrap_or(0.0)))
    }

    /// Returns a label for the strategies in the game, such as `muster with combined, random`.
    fn players_label(&self) -> String {
        if self.with.is_empty() {
            return self.strategy.name().to_owned();
        }
        let others: Vec<_> = self.with.iter().map(Strategy::name).collect();
        format!("{} with {}", self.strategy.name(), others.join(", "))
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let setting = args.setting()?;
    let strategy = args.strategy(&setting)?;
    let lineup = args.lineup()?;
    if let Some(path) = &args.replay {
        isnork_commands::files::protect(path, args.params.as_deref())?;
        Replay::check(&setting)?;
    }

    let seats = lineup.seats(&strategy, &setting, args.seed);
    let seats: Vec<_> = seats.iter().map(|seat| seat.name().to_owned()).collect();
    let mut game = lineup.game(&strategy, setting, args.seed);
    let mut recording = None;
    if let Some(path) = &args.replay {
        recording = Some((path, Replay::record(&mut game, seats.clone())));
    }
    // This plays whatever rounds the recording has not played already.
    let outcome = game.finish();

    // The result is printed first, so that it is not lost if the replay fails.
    if args.json {
        let mixed_seats = if args.with.is_empty() {
            None
        } else {
            Some(seats)
        };
        output::print(json!({
            "rounds": outcome.rounds,
            "finished": outcome.finished,
            "complete": outcome.complete,
            "width": setting.width(),
            "height": setting.height(),
            "n": setting.friends(),
            "strategy": strategy.name(),
            "parameters": strategy.values(),
            "seats": mixed_seats,
            "seed": args.seed,
            "rules_version": RULES_VERSION,
        }))?;
    } else {
        let players = args.players_label();
        let ending = describe_ending(&outcome, &setting);
        output::print(format_args!(
            "{players} on {setting}, seed {}: {ending}",
            args.seed
        ))?;
    }

    if let Some((path, replay)) = recording {
        let facts = [args.players_label(), format!("seed {}", args.seed)];
        isnork_commands::files::write_file(path, replay?.page(facts))?;
        if args.open {
            output::open_page(path);
        }
    }
    Ok(())
}

/// Says in words how a game ended.
fn describe_ending(outcome: &Outcome, setting: &Setting) -> String {
    let rounds = match outcome.rounds {
        1 => "1 round".to_owned(),
        count => format!("{count} rounds"),
    };
    if outcome.finished {
        format!("everyone knows everything after {rounds}")
    } else {
        format!(
            "cut off unfinished after {rounds}; {} of {} know everything",
            outcome.complete,
            setting.friends()
        )
    }
}
