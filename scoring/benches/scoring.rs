//! Measures the time that a ledger takes to score sightings.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use criterion::{Criterion, criterion_group, criterion_main};
use scoring::{Ledger, Rules, Stock, Tariff};
use std::hint::black_box;

fn scoring(criterion: &mut Criterion) {
    let tariff = Tariff::new(
        Rules::Classic,
        (0..30).map(|species| Stock::new(10, species % 7 == 0, 20)),
    );
    criterion.bench_function("score 1,000 sightings", |bencher| {
        bencher.iter(|| {
            let mut ledger = Ledger::new(&tariff);
            for sighting in 0..1000 {
                let species = black_box(sighting as usize % 30);
                let id = sighting % 19;
                let too_close = sighting % 11 == 0;
                ledger.see(species, id, too_close);
            }
            ledger.total()
        });
    });
}

criterion_group!(benches, scoring);
criterion_main!(benches);
