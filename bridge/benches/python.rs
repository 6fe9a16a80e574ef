//! Dives a second with the Python starter player, on one thread, once its processes are running.

use creatures::Board;
use criterion::{Criterion, SamplingMode, Throughput};
use isnork_bridge::{Options, Player};
use isnork_dive::Dive;
use isnork_snorkeler::{Rules, Setting, Strategy};

fn main() {
    let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/starter.py");
    let command = shell_words::join(["python3", starter]);
    let player =
        Player::start(&command, Options::default()).expect("Python runs the starter player");
    let values = player.parameters(Rules::Standard).defaults();
    let setting = Setting::new(30, 5.0, 7).expect("the setting is valid");
    let mut seed = 0;
    let mut dive = || {
        seed += 1;
        let dive = Dive::new(&Board::generate(seed), setting, seed);
        dive.play(&player.team(dive.briefing(), &values))
            .expect("the starter player plays")
            .score
    };
    dive();

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("python");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .throughput(Throughput::Elements(1));
    group.bench_function("dive d=30 r=5 n=7", |bencher| bencher.iter(&mut dive));
    group.finish();
    criterion.final_summary();
}
