//! Strategies by name, and `isnork strategies`.

use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use isnork_commands::output::{self, BOLD};
use isnork_lab::Registry;
use isnork_snorkeler::{Rules, Strategy};
use serde_json::json;

use crate::players::{self, PlayerArgs};

/// List the strategies, with their parameters, bounds and defaults
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork strategies
  isnork strategies pod --rules classic")]
pub struct Args {
    /// Show only these; "exec:COMMAND" asks a player for its parameters
    names: Vec<String>,
    /// The rule set whose defaults are shown
    #[arg(long, default_value_t, value_parser = rules_parser(), ignore_case = true)]
    rules: Rules,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: PlayerArgs,
}

pub fn run(args: &Args, registry: &Registry) -> anyhow::Result<()> {
    let mut shown = args
        .names
        .iter()
        .map(|name| find(name, registry, &args.players))
        .collect::<Result<Vec<_>, _>>()?;
    if shown.is_empty() {
        shown = registry.iter().cloned().collect();
    }
    if args.json {
        let entry = |it: &Arc<dyn Strategy>| json!({"name": it.name(), "description": it.description(), "parameters": it.parameters(args.rules)});
        let entries: Vec<_> = shown.iter().map(entry).collect();
        return output::print(json!({"rules": args.rules.name(), "strategies": entries}));
    }
    let sections: Vec<_> = shown
        .iter()
        .map(|strategy| describe(strategy.as_ref(), args.rules))
        .collect();
    output::print(sections.join("\n\n"))
}

fn describe(strategy: &dyn Strategy, rules: Rules) -> String {
    let heading = format!(
        "{BOLD}{}{BOLD:#}: {}",
        strategy.name(),
        strategy.description()
    );
    let space = strategy.parameters(rules);
    if space.is_empty() {
        return format!("{heading}\n  No parameters.");
    }
    let mut rows = vec![
        ["parameter", "default", "bounds", "unit", "meaning"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(space.parameters().iter().map(|it| {
        vec![
            it.name.clone(),
            it.default.to_string(),
            it.kind.to_string(),
            it.unit.clone(),
            match it.is_minor {
                true => format!("{} (tuned only if named)", it.meaning),
                false => it.meaning.clone(),
            },
        ]
    }));
    format!(
        "{heading}\n  {}",
        output::table(&rows, |column| column == 1).replace('\n', "\n  ")
    )
}

/// A registered strategy, or a player in another process.
pub fn find(
    name: &str,
    registry: &Registry,
    players: &PlayerArgs,
) -> anyhow::Result<Arc<dyn Strategy>> {
    if players::is_exec(name) {
        players::strategy(name, players)
    } else {
        Ok(registry.clone().load(name)?.clone())
    }
}

/// Parses `--rules`, so that help, completions and suggestions know its values.
pub fn rules_parser() -> impl TypedValueParser<Value = Rules> {
    PossibleValuesParser::new(Rules::ALL.iter().map(|rules| rules.name()))
        .try_map(|name| name.parse::<Rules>())
}
