//! `isnork tournament` and `isnork tune`: iSnork's half. The rest is in `runs`.

use std::collections::BTreeMap;
use std::sync::Arc;

use isnork_lab::Lab;
use isnork_snorkeler::{Rules, Space, Strategy};

use crate::players::PlayerArgs;
use crate::recipe::Recipe;
use crate::scenarios::{ScenarioArgs, rule_sets};
use crate::{defaults, output, runs, strategy};

/// The name by which a cluster's worker knows this game.
pub const GAME: &str = "isnork";

/// Rank strategies on the same seeds, with paired intervals
#[derive(clap::Args)]
#[group(id = "isnork-tournament")]
#[command(after_help = format!("Without options, {} play {} seeds.

Examples:
  isnork tournament --suite builtin --strategy pod,sweep,random
  isnork tournament --board reef,whale -n 2,7,20 --rules standard,classic --seeds 200
  isnork tournament --entry shipped=pod --entry tuned=pod@best.toml --out comparison",
    defaults::ENTRIES.join(" and "), defaults::SEEDS))]
pub struct TournamentArgs {
    #[command(flatten)]
    scenarios: ScenarioArgs,
    #[command(flatten)]
    run: runs::TournamentArgs,
    #[command(flatten)]
    players: PlayerArgs,
}

/// Search for a strategy's best parameters, and test them on untouched seeds
#[derive(clap::Args)]
#[group(id = "isnork-tune")]
#[command(after_help = format!("Without options, {} is tuned with a budget of {} dives.

Examples:
  isnork tune
  isnork tune --board my-reef.csv -d 40 -n 12 --rules classic --out my-reef
  isnork tune --suite builtin --strategy sweep --budget 100000
  isnork tune --out my-reef --resume",
    defaults::STRATEGY, defaults::BUDGET))]
pub struct TuneArgs {
    #[command(flatten)]
    scenarios: ScenarioArgs,
    #[command(flatten)]
    run: runs::TuneArgs,
    #[command(flatten)]
    players: PlayerArgs,
}

pub fn tournament(args: &TournamentArgs) -> anyhow::Result<()> {
    let suite = args.scenarios.suite()?;
    let rule_sets = rule_sets(&suite);
    let mut recipe = Recipe::new(&suite, args.scenarios.mute, &args.players);
    let mut lab = Lab::new(suite).muted(args.scenarios.mute);
    let mut roster = Roster::new(|name| strategy::find_entrant(name, &args.players));
    let mut entries_under = |rules| {
        args.run
            .entries(defaults::ENTRIES, |name| roster.space(name, rules))
    };
    let entries = entries_under(rule_sets[0])?;
    // What the options leave unset takes each rule set's own default.
    for &rules in &rule_sets[1..] {
        for entry in entries_under(rules)? {
            recipe.add_values_under(rules, &entry);
            lab = lab.with_values_under(rules, &entry.label, entry.values);
        }
    }
    let lab = roster.enter(lab, &mut recipe);
    let game = runs::Game {
        name: GAME,
        objective: &lab,
        recipe: recipe.to_text(),
    };
    Ok(runs::tournament(
        &args.run,
        &game,
        entries,
        defaults::SEEDS,
    )?)
}

pub fn tune(args: &TuneArgs) -> anyhow::Result<()> {
    let suite = args.scenarios.suite()?;
    let rule_sets = rule_sets(&suite);
    let mut recipe = Recipe::new(&suite, args.scenarios.mute, &args.players);
    let lab = Lab::new(suite).muted(args.scenarios.mute);
    lab.check_tunable()?;
    let mut roster = Roster::new(|name| strategy::find(name, &args.players));
    let start = args
        .run
        .start(defaults::STRATEGY, |name| roster.space(name, rule_sets[0]))?;
    if let [first, _, ..] = rule_sets[..] {
        output::warn(format_args!(
            "one set of parameters is tuned for all the rule sets, from the defaults for {first}"
        ));
    }
    let lab = roster.enter(lab, &mut recipe);
    let game = runs::Game {
        name: GAME,
        objective: &lab,
        recipe: recipe.to_text(),
    };
    Ok(runs::tune(&args.run, &game, start, defaults::BUDGET)?)
}

/// The strategies that the options name. Each is found once, since finding one may start it.
struct Roster<F> {
    find: F,
    found: BTreeMap<String, Arc<dyn Strategy>>,
}

impl<F: Fn(&str) -> anyhow::Result<Arc<dyn Strategy>>> Roster<F> {
    fn new(find: F) -> Self {
        Self {
            find,
            found: BTreeMap::new(),
        }
    }

    fn space(&mut self, name: &str, rules: Rules) -> anyhow::Result<Space> {
        if !self.found.contains_key(name) {
            self.found.insert(name.to_owned(), (self.find)(name)?);
        }
        Ok(self.found[name].parameters(rules))
    }

    fn enter(self, lab: Lab, recipe: &mut Recipe) -> Lab {
        self.found.keys().for_each(|name| recipe.add_strategy(name));
        self.found
            .into_values()
            .fold(lab, Lab::with_shared_strategy)
    }
}
