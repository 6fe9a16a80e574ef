//! The command `isnork rendezvous strategies`, which describes the built-in strategies.

use isnork_commands::terminal::output;
use serde_json::{Value, json};

use crate::Strategy;

/// Aligns a table's second column, which holds numbers, to the right and the others to the left.
const ALIGNMENT: &str = "<><";

/// List the built-in strategies, or show the parameters of some of them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork rendezvous strategies
  isnork rendezvous strategies combined pinkeye")]
pub struct Args {
    /// Show these strategies' parameters, bounds and defaults
    names: Vec<Strategy>,
    /// Print the strategies and their parameters as JSON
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
        output::print(Value::Array(strategies.iter().map(to_json).collect()))
    } else if args.names.is_empty() {
        output::print(overview(&strategies))
    } else {
        let sections: Vec<_> = strategies.iter().map(details).collect();
        output::print(sections.join("\n\n"))
    }
}

fn to_json(strategy: &Strategy) -> Value {
    json!({
        "name": strategy.name(),
        "summary": strategy.summary(),
        "parameters": strategy.values().space(),
    })
}

/// Formats a table with each strategy's name, number of parameters and summary.
fn overview(strategies: &[Strategy]) -> String {
    let header = ["strategy", "parameters", "idea"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for strategy in strategies {
        rows.push(vec![
            strategy.name().to_owned(),
            strategy.values().space().len().to_string(),
            strategy.summary().to_owned(),
        ]);
    }
    isnork_commands::table(ALIGNMENT, &rows)
}

/// Formats one strategy's summary, followed by a table of its parameters.
fn details(strategy: &Strategy) -> String {
    let heading = format!("{}: {}", strategy.name(), strategy.summary());
    let parameters = strategy.values().space().parameters();
    if parameters.is_empty() {
        return format!("{heading}\nIt has no parameters.");
    }

    let header = ["parameter", "default", "unit", "takes", "meaning"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for parameter in parameters {
        rows.push(vec![
            parameter.name.clone(),
            parameter.default.to_string(),
            parameter.unit.clone(),
            parameter.kind.to_string(),
            parameter.meaning.clone(),
        ]);
    }
    format!("{heading}\n{}", isnork_commands::table(ALIGNMENT, &rows))
}
