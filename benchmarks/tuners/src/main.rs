//! The tuner's benchmark. It plays all dives in this process. `docs/tuner-benchmark.md` has the
//! method and the results.

// The example's strategy imports the prelude under the name that users know.
extern crate isnork_lab as isnork;

#[path = "../../../examples/talk/src/callers.rs"]
mod callers;
mod functions;
mod measure;
mod problems;
mod serve;

use anyhow::Result;
use clap::Parser;

use crate::measure::Selection;
use crate::problems::{Problem, Start};

/// Measures how much of a known gain the tuner finds
#[derive(Parser)]
enum Command {
    /// Tune the problems, and print a row of CSV for each run
    Run(Selection),
    /// Tune the problems, and print how often the bands of the curves hold
    Bands(Selection),
    /// Measure the true results of a problem's two starts, or of other values
    Levels {
        /// The problem's name
        problem: String,
        /// Values to measure in place of the starts, each as "NAME=VALUE NAME=VALUE"
        values: Vec<String>,
        /// The number of dives for each result
        #[arg(long, default_value_t = 40_000)]
        dives: u64,
    },
    /// Play a problem's dives for peers.py
    Serve {
        /// The problem's name
        problem: String,
        /// The values to start from
        start: Start,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Run(selection) => selection.print_gains(),
        Command::Bands(selection) => selection.print_bands(),
        Command::Levels {
            problem,
            values,
            dives,
        } => print_levels(Problem::find(&problem)?, &values, dives),
        Command::Serve { problem, start } => serve::serve(Problem::find(&problem)?, start),
    }
}

/// Prints the result of each list of assignments, or of the problem's two starts if there are none.
fn print_levels(problem: &Problem, lists: &[String], dives: u64) -> Result<()> {
    // Runs are numbered from 1, so no run is scored on these seeds.
    const UNUSED_RUN: u64 = 0;

    if lists.is_empty() {
        for start in [Start::Guessed, Start::Tuned] {
            let game = problem.game(start)?;
            let level = game.score(&game.start.values, UNUSED_RUN, dives);
            println!("{level:.4} {start:?}");
        }
    }
    let game = problem.game(Start::Guessed)?;
    for list in lists {
        let mut values = game.start.values.space().defaults();
        for assignment in list.split_whitespace() {
            values.assign(assignment)?;
        }
        println!("{:.4} {list}", game.score(&values, UNUSED_RUN, dives));
    }
    Ok(())
}
