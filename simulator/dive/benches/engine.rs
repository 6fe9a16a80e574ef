//! Measures the time for a dive, with the engine and with the tests' plain reference engine. Both
//! times include generating the ocean.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

#[path = "../tests/it/reference.rs"]
mod reference;

use creatures::{Board, Ocean, Species};
use criterion::{Criterion, criterion_group, criterion_main};
use isnork_dive::Dive;
use isnork_snorkeler::{Action, Direction, Fault, Rules, Senses, Setting, Snorkeler, Team, View};
use rand::RngCore;

/// A snorkeler who steps in random directions, and so adds almost nothing to the engine's time.
struct Drifter<R>(R);

impl<R: RngCore> Snorkeler for Drifter<R> {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if !view.can_step() {
            return Ok(Action::WAIT);
        }
        let direction = Direction::North.turned(self.0.next_u32() as usize);
        Ok(Action::new(Some(direction)))
    }
}

/// Returns a board of `species` species with `count` individuals each. Three species in four move,
/// and one in seven is dangerous.
fn board(species: u32, count: u32) -> Board {
    let species_at = |index: u32| {
        Species::new("Fish", 10)
            .moves(index % 4 < 3)
            .dangerous(index % 7 == 1)
            .count(count, count)
    };
    Board::new((0..species).map(species_at)).unwrap()
}

fn engines(criterion: &mut Criterion) {
    let setting = Setting::new(30, 5.0, 20)
        .unwrap()
        .with_rules(Rules::Classic);
    let team = |senses| Team::new(|seat| Drifter(seat.rng())).with_senses(senses);
    for (species, count) in [(4, 4), (9, 12), (28, 23)] {
        let board = board(species, count);
        let mut group = criterion.benchmark_group(format!("{} creatures", species * count));
        let mut seeds = (0..64).cycle();
        for (name, team) in [
            ("engine", team(Senses::Blind)),
            ("engine with views", team(Senses::Full)),
        ] {
            group.bench_function(name, |bencher| {
                bencher.iter(|| Dive::new(&board, setting, seeds.next().unwrap()).play(&team));
            });
        }
        group.bench_function("reference", |bencher| {
            bencher.iter(|| {
                let seed = seeds.next().unwrap();
                let ocean = Ocean::generate(&board, setting.grid(), seed);
                reference::play(&ocean, &setting, seed, &team(Senses::Full))
            });
        });
    }
}

criterion_group!(benches, engines);
criterion_main!(benches);
