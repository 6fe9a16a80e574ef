//! Serves dives to a tuner in another language: `evaluator SUITE STRATEGY`.
//!
//! It answers each line `SEED NAME=VALUE ...` with the strategy's mean share over one dive in
//! each of the suite's scenarios.

use std::error::Error;

use isnork_lab::prelude::*;
use isnork_lab::tournament::Objective;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, suite, strategy] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: evaluator SUITE STRATEGY".into());
    };
    let lab = Lab::new(Suite::open(suite)?);
    let scenarios = lab.describe().scenarios.len();
    for line in std::io::stdin().lines() {
        let line = line?;
        let mut words = line.split_whitespace();
        let seed = words.next().ok_or("a line starts with a seed")?.parse()?;
        let mut candidate = [lab.candidate(strategy)?];
        words.try_for_each(|assignment| candidate[0].values.assign(assignment))?;
        let mut total = 0.0;
        for scenario in 0..scenarios {
            let trial = lab.evaluate(&candidate, scenario, seed);
            total += trial.outcomes[0].value.ok_or("a dive failed")? / trial.weight;
        }
        println!("{}", total / scenarios as f64);
    }
    Ok(())
}
