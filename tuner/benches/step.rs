//! The tuner's own work: a search of 30 parameters whose objective costs next to nothing.
#![allow(missing_docs, reason = "criterion's macros make public items")]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tuner::{Candidate, FnObjective, Goal, Parameter, RunOptions, Space, Tuner};

fn tuner_steps(criterion: &mut Criterion) {
    const DIVES: u64 = 4000;
    let parameters = (0..30).map(|i| Parameter::real(format!("x{i}"), 0.0..=1.0, 0.5));
    let start = Candidate::new("toy", Space::new(parameters).unwrap().defaults());
    let objective = FnObjective::new(Goal::Raise, |values, seed| {
        values.real("x0") + (seed % 5) as f64
    });
    let mut group = criterion.benchmark_group("tuner");
    group
        .throughput(Throughput::Elements(DIVES))
        .sample_size(10);
    group.bench_function("steps", |bencher| {
        bencher.iter(|| {
            let tuner = Tuner::new(&objective, start.clone()).budget(DIVES);
            tuner.options(RunOptions::new().threads(1)).run().unwrap()
        });
    });
    group.finish();
}

criterion_group!(benches, tuner_steps);
criterion_main!(benches);
