//! Measures the time that it takes to generate an ocean.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use creatures::{Board, Ocean, Species};
use criterion::{Criterion, criterion_group, criterion_main};
use ocean_core::Grid;
use std::hint::black_box;

fn walk(criterion: &mut Criterion) {
    let board = Board::new([Species::new("Wrasse", 1).moves(true).count(100, 100)]).unwrap();
    let grid = Grid::new(30).unwrap();
    criterion.bench_function("walk 100 creatures for a dive", |bencher| {
        bencher.iter(|| Ocean::generate(&board, grid, black_box(1)));
    });
}

criterion_group!(benches, walk);
criterion_main!(benches);
