//! The benchmark's problems, and how an answer to one is scored.

use std::path::Path;

use anyhow::{Context, Result};
use isnork_lab::prelude::{Lab, Suite};
use isnork_parameters::Value;
use isnork_rendezvous::{Contest, Setting, Strategy};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use tuner::{Candidate, Objective, Parameter, Values};

use crate::{callers, functions};

/// Answers are scored on seeds from here on. The tuner's own seeds have 15 digits, and the peers'
/// lie below 2³¹, so no tuner has seen these.
const FIRST_SCORING_SEED: u64 = 10_000_000_000;
/// Each run is scored on seeds of its own, so that the luck of the scoring averages out.
const SCORING_SEEDS_PER_RUN: u64 = 1_000_000;

/// Whether a problem may be looked at while the tuner is being designed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Group {
    /// The problems that guide changes to the tuner.
    Design,
    /// The problems that are run only to report a finished design.
    HeldOut,
}

/// The values that a run starts from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// Values that leave much to gain.
    Guessed,
    /// The best values known, so that the run shows what tuning them again costs.
    Tuned,
}

/// An objective, and the guessed start for it.
pub struct Game {
    pub objective: Box<dyn Objective>,
    pub start: Candidate,
}

/// One problem of the benchmark. Its best values known are in `best/NAME.toml`.
pub struct Problem {
    pub name: &'static str,
    pub group: Group,
    build: fn() -> Result<Game>,
    /// The true results of the guessed start and of the best values known, with higher being better.
    /// The `levels` command measures them.
    guessed_level: f64,
    tuned_level: f64,
}

/// All problems. The first four are those whose mean the manual calls "the core four".
pub const PROBLEMS: &[Problem] = &[
    Problem::design("sweep-standard", || diving("sweep", "standard")).levels(0.4282, 0.5805),
    Problem::design("sweep-classic", || diving("sweep", "classic")).levels(0.1069, 0.239),
    Problem::design("kraken", || diving("sweep", "kraken")).levels(0.3273, 0.6447),
    Problem::design("pod-poor-start", || poor_start(diving("pod", "small")?))
        .levels(0.7946, 0.9009),
    Problem::design("sweep-large", || diving("sweep", "large")).levels(0.4497, 0.5429),
    Problem::design("pinkeye", || disturbed(rendezvous("pinkeye")?, 0.5)).levels(-4.971, -4.6157),
    Problem::design("disasters", functions::disasters).levels(-0.2984, 0.5234),
    Problem::design("hartmann", functions::hartmann).levels(0.5061, 3.3225),
    Problem::held_out("pod-disturbed", || disturbed(diving("pod", "wide")?, 1.0))
        .levels(0.6754, 0.7246),
    Problem::held_out("callers", || poor_start(diving("callers", "talk")?)).levels(0.4368, 0.4882),
    Problem::held_out("sweep-dense", || diving("sweep", "dense")).levels(0.5835, 0.7346),
    Problem::held_out("combined", || disturbed(rendezvous("combined")?, 0.5))
        .levels(-5.0707, -4.9533),
];

impl Problem {
    const fn design(name: &'static str, build: fn() -> Result<Game>) -> Self {
        Self {
            name,
            group: Group::Design,
            build,
            guessed_level: f64::NAN,
            tuned_level: f64::NAN,
        }
    }

    const fn held_out(name: &'static str, build: fn() -> Result<Game>) -> Self {
        Self {
            group: Group::HeldOut,
            ..Self::design(name, build)
        }
    }

    const fn levels(self, guessed_level: f64, tuned_level: f64) -> Self {
        Self {
            guessed_level,
            tuned_level,
            ..self
        }
    }

    /// Returns the problem with this name.
    pub fn find(name: &str) -> Result<&'static Self> {
        let problem = PROBLEMS.iter().find(|problem| problem.name == name);
        problem.with_context(|| format!("there is no problem `{name}`"))
    }

    /// Sets up the problem's game, with the given start.
    pub fn game(&self, start: Start) -> Result<Game> {
        let mut game = (self.build)()?;
        if start == Start::Tuned {
            let file = folder().join(format!("best/{}.toml", self.name));
            game.start.values = game.start.values.space().read(file)?;
        }
        Ok(game)
    }

    /// Returns the part of the known gain that `answer` adds to the start of `game`. It is measured
    /// on `dives` fresh dives, whose seeds follow from the number of the `run`.
    pub fn figure(&self, game: &Game, start: Start, answer: &Values, run: u64, dives: u64) -> f64 {
        if *answer == game.start.values {
            return 0.0;
        }
        let start_level = match start {
            Start::Guessed => self.guessed_level,
            Start::Tuned => self.tuned_level,
        };
        (game.score(answer, run, dives) - start_level) / (self.tuned_level - self.guessed_level)
    }
}

