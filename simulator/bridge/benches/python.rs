//! Dives a second with the Python starter and with its first release, which asks for no features
//! of the protocol. Both play the same dives on one thread, once their processes are running.

use creatures::Board;
use criterion::{Criterion, SamplingMode, Throughput};
use isnork_bridge::{Options, Player};
use isnork_dive::Dive;
use isnork_snorkeler::{Rules, Setting, Strategy};

const DIVES: u64 = 5;

/// Each starter's name, and its path from the root of the repository.
const STARTERS: [(&str, &str); 2] = [
    ("released_starter", "cli/tests/released/stored/starter.py"),
    ("starter", "players/starter.py"),
];

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("python d=30 r=5 n=7");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .throughput(Throughput::Elements(DIVES));
    let setting = Setting::new(30, 5.0, 7).expect("the setting is valid");
    let scores = STARTERS.map(|(name, path)| {
        let file = format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"));
        let player = Player::start(&shell_words::join(["python3", &file]), Options::default())
            .expect("Python runs the starter player");
        let values = player.parameters(Rules::Standard).defaults();
        let score = |seed| {
            let dive = Dive::new(&Board::generate(seed), setting, seed);
            let outcome = dive.play(&player.team(dive.briefing(), &values));
            outcome.expect("the starter player plays").score
        };
        let dives = || Vec::from_iter((1..=DIVES).map(score));
        let scores = dives();
        group.bench_function(name, |bencher| bencher.iter(dives));
        scores
    });
    assert_eq!(scores[0], scores[1], "the two starters play alike");
    group.finish();
    criterion.final_summary();
}
