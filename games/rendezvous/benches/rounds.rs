//! Measures how fast games are played, by strategy, by board size and by number of Friends.
//!
//! Criterion reports throughput in "elements" per second. Here an element is one move of one
//! Friend, so a round with nine Friends counts as nine elements.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use isnork_rendezvous::{Setting, Strategy};

/// One benchmark: single games of a strategy on a square board.
struct Case {
    strategy: &'static str,
    side: u32,
    friends: usize,
}

/// Benchmarks each case by playing whole games, including their set-up. Every iteration plays the
/// same three seeds.
fn bench_games(criterion: &mut Criterion, group: &str, cases: &[Case], cutoff: u32) {
    let mut group = criterion.benchmark_group(group);
    for case in cases {
        let strategy = Strategy::builtin(case.strategy).unwrap();
        let setting = Setting::new(case.side, case.side, case.friends)
            .unwrap()
            .with_cutoff(cutoff);
        let play = || -> u64 {
            (1..=3)
                .map(|seed| u64::from(strategy.game(setting, seed).finish().rounds))
                .sum()
        };

        let total_rounds = play();
        group.throughput(Throughput::Elements(total_rounds * case.friends as u64));
        let name = format!("{} {setting}", case.strategy);
        group.bench_function(name, |bencher| bencher.iter(play));
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let base = Case {
        strategy: "random",
        side: 50,
        friends: 9,
    };

    let strategies =
        ["random", "combined", "pinkeye", "muster"].map(|strategy| Case { strategy, ..base });
    bench_games(&mut criterion, "strategy", &strategies, 20_000);

    let boards = [100, 300, 1000].map(|side| Case { side, ..base });
    bench_games(&mut criterion, "board", &boards, 100_000);

    let crowds = [90, 900, 2500].map(|friends| Case { friends, ..base });
    bench_games(&mut criterion, "friends", &crowds, 20_000);

    criterion.final_summary();
}
