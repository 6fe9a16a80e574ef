//! Simulations of the paired test's error rates. Run them with `--nocapture` to print the rates
//! that `docs/paired-test.md` quotes.

use isnork_tournament::{Description, Goal, Horizon, Look, Pair, PairedTest, Scenario, Side};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The number of simulated tests behind each rate.
const RUNS: u64 = 1000;

/// Draws the result of one dive, or `None` for a crash. Both sides of a test use the same function.
type Player = fn(&mut ChaCha8Rng) -> Option<f64>;

/// Has roughly normal results.
fn bell(luck: &mut ChaCha8Rng) -> Option<f64> {
    Some((0..4).map(|_| luck.random::<f64>()).sum())
}

/// Has a Pareto tail of large losses.
fn long_tail(luck: &mut ChaCha8Rng) -> Option<f64> {
    Some(-luck.random::<f64>().powf(-0.4))
}

/// Scores 1 in 8 dives of 10, and otherwise 0.
fn wins(luck: &mut ChaCha8Rng) -> Option<f64> {
    Some(f64::from(luck.random_bool(0.8)))
}

/// Plays like [`bell`], but crashes in 3 dives of 10.
fn crashes(luck: &mut ChaCha8Rng) -> Option<f64> {
    let result = bell(luck);
    if luck.random_bool(0.7) { result } else { None }
}

/// When a simulated test looks at its results, and when it stops.
struct Procedure {
    horizon: Horizon,
    most_trials: u64,
    /// Returns the number of trials at the next look, given the number at this look.
    next_look: fn(u64) -> u64,
    should_stop: fn(&Look) -> bool,
}

/// Simulates [`RUNS`] tests of two equal players, and returns the last look of each.
fn simulate(player: Player, procedure: &Procedure) -> Vec<Look> {
    (0..RUNS).map(|run| play(player, run, procedure)).collect()
}

/// Plays one test of two equal players, and returns its last look.
fn play(player: Player, run: u64, procedure: &Procedure) -> Look {
    let about = Description::new("Twins", Goal::Raise, [Scenario::new("only")]);
    let mut test = PairedTest::new(&about, procedure.horizon);
    let mut luck = ChaCha8Rng::seed_from_u64(run);
    let mut look_at = 8;
    loop {
        for seed in test.trials()..look_at.min(procedure.most_trials) {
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
        if (procedure.should_stop)(&look) || test.trials() == procedure.most_trials {
            return look;
        }
        look_at = (procedure.next_look)(look_at);
    }
}

fn shows_a_difference(look: &Look) -> bool {
    look.gain.is_some_and(|gain| gain.excludes_zero()) || look.fails_more.is_some()
}

/// Returns the percentage of the looks for which `is_counted` holds.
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
        let procedure = Procedure {
            horizon: Horizon::Open,
            most_trials: 2000,
            next_look: |trials| trials + trials.div_ceil(4),
            should_stop: shows_a_difference,
        };
        let looks = simulate(player, &procedure);
        let different = percent(&looks, shows_a_difference);
        println!("open, {name}: {different}% different");
        assert!(different <= 5.0, "{name}: {different}%");
    }
}

#[test]
fn a_fixed_test_proves_a_false_gain_or_blames_a_player_in_at_most_5_percent() {
    for (name, player) in PLAYERS {
        for most in [20, 400] {
            let procedure = Procedure {
                horizon: Horizon::Fixed(most),
                most_trials: most,
                next_look: |trials| 2 * trials,
                should_stop: |look| look.is_settled,
            };
            let looks = simulate(player, &procedure);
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
