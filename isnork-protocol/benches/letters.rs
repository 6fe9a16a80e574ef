//! Measures the time that it takes to build a codebook, and to encode and decode a word.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use criterion::{Criterion, criterion_group, criterion_main};
use isnork_protocol::{Codebook, Convention, Figures, Report};
use ocean_core::{Cell, Sight};
use std::hint::black_box;

fn letters(criterion: &mut Criterion) {
    let species: Vec<Figures> = (1..=100)
        .map(|happiness| Figures::new(happiness, 2).moves(true))
        .collect();
    let sight = Sight::new(5.0).unwrap();
    criterion.bench_function("build a codebook of 100 species", |bencher| {
        bencher.iter(|| Codebook::new(black_box(&species), sight));
    });
    let codebook = Codebook::new(&species, sight);
    let report = Report::of(42).id(1).offset(Cell::new(3, -2));
    criterion.bench_function("spell and read a word", |bencher| {
        bencher.iter(|| {
            codebook
                .spell(black_box(&report))
                .map(|word| codebook.read(&word))
        });
    });
}

criterion_group!(benches, letters);
criterion_main!(benches);
