//! The command `isnork rendezvous claims`, which tests the student report's claims.

use clap::builder::PossibleValuesParser;
use isnork_commands::BOLD;
use isnork_commands::terminal::output;
use serde_json::{Value, json};

use crate::claims::{self, Study};

/// Test the claims in the student report from which this game was reconstructed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork rendezvous claims
  isnork rendezvous claims shuffle-helps --seeds 1000 --json")]
pub struct Args {
    /// The claims to test [default: all]
    #[arg(value_parser = PossibleValuesParser::new(claims::all().map(|claim| claim.name)))]
    names: Vec<String>,
    /// The number of games to play for each measurement
    #[arg(long, value_name = "COUNT", default_value_t = 100, value_parser = clap::value_parser!(u64).range(2..=1_000_000))]
    seeds: u64,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut study = Study::new(args.seeds).map_err(isnork_commands::failed)?;
    let is_chosen = |name| args.names.is_empty() || args.names.iter().any(|chosen| chosen == name);

    // Text is printed claim by claim, but JSON is printed as one array at the end.
    let mut records = Vec::new();
    for claim in claims::all().filter(|claim| is_chosen(claim.name)) {
        let finding = study.test(&claim);
        if args.json {
            records.push(json!({
                "name": claim.name,
                "claim": claim.statement,
                "verdict": finding.verdict,
                "evidence": finding.evidence,
            }));
        } else {
            output::print(format_args!(
                "{BOLD}{:8}{BOLD:#}{} ({})\n{:8}{}",
                finding.verdict, claim.statement, claim.name, "", finding.evidence
            ))?;
        }
    }

    if args.json {
        output::print(Value::Array(records))?;
    }
    Ok(())
}
