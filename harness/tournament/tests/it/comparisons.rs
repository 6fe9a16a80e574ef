//! Checks that stopping a comparison early does not mislead, and that a floor keeps one scenario from
//! deciding a ranking.

use isnork_parameters::Values;
use isnork_tournament::{
    Candidate, Comparison, Description, Goal, Objective, Outcome, RankBy, RunOptions, Scenario,
    Stopping, Terms, Tournament, Trial, Verdict,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A game like iSnork, whose shares are at most 1 and have a floor of -1.
struct Shares<F> {
    scenarios: usize,
    /// Returns a dive's share, given the entry's label, the scenario and a random generator. Each
    /// entry has its own generator in each trial.
    play: F,
}

impl<F: Fn(&str, usize, &mut ChaCha8Rng) -> f64 + Sync> Shares<F> {
    fn new(scenarios: usize, play: F) -> Self {
        Self { scenarios, play }
    }
}

impl<F: Fn(&str, usize, &mut ChaCha8Rng) -> f64 + Sync> Objective for Shares<F> {
    fn describe(&self) -> Description {
        let scenarios = (0..self.scenarios).map(|index| Scenario::new(index.to_string()));
        let mut about = Description::new("Shares", Goal::Raise, scenarios)
            .terms(Terms::new("dive", "score", "share"))
            .at_most(1.0);
        about.floor = Some(-1.0);
        about
    }

    fn evaluate(&self, entries: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |entry: &Candidate| {
            let mut luck = ChaCha8Rng::seed_from_u64(seed);
            luck.set_stream(2 * scenario as u64 + u64::from(entry.label == "new"));
            Outcome::new((self.play)(&entry.label, scenario, &mut luck))
        };
        Trial::new(entries.iter().map(play).collect())
    }
}

/// Returns a tournament of the entries `old` and `new`.
fn tournament(game: &dyn Objective) -> Tournament<'_> {
    let entries = ["old", "new"].map(|label| Candidate::new(label, Values::default()));
    Tournament::new(game, entries).options(RunOptions::new().inline(true))
}

/// Runs 200 comparisons with a margin of 0, and counts those that call the two entries different.
fn differences(play: impl Fn(&str, &mut ChaCha8Rng) -> f64 + Sync) -> usize {
    let game = Shares::new(1, |label, _, luck| play(label, luck));
    let stopping = Stopping {
        margin: Some(0.0),
        ..Stopping::default()
    };
    let verdicts = (0..200).map(|run| {
        let tournament = tournament(&game).first_seed(run * 1000).seeds(1000);
        tournament.compare(stopping).unwrap().verdict
    });
    verdicts
        .filter(|verdict| matches!(verdict, Verdict::Better | Verdict::Worse))
        .count()
}

