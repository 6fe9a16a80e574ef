//! Early stopping does not mislead, and a floor keeps one scenario from deciding.

use isnork_parameters::Values;
use isnork_tournament::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Shares of at most 1, from each entry's label, the scenario and its own luck.
struct Shares<F>(usize, F);

impl<F: Fn(&str, usize, &mut ChaCha8Rng) -> f64 + Sync> Objective for Shares<F> {
    fn describe(&self) -> Description {
        let scenarios = (0..self.0).map(|it| Scenario::new(it.to_string()));
        let about = Description::new("Shares", Goal::Raise, scenarios);
        let mut about = about
            .terms(Terms::new("dive", "score", "share"))
            .at_most(1.0);
        about.floor = Some(-1.0);
        about
    }

    fn evaluate(&self, entries: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |entry: &Candidate| {
            let mut luck = ChaCha8Rng::seed_from_u64(seed);
            luck.set_stream(2 * scenario as u64 + u64::from(entry.label == "new"));
            Outcome::new(self.1(&entry.label, scenario, &mut luck))
        };
        Trial::new(entries.iter().map(play).collect())
    }
}

fn tournament(game: &dyn Objective) -> Tournament<'_> {
    let entries = ["old", "new"].map(|it| Candidate::new(it, Values::default()));
    Tournament::new(game, entries).options(RunOptions::new().inline(true))
}

/// Of 200 runs with no margin, how many call the two different.
fn differences(play: impl Fn(&str, &mut ChaCha8Rng) -> f64 + Sync) -> usize {
    let game = Shares(1, |label: &str, _, luck: &mut ChaCha8Rng| play(label, luck));
    let stopping = Stopping {
        margin: Some(0.0),
        ..Stopping::default()
    };
    let verdicts = (0..200).map(|run| {
        let runs = tournament(&game).first_seed(run * 1000).seeds(1000);
        runs.compare(stopping).unwrap().verdict
    });
    verdicts
        .filter(|it| [Verdict::Better, Verdict::Worse].contains(it))
        .count()
}

#[test]
fn equal_players_are_called_different_in_at_most_1_run_in_20() {
    let noise = |luck: &mut ChaCha8Rng| luck.random_range(-0.1..0.1);
    let disaster = |luck: &mut ChaCha8Rng, chance, size| size * f64::from(luck.random_bool(chance));
    let counts = [
        differences(|_, luck| 10.0 * noise(luck)),
        differences(|_, luck| 0.8 + noise(luck) - disaster(luck, 0.02, 20.0)),
        // Equal means, where one is a little ahead in every dive but its rare disasters.
        differences(|label, luck| match label {
            "new" => 0.82 + noise(luck) - disaster(luck, 0.02, 1.0),
            _ => 0.8 + noise(luck),
        }),
        differences(|label, luck| match label {
            "new" => 0.88 - disaster(luck, 0.04, 2.0),
            _ => 0.8,
        }),
    ];
    println!("different, of 200: {counts:?}");
    assert!(counts.iter().all(|&it| it <= 10), "{counts:?}");
    let gain = |label: &str| 0.03 * f64::from(label == "new");
    assert_eq!(
        differences(|label, luck| 0.8 + gain(label) + noise(luck)),
        200
    );
}

/// A script with this many instances, whose results have no bounds. The function gives each
/// entry's result from its label, the instance and the entry's own luck on the seed, or NaN to
/// crash. The luck does not depend on the instance.
struct Script<F>(usize, F);

impl<F: Fn(&str, usize, &mut ChaCha8Rng) -> f64 + Sync> Objective for Script<F> {
    fn describe(&self) -> Description {
        let instances = (0..self.0).map(|index| Scenario::new(index.to_string()));
        Description::new("Script", Goal::Raise, instances)
    }

    fn evaluate(&self, entries: &[Candidate], instance: usize, seed: u64) -> Trial {
        let play = |entry: &Candidate| {
            let mut luck = ChaCha8Rng::seed_from_u64(seed);
            luck.set_stream(u64::from(entry.label == "new"));
            Outcome::new(self.1(&entry.label, instance, &mut luck))
        };
        Trial::new(entries.iter().map(play).collect())
    }
}

/// Compares the two entries 100 times, on up to this many seeds for each scenario.
fn hundred_comparisons(game: &dyn Objective, seeds: u64) -> Vec<Comparison> {
    (0..100)
        .map(|run| {
            let tournament = tournament(game).first_seed(run * 100_000).seeds(seeds);
            tournament.compare(Stopping::default()).unwrap()
        })
        .collect()
}

fn count(comparisons: &[Comparison], verdict: Verdict) -> usize {
    let verdicts = comparisons.iter().map(|comparison| comparison.verdict);
    verdicts.filter(|&own| own == verdict).count()
}

