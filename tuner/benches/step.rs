//! Measures the time that the tuner itself takes, on spaces of several sizes and shapes. The
//! objective has 32 scenarios, and costs almost nothing to evaluate. The environment variable
//! `DIVES` sets the budget.
#![allow(missing_docs, reason = "criterion's macros make public items")]

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tuner::{
    Candidate, Description, Goal, Objective, Outcome, Parameter, RunOptions, Scenario, Space,
    Trial, Tuner,
};

/// A noisy quadratic whose optimum depends on the scenario. Each parameter matters less than the
/// one before it.
struct Quadratic;

impl Objective for Quadratic {
    fn describe(&self) -> Description {
        let scenario = |index: usize| {
            let scenario = Scenario::new(index.to_string()).setting("d", index % 4);
            scenario.setting("r", index / 4 % 2).setting("n", index / 8)
        };
        Description::new("Quadratic", Goal::Raise, (0..32).map(scenario))
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        let optimum = (scenario % 4) as f64 / 4.0;
        let outcomes = candidates.iter().map(|candidate| {
            let positions = candidate
                .values
                .iter()
                .map(|(parameter, value)| parameter.position(value));
            let losses = positions
                .zip(1..)
                .map(|(position, rank)| (position - optimum).powi(2) / f64::from(rank));
            Outcome::new(0.3 * generator.random::<f64>() - losses.sum::<f64>())
        });
        Trial::new(outcomes.collect())
    }
}

/// Returns `count` real parameters, which start far from their optimum.
fn reals(count: usize) -> Vec<Parameter> {
    (0..count)
        .map(|index| Parameter::real(format!("x{index}"), 0.0..=1.0, 0.9))
        .collect()
}

/// Returns `count` switches that are on.
fn switches(count: usize) -> Vec<Parameter> {
    (0..count)
        .map(|index| Parameter::boolean(format!("s{index}"), true))
        .collect()
}

/// Makes each switch count only while the switch before it is on.
fn chained(mut switches: Vec<Parameter>) -> Vec<Parameter> {
    for index in 1..switches.len() {
        let previous = switches[index - 1].name.clone();
        switches[index] = switches[index].clone().active_when(&previous, [true]);
    }
    switches
}

fn tuner_steps(criterion: &mut Criterion) {
    let dives = std::env::var("DIVES").map_or(1000, |dives| dives.parse().unwrap());
    let mut group = criterion.benchmark_group("tuner");
    group.throughput(Throughput::Elements(dives));
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    let cases = [
        ("one set", reals(35), false),
        ("adapt", reals(35), true),
        ("1000 parameters", reals(1000), false),
        ("100 switches", switches(100), false),
        ("100 chained switches", chained(switches(100)), false),
    ];
    for (name, parameters, adapts) in cases {
        let start = Candidate::new("toy", Space::new(parameters).unwrap().defaults());
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let tuner = Tuner::new(&Quadratic, start.clone())
                    .budget(dives)
                    .adapt(adapts);
                tuner.options(RunOptions::new().threads(1)).run().unwrap()
            });
        });
    }
    group.finish();
}

criterion_group!(benches, tuner_steps);
criterion_main!(benches);
