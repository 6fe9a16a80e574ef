//! Measures how many dives a second the Python starter plays, with and without the protocol's
//! features. The stored copy of its first release is the version that uses no features.
//!
//! Both versions play the same dives on one thread. The time to start their processes is left out.

use creatures::Board;
use criterion::{Criterion, SamplingMode, Throughput};
use isnork_bridge::{Options, Player};
use isnork_dive::Dive;
use isnork_snorkeler::{Rules, Setting, Strategy};
use scoring::Points;

/// The number of dives in one iteration.
const DIVES: u64 = 5;

/// The command that starts Python. Windows has no `python3` command.
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Starts the Python player at `path`, which is relative to the root of the repository.
fn start(path: &str) -> Player {
    let file = format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"));
    Player::start(&shell_words::join([PYTHON, &file]), Options::default())
        .expect("Python runs the starter player")
}

/// Plays the benchmark's dives, and returns their scores.
fn play_dives(player: &Player) -> Vec<Points> {
    let setting = Setting::new(30, 5.0, 7).expect("the setting is valid");
    let values = player.parameters(Rules::Standard).defaults();

    let mut scores = Vec::new();
    for seed in 1..=DIVES {
        let dive = Dive::new(&Board::generate(seed), setting, seed);
        let outcome = dive.play(&player.team(dive.briefing(), &values));
        scores.push(outcome.expect("the starter player plays").score);
    }
    scores
}

fn main() {
    let released = start("cli/tests/released/stored/starter.py");
    let current = start("players/starter.py");
    // These first dives also start all the processes that the timed dives need.
    assert_eq!(
        play_dives(&released),
        play_dives(&current),
        "the two starters play alike"
    );

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("python d=30 r=5 n=7");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .throughput(Throughput::Elements(DIVES));
    for (name, player) in [("released_starter", &released), ("starter", &current)] {
        group.bench_function(name, |bencher| bencher.iter(|| play_dives(player)));
    }
    group.finish();
    criterion.final_summary();
}
