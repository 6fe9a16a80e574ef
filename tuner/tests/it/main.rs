//! Tests of the tuner on noisy problems whose optimum is known. This file has the shared helpers.

mod custom_solver;
mod honesty;
mod inherited;
mod model;
mod rare_disasters;
mod real_objectives;
mod search;
mod user_reports;
mod watching;

use std::collections::HashMap;
use std::path::Path;

use isnork_runs::Existing;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tuner::{Candidate, FnObjective, Goal, Objective, Parameter, RunOptions, Space, Tuner, Values};

/// Returns noise with a mean of 0, a standard deviation of about 1 and a long lower tail. Half of
/// its variance depends on the seed alone. The other half also depends on the values, as in a
/// chaotic simulation.
fn noise(values: &Values, seed: u64) -> f64 {
    let mut hash = seed;
    for (parameter, value) in values.iter() {
        hash = (hash ^ parameter.position(value).to_bits())
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29);
    }
    // Each draw is 1 minus an exponential random variable.
    let draw = |key| 1.0 + (1.0 - ChaCha8Rng::seed_from_u64(key).random::<f64>()).ln();
    0.7 * (draw(seed) + draw(!hash))
}

/// Returns an objective to maximise, which is `truth` plus [`noise`] with the standard deviation
/// `level`.
fn noisy(level: f64, truth: impl Fn(&Values) -> f64 + Sync) -> impl Objective {
    FnObjective::new(Goal::Raise, move |values, seed| {
        truth(values) + level * noise(values, seed)
    })
}

/// Returns a space of `count` real parameters, named `x0`, `x1` and so on. Each ranges from 0 to 1,
/// and starts at 0.2.
fn reals(count: usize) -> Space {
    Space::new((0..count).map(|i| Parameter::real(format!("x{i}"), 0.0..=1.0, 0.2))).unwrap()
}

/// A quadratic with a maximum of 0, which it reaches when every parameter is 70% of the way through
/// its range.
fn bowl(values: &Values) -> f64 {
    -values
        .iter()
        .map(|(parameter, value)| (parameter.position(value) - 0.7).powi(2))
        .sum::<f64>()
}

/// Returns a tuner that starts at the defaults of `space`, and plays on one thread.
fn tuner<'a>(objective: &'a dyn Objective, space: &Space, budget: u64) -> Tuner<'a> {
    let start = Candidate::new("toy", space.defaults());
    Tuner::new(objective, start)
        .budget(budget)
        .options(RunOptions::new().threads(1))
}

/// Returns options that save a run in `folder`, and resume the run if it is already there.
fn resuming(folder: &Path) -> RunOptions<'static> {
    RunOptions::new().folder(folder).existing(Existing::Resume)
}

/// The texts of the result files that must be the same whenever a run is repeated.
#[derive(Debug, PartialEq)]
struct Files {
    best: String,
    trials: String,
    summary: String,
}

/// Reads the result files of the run in `folder`.
fn files(folder: &Path) -> Files {
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    Files {
        best: read("best.toml"),
        trials: read("trials.csv"),
        summary: read("summary.json"),
    }
}

/// Reads the rows of `trials.csv` in `folder`. Each row maps the names of the columns to its cells.
fn trials(folder: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.join("trials.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}
