//! Times a whole dive of each built-in strategy, including the simulation of the ocean.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use creatures::Board;
use criterion::{Criterion, criterion_group, criterion_main};
use isnork_dive::Dive;
use isnork_snorkeler::{Rules, Setting};

fn dives(criterion: &mut Criterion) {
    let boards: Vec<Board> = (0..16).map(Board::generate).collect();
    let setting = Setting::new(30, 5.0, 20)
        .unwrap()
        .with_rules(Rules::Classic);
    for strategy in strategies::all() {
        let values = strategy.parameters(Rules::Classic).defaults();
        let mut cases = boards.iter().zip(0..).cycle();
        criterion.bench_function(&format!("a dive of {}", strategy.name()), |bencher| {
            bencher.iter(|| {
                let (board, seed) = cases.next().unwrap();
                let dive = Dive::new(board, setting, seed);
                dive.play(&strategy.team(dive.briefing(), &values))
            });
        });
    }
}

criterion_group!(benches, dives);
criterion_main!(benches);
