//! Plays games for the other tuners of `benchmarks/tuners`.
//!
//! Usage: `evaluator STRATEGY SUITE`
//!
//! Its first line has the parameters and the number of scenarios, in JSON. It then answers each
//! line `SEED NAME=VALUE ...` with the mean result of one game in each scenario.

use std::error::Error;

use isnork_lab::prelude::{Lab, Suite};
use isnork_tournament::{Candidate, Objective};

fn main() -> Result<(), Box<dyn Error>> {
    match &std::env::args().collect::<Vec<_>>()[1..] {
        [strategy, suite] => {
            let lab = Lab::new(Suite::open(suite)?);
            serve(&lab, lab.candidate(strategy)?)
        }
        _ => Err("usage: evaluator STRATEGY SUITE".into()),
    }
}

fn serve(objective: &dyn Objective, defaults: Candidate) -> Result<(), Box<dyn Error>> {
    let scenarios = objective.describe().scenarios.len();
    let parameters = defaults.values.space();
    let introduction = serde_json::json!({ "parameters": parameters, "scenarios": scenarios });
    println!("{introduction}");

    for line in std::io::stdin().lines() {
        let line = line?;
        let mut words = line.split_whitespace();
        let seed = words.next().ok_or("a line starts with a seed")?.parse()?;
        let mut candidate = [defaults.clone()];
        words.try_for_each(|assignment| candidate[0].values.assign(assignment))?;
        let mut total = 0.0;
        for scenario in 0..scenarios {
            let trial = objective.evaluate(&candidate, scenario, seed);
            total += trial.outcomes[0].value.ok_or("a game failed")? / trial.weight;
        }
        println!("{}", total / scenarios as f64);
    }
    Ok(())
}
