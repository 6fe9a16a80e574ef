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
