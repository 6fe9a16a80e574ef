//! Friend-rounds a second: criterion's "elements" are Friend-rounds.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use isnork_rendezvous::{Setting, Strategy};

/// Plays whole games, set-up included, on the same few seeds in every iteration.
fn games(criterion: &mut Criterion, group: &str, cases: &[(&str, u32, usize)], cutoff: u32) {
    let mut group = criterion.benchmark_group(group);
    for &(name, side, friends) in cases {
        let strategy = Strategy::builtin(name).unwrap();
        let setting = Setting::new(side, side, friends)
            .unwrap()
            .with_cutoff(cutoff);
        let play = || -> u64 {
            (1..=3)
                .map(|seed| u64::from(strategy.game(setting, seed).finish().rounds))
                .sum()
        };
        group.throughput(Throughput::Elements(play() * friends as u64));
        group.bench_function(format!("{name} {setting}"), |bencher| bencher.iter(play));
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let strategies = ["random", "combined", "pinkeye", "muster"].map(|name| (name, 50, 9));
    games(&mut criterion, "strategy", &strategies, 20_000);
    let boards = [100, 300, 1000].map(|side| ("random", side, 9));
    games(&mut criterion, "board", &boards, 100_000);
    let crowds = [90, 900, 2500].map(|friends| ("random", 50, friends));
    games(&mut criterion, "friends", &crowds, 20_000);
    criterion.final_summary();
}
