//! Simulations of the paired test's error rates. `--nocapture` prints the rates that the manual has.

use isnork_tournament::{Description, Goal, Horizon, Look, Pair, PairedTest, Scenario, Side};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RUNS: u64 = 1000;

/// Gives the result of one of two equal players, or nothing for a crash.
type Player = fn(&mut ChaCha8Rng) -> Option<f64>;

fn bell(luck: &mut ChaCha8Rng) -> Option<f64> {
    Some((0..4).map(|_| luck.random::<f64>()).sum())
}

fn long_tail(luck: &mut ChaCha8Rng) -> Option<f64> {
    Some(-luck.random::<f64>().powf(-0.4))
}

fn wins(luck: &mut ChaCha8Rng) -> Option<f64> {
    Some(f64::from(luck.random_bool(0.8)))
}

fn crashes(luck: &mut ChaCha8Rng) -> Option<f64> {
    let result = bell(luck);
    result.filter(|_| luck.random_bool(0.7))
}

/// Plays one test of two equal players. It looks whenever `next_look` says, until `stops` or until
/// `most` trials have been played, and returns the last look.
fn play(
    player: Player,
    run: u64,
    (horizon, most): (Horizon, u64),
    next_look: fn(u64) -> u64,
    stops: fn(&Look) -> bool,
) -> Look {
    let about = Description::new("Twins", Goal::Raise, [Scenario::new("only")]);
    let mut test = PairedTest::new(&about, horizon);
    let mut luck = ChaCha8Rng::seed_from_u64(run);
    let mut look_at = 8;
    loop {
        for seed in test.trials()..look_at.min(most) {
            let values = [player(&mut luck), player(&mut luck)];
            test.add(Pair {
                scenario: 0,
                seed,
                weight: 1.0,
                values,
                failed: values.map(|value| value.is_none()),
            });
        }
        let look = test.look();
        if stops(&look) || test.trials() == most {
            return look;
        }
        look_at = next_look(look_at);
    }
}

fn shows_a_difference(look: &Look) -> bool {
    look.gain.is_some_and(|gain| gain.excludes_zero()) || look.fails_more.is_some()
}

fn percent(looks: &[Look], is_counted: impl Fn(&Look) -> bool) -> f64 {
    100.0 * looks.iter().filter(|look| is_counted(look)).count() as f64 / looks.len() as f64
}

const PLAYERS: [(&str, Player); 4] = [
    ("bell", bell),
    ("long tail", long_tail),
    ("wins", wins),
    ("crashes", crashes),
];

#[test]
fn an_open_test_finds_a_difference_between_equal_players_in_at_most_5_percent() {
    for (name, player) in PLAYERS {
        let by_quarters = |trials: u64| trials + trials.div_ceil(4);
        let size = (Horizon::Open, 2000);
        let looks: Vec<Look> = (0..RUNS)
            .map(|run| play(player, run, size, by_quarters, shows_a_difference))
            .collect();
        let different = percent(&looks, shows_a_difference);
        println!("open, {name}: {different}% different");
        assert!(different <= 5.0, "{name}: {different}%");
    }
}

#[test]
fn a_fixed_test_proves_a_false_gain_or_blames_a_player_in_at_most_5_percent() {
    for (name, player) in PLAYERS {
        for most in [20, 400] {
            let size = (Horizon::Fixed(most), most);
            let looks: Vec<Look> = (0..RUNS)
                .map(|run| {
                    play(
                        player,
                        run,
                        size,
                        |trials| 2 * trials,
                        |look| look.is_settled,
                    )
                })
                .collect();
            let proven = percent(&looks, |look| look.gain.is_some_and(|gain| gain.low > 0.0));
            let blamed = percent(&looks, |look| look.fails_more == Some(Side::New));
            println!("{most} trials, {name}: {proven}% proven, {blamed}% blamed");
            assert!(proven <= 5.0 && blamed <= 5.0, "{name}, {most}");
        }
    }
}

#[test]
fn failures_on_one_shared_seed_count_once() {
    let scenarios = (0..32).map(|index| Scenario::new(index.to_string()));
    let about = Description::new("Suite", Goal::Raise, scenarios);
    let mut test = PairedTest::with_shared_seeds(&about, Horizon::Open);
    for seed in 0..3 {
        for scenario in 0..32 {
            let new = if seed == 0 { None } else { Some(1.0) };
            test.add(Pair {
                scenario,
                seed,
                weight: 1.0,
                values: [Some(1.0), new],
                failed: [false, new.is_none()],
            });
        }
    }
    assert_eq!(test.lone_failures(Side::New), 1);
    assert_eq!(test.look().fails_more, None);
}
