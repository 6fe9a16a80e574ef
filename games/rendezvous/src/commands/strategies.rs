//! `isnork rendezvous strategies`.

use crate::Strategy;
use serde_json::{Value, json};

use isnork_commands::terminal::output;

/// List the strategies, or the parameters of those named
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork rendezvous strategies
  isnork rendezvous strategies combined pinkeye")]
pub struct Args {
    /// Show these strategies' parameters, bounds and defaults
    names: Vec<Strategy>,
    /// Print JSON, with the parameters
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let strategies = if args.names.is_empty() {
        Strategy::builtins()
    } else {
        args.names.clone()
    };
    if args.json {
        let describe = |strategy: &Strategy| {
            json!({
                "name": strategy.name(),
                "summary": strategy.summary(),
                "parameters": strategy.values().space(),
            })
        };
        output::print(strategies.iter().map(describe).collect::<Value>())
    } else if args.names.is_empty() {
        let mut rows = vec![
            ["strategy", "parameters", "idea"]
                .map(String::from)
                .to_vec(),
        ];
        rows.extend(strategies.iter().map(|strategy| {
            let count = strategy.values().space().len().to_string();
            vec![
                strategy.name().to_owned(),
                count,
                strategy.summary().to_owned(),
            ]
        }));
        output::print(isnork_commands::table("<><", &rows))
    } else {
        output::print(
            strategies
                .iter()
                .map(details)
                .collect::<Vec<_>>()
                .join("\n\n"),
        )
    }
}

fn details(strategy: &Strategy) -> String {
    let heading = format!("{}: {}", strategy.name(), strategy.summary());
    let parameters = strategy.values().space().parameters();
    if parameters.is_empty() {
        return format!("{heading}\nIt has no parameters.");
    }
    let mut rows = vec![
        ["parameter", "default", "unit", "takes", "meaning"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(parameters.iter().map(|parameter| {
        vec![
            parameter.name.clone(),
            parameter.default.to_string(),
            parameter.unit.clone(),
            parameter.kind.to_string(),
            parameter.meaning.clone(),
        ]
    }));
    format!("{heading}\n{}", isnork_commands::table("<><", &rows))
}