#[test]
fn a_seed_that_is_bad_in_every_scenario_does_not_set_equal_players_apart() {
    for disaster in [f64::NAN, -100.0] {
        let game = Script(32, |_: &str, instance, luck: &mut ChaCha8Rng| {
            if luck.random_bool(1.0 / 16.0) {
                disaster
            } else {
                instance as f64
            }
        });
        let comparisons = hundred_comparisons(&game, 12);
        let different = count(&comparisons, Verdict::Better) + count(&comparisons, Verdict::Worse);
        assert!(different <= 5, "{different} of 100 with {disaster}");
    }
}

#[test]
fn a_change_that_crashes_is_worse_however_well_its_other_calls_score() {
    let game = Script(1, |label: &str, _, luck: &mut ChaCha8Rng| match label {
        "new" if luck.random_bool(0.3) => f64::NAN,
        "new" => 100.0 + luck.random::<f64>(),
        _ => luck.random(),
    });
    let worse = count(&hundred_comparisons(&game, 2000), Verdict::Worse);
    assert!(worse >= 98, "{worse} of 100");
    // With too few seeds to prove that it crashes more, it is still not called better.
    let better = count(&hundred_comparisons(&game, 12), Verdict::Better);
    assert!(better <= 5, "{better} of 100");
}

#[test]
fn a_gain_is_found_when_both_players_crash_now_and_then() {
    let game = Script(1, |label: &str, _, luck: &mut ChaCha8Rng| match label {
        _ if luck.random_bool(0.1) => f64::NAN,
        "new" => 3.0 + luck.random::<f64>(),
        _ => luck.random(),
    });
    let better = count(&hundred_comparisons(&game, 2000), Verdict::Better);
    assert!(better >= 95, "{better} of 100");
}

#[test]
fn a_lopsided_result_stops_long_before_the_end_of_a_long_list() {
    let game = Script(500, |label: &str, _, luck: &mut ChaCha8Rng| {
        f64::from(luck.random_bool(if label == "new" { 0.99 } else { 0.01 }))
    });
    for comparison in hundred_comparisons(&game, 30) {
        assert_eq!(comparison.verdict, Verdict::Better);
        assert!(comparison.dives <= 130, "{} calls", comparison.dives);
    }
}

#[test]
fn the_order_of_a_long_list_does_not_decide_the_verdict() {
    // The new entry wins the first fifth of the list, and loses the rest.
    let game = Script(500, |label: &str, instance, luck: &mut ChaCha8Rng| {
        f64::from((label == "new") == (instance < 100)) + 0.1 * luck.random::<f64>()
    });
    assert_eq!(count(&hundred_comparisons(&game, 30), Verdict::Worse), 100);
}

#[test]
fn a_script_that_ignores_its_seed_has_an_exact_gain() {
    let game = Script(3, |label: &str, instance, _: &mut ChaCha8Rng| {
        instance as f64 + if label == "new" { 36.0 } else { 0.0 }
    });
    let comparison = tournament(&game).compare(Stopping::default()).unwrap();
    let gain = comparison.gain.unwrap();
    assert_eq!(comparison.verdict, Verdict::Better);
    assert_eq!((gain.low, gain.mean, gain.high), (36.0, 36.0, 36.0));
}

#[test]
fn no_scenario_counts_below_the_floor_in_the_default_order() {
    let game = Shares(6, |label: &str, scenario, luck: &mut ChaCha8Rng| {
        match (label, scenario) {
            ("new", 0) => luck.random_range(-60.0..-40.0),
            ("new", _) => luck.random_range(0.7..0.9),
            _ => luck.random_range(0.0..0.2),
        }
    });
    let standings = tournament(&game).seeds(20).run().unwrap();
    let first = &standings.entries[0];
    assert_eq!(
        (&*first.candidate.label, first.place.is_tied()),
        ("new", false)
    );
    assert!(
        (first.floored_share.unwrap().mean - 0.5).abs() < 0.02 && first.share.unwrap().mean < -7.0
    );
    let plain = tournament(&game)
        .seeds(20)
        .rank_by(RankBy::Mean)
        .run()
        .unwrap();
    assert_eq!(plain.entries[0].candidate.label, "old");
}

#[test]
fn a_rivals_disasters_do_not_make_it_a_possible_winner() {
    let game = Shares(12, |label: &str, _, luck: &mut ChaCha8Rng| match label {
        "old" => luck.random_range(0.94..1.0),
        _ if luck.random_bool(0.05) => -30.0,
        _ => luck.random_range(0.0..0.4),
    });
    for run in 0..20 {
        let standings = tournament(&game)
            .first_seed(100 * run)
            .seeds(5)
            .run()
            .unwrap();
        assert_eq!(standings.entries[1].place.best_rank, 2, "{run}");
    }
}