impl Game {
    /// Returns the number of the game's scenarios.
    pub fn scenarios(&self) -> usize {
        self.objective.describe().scenarios.len()
    }

    /// Returns the share of `values` in about this many fresh dives, with higher being better.
    pub fn score(&self, values: &Values, run: u64, dives: u64) -> f64 {
        let first_seed = FIRST_SCORING_SEED + run * SCORING_SEEDS_PER_RUN;
        self.share(values, first_seed, dives.div_ceil(self.scenarios() as u64))
    }

    /// Plays `rounds` dives in every scenario, each on a seed of its own from `first_seed` on.
    /// Returns the suite's share, with higher being better.
    pub fn share(&self, values: &Values, first_seed: u64, rounds: u64) -> f64 {
        let about = self.objective.describe();
        let mut seeds = first_seed..;
        let mut total = 0.0;
        for (index, scenario) in about.scenarios.iter().enumerate() {
            let mut candidate = self.start.clone();
            candidate.values = values.resolve(&scenario.features);
            let (mut value, mut weight) = (0.0, 0.0);
            for seed in seeds.by_ref().take(rounds as usize) {
                let trial = self
                    .objective
                    .evaluate(std::slice::from_ref(&candidate), index, seed);
                value += trial.outcomes[0].value.expect("these games never fail");
                weight += trial.weight;
            }
            total += value / weight;
        }
        about.goal.sign() * total / about.scenarios.len() as f64
    }
}

/// Returns the benchmark's own folder.
fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// An iSnork strategy on one of the suites in `suites/`, starting from its defaults.
fn diving(strategy: &str, suite: &str) -> Result<Game> {
    let suite = Suite::open(folder().join(format!("suites/{suite}.toml")))?;
    let lab = Lab::new(suite).with_strategy(callers::Callers);
    Ok(Game {
        start: lab.candidate(strategy)?,
        objective: Box::new(lab),
    })
}

/// A rendezvous strategy for a small and a larger group, starting from its defaults.
fn rendezvous(strategy: &str) -> Result<Game> {
    let settings = [Setting::new(25, 25, 3)?, Setting::new(25, 25, 9)?];
    Ok(Game {
        objective: Box::new(Contest::new(settings)),
        start: Strategy::builtin(strategy)?.candidate(),
    })
}

/// Starts every number 90% of the way through its range.
fn poor_start(mut game: Game) -> Result<Game> {
    move_numbers(&mut game.start.values, |_| 0.9)?;
    Ok(game)
}

/// Moves every number of the start at random, by up to `reach` times its range. A number that
/// would leave its range stops at the bound.
fn disturbed(mut game: Game, reach: f64) -> Result<Game> {
    let mut generator = ChaCha8Rng::seed_from_u64(1);
    move_numbers(&mut game.start.values, |position| {
        position + generator.random_range(-reach..reach)
    })?;
    Ok(game)
}

/// Moves each number to a new position in its range. Positions run from 0 to 1.
fn move_numbers(values: &mut Values, mut moved: impl FnMut(f64) -> f64) -> Result<()> {
    for (parameter, value) in values.clone().iter() {
        if let Some(new_value) = number_at(parameter, moved(parameter.position(value))) {
            values.set_value(&parameter.name, new_value)?;
        }
    }
    Ok(())
}

/// Returns the number at this position of a parameter's range, unless the parameter is no number.
fn number_at(parameter: &Parameter, position: f64) -> Option<Value> {
    let (low, high) = parameter.kind.bounds()?;
    let number = if parameter.kind.is_logarithmic() {
        low * libm::pow(high / low, position)
    } else {
        low + position * (high - low)
    };
    let number = number.clamp(low, high);
    if parameter.kind.is_whole() {
        Some(Value::Integer(number.round() as i64))
    } else {
        Some(Value::Real(number))
    }
}
