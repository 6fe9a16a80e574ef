//! Measures the time for a whole dive of `spokes`, including the generation of its ocean.

use criterion::{Criterion, criterion_group, criterion_main};
use isnork::prelude::*;
use spokes::Spokes;

fn dive(criterion: &mut Criterion) {
    let setting = Setting::new(30, 5.0, 4).unwrap();
    let lab = Lab::on("reef", setting).unwrap().with_strategy(Spokes);
    let spokes = lab.candidate("spokes").unwrap();
    let mut seeds = (1..=16).cycle();
    criterion.bench_function("a dive of spokes", |bencher| {
        bencher.iter(|| lab.dive(&spokes, 0, seeds.next().unwrap()).unwrap());
    });
}

criterion_group!(benches, dive);
criterion_main!(benches);