#[test]
fn equal_players_are_called_different_in_at_most_1_run_in_20() {
    let noise = |luck: &mut ChaCha8Rng| luck.random_range(-0.1..0.1);
    let disaster = |luck: &mut ChaCha8Rng, chance, size| size * f64::from(luck.random_bool(chance));
    let counts = [
        differences(|_, luck| 10.0 * noise(luck)),
        differences(|_, luck| 0.8 + noise(luck) - disaster(luck, 0.02, 20.0)),
        // In the last two cases the means are equal. The new entry is a little ahead in most dives,
        // and loses all of that in rare disasters.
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
    assert!(counts.iter().all(|&count| count <= 10), "{counts:?}");

    // A real gain is still found every time.
    let gain = |label: &str| 0.03 * f64::from(label == "new");
    assert_eq!(
        differences(|label, luck| 0.8 + gain(label) + noise(luck)),
        200
    );
}

/// A game like a user's script, whose results have no bounds. Its scenarios are called instances.
struct Script<F> {
    instances: usize,
    /// Returns a result, or NaN for a crash, given the entry's label, the instance and a random
    /// generator. The generator depends on the entry and the seed, but not on the instance.
    play: F,
}

impl<F: Fn(&str, usize, &mut ChaCha8Rng) -> f64 + Sync> Script<F> {
    fn new(instances: usize, play: F) -> Self {
        Self { instances, play }
    }
}

impl<F: Fn(&str, usize, &mut ChaCha8Rng) -> f64 + Sync> Objective for Script<F> {
    fn describe(&self) -> Description {
        let instances = (0..self.instances).map(|index| Scenario::new(index.to_string()));
        Description::new("Script", Goal::Raise, instances)
    }

    fn evaluate(&self, entries: &[Candidate], instance: usize, seed: u64) -> Trial {
        let play = |entry: &Candidate| {
            let mut luck = ChaCha8Rng::seed_from_u64(seed);
            luck.set_stream(u64::from(entry.label == "new"));
            Outcome::new((self.play)(&entry.label, instance, &mut luck))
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

/// Counts the comparisons that ended with this verdict.
fn count(comparisons: &[Comparison], verdict: Verdict) -> usize {
    let verdicts = comparisons.iter().map(|comparison| comparison.verdict);
    verdicts.filter(|&own| own == verdict).count()
}

#[test]
fn a_seed_that_is_bad_in_every_scenario_does_not_set_equal_players_apart() {
    for disaster in [f64::NAN, -100.0] {
        let game = Script::new(32, |_, instance, luck| {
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
    let game = Script::new(1, |label, _, luck| match label {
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
    let game = Script::new(1, |label, _, luck| match label {
        _ if luck.random_bool(0.1) => f64::NAN,
        "new" => 3.0 + luck.random::<f64>(),
        _ => luck.random(),
    });
    let better = count(&hundred_comparisons(&game, 2000), Verdict::Better);
    assert!(better >= 95, "{better} of 100");
}

#[test]
fn a_lopsided_result_stops_long_before_the_end_of_a_long_list() {
    let game = Script::new(500, |label, _, luck| {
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
    let game = Script::new(500, |label, instance, luck| {
        f64::from((label == "new") == (instance < 100)) + 0.1 * luck.random::<f64>()
    });
    assert_eq!(count(&hundred_comparisons(&game, 30), Verdict::Worse), 100);
}

#[test]
fn a_script_that_ignores_its_seed_has_an_exact_gain() {
    let game = Script::new(3, |label, instance, _| {
        instance as f64 + if label == "new" { 36.0 } else { 0.0 }
    });
    let comparison = tournament(&game).compare(Stopping::default()).unwrap();
    let gain = comparison.gain.unwrap();
    assert_eq!(comparison.verdict, Verdict::Better);
    assert_eq!((gain.low, gain.mean, gain.high), (36.0, 36.0, 36.0));
}

#[test]
fn no_scenario_counts_below_the_floor_in_the_default_order() {
    let game = Shares::new(6, |label, scenario, luck| match (label, scenario) {
        ("new", 0) => luck.random_range(-60.0..-40.0),
        ("new", _) => luck.random_range(0.7..0.9),
        _ => luck.random_range(0.0..0.2),
    });
    let standings = tournament(&game).seeds(20).run().unwrap();
    let first = &standings.entries[0];
    assert_eq!(first.candidate.label, "new");
    assert!(!first.place.is_tied());
    // Five scenarios near 0.8, and one that counts as -1, have a mean of 0.5.
    assert!((first.floored_share.unwrap().mean - 0.5).abs() < 0.02);
    assert!(first.share.unwrap().mean < -7.0);

    let plain = tournament(&game)
        .seeds(20)
        .rank_by(RankBy::Mean)
        .run()
        .unwrap();
    assert_eq!(plain.entries[0].candidate.label, "old");
}

#[test]
fn a_rivals_disasters_do_not_make_it_a_possible_winner() {
    let game = Shares::new(12, |label, _, luck| match label {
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
