//! Strategies by name, and `isnork strategies`.

use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use isnork_commands::terminal::output;
use isnork_commands::{BOLD, Monitor};
use isnork_lab::Registry;
use isnork_snorkeler::{Rules, Space, Strategy};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::players::{self, PlayerArgs};

/// List the strategies, with their parameters, bounds and defaults
#[derive(clap::Args, Serialize, Deserialize)]
#[command(after_help = "Examples:
  isnork strategies
  isnork strategies pod --rules classic")]
pub struct StrategiesRequest {
    /// Show only these; "exec:COMMAND" asks a player for its parameters
    names: Vec<String>,
    /// The rule set whose defaults are shown
    #[arg(long, default_value_t = Rules::default().to_string(), value_parser = rules_parser(), ignore_case = true)]
    rules: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: PlayerArgs,
}

/// A strategy, as it declares itself.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// Its parameters.
    pub parameters: Space,
}

/// The strategies that the request names, or else all.
pub fn strategies(
    request: &StrategiesRequest,
    registry: &Registry,
    monitor: &Monitor,
) -> anyhow::Result<Vec<Listing>> {
    let named = request
        .names
        .iter()
        .map(|it| find(it, registry, &request.players, monitor));
    let (mut shown, rules) = (
        named.collect::<Result<Vec<_>, _>>()?,
        request.rules.parse()?,
    );
    if shown.is_empty() {
        shown.extend(registry.iter().cloned());
    }
    let listing = |it: &Arc<dyn Strategy>| Listing {
        name: it.name().into(),
        description: it.description().into(),
        parameters: it.parameters(rules),
    };
    Ok(shown.iter().map(listing).collect())
}

pub(crate) fn print(request: &StrategiesRequest, listed: &[Listing]) -> anyhow::Result<()> {
    match request.json {
        true => output::print(json!({"rules": request.rules, "strategies": listed})),
        false => output::print(Vec::from_iter(listed.iter().map(describe)).join("\n\n")),
    }
}

fn describe(strategy: &Listing) -> String {
    let heading = format!("{BOLD}{}{BOLD:#}: {}", strategy.name, strategy.description);
    let space = &strategy.parameters;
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
        isnork_commands::table("<><", &rows).replace('\n', "\n  ")
    )
}

/// A registered strategy, or a player in another process.
pub fn find(
    name: &str,
    registry: &Registry,
    players: &PlayerArgs,
    monitor: &Monitor,
) -> anyhow::Result<Arc<dyn Strategy>> {
    if players::is_exec(name) {
        players::strategy(name, players, monitor)
    } else {
        Ok(registry.clone().load(name)?.clone())
    }
}

/// Parses `--rules`, so that help, completions and suggestions know its values.
pub fn rules_parser() -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(Rules::ALL.iter().map(|rules| rules.name()))
        .try_map(|name| name.parse::<Rules>().map(|it| it.to_string()))
}
