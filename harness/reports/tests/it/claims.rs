//! Tests that a report claims no more than its figures support.

use std::sync::Mutex;

use isnork_parameters::{Parameter, Space, Values};
use isnork_reports::{scan_report, tournament_report};
use isnork_tournament::scan::Scan;
use isnork_tournament::{
    Candidate, FailedAs, FnObjective, Goal, RunOptions, Standings, Tournament,
};

use crate::text::main_of;

/// Returns an entry whose only parameter, `x`, has this value.
fn entry(label: &str, x: i64) -> Candidate {
    let space = Space::new([Parameter::integer("x", 0..=9, x)]).unwrap();
    Candidate::new("any", space.defaults()).labelled(label)
}

/// Plays 40 seeds on one thread. `score` is given an entry's `x` and the seed.
fn play(entries: Vec<Candidate>, score: impl Fn(i64, u64) -> f64 + Sync) -> Standings {
    let score = |values: &Values, seed| score(values.integer("x"), seed);
    let game = FnObjective::new(Goal::Raise, score);
    let tournament = Tournament::new(&game, entries).seeds(40);
    tournament
        .options(RunOptions::new().threads(1))
        .run()
        .unwrap()
}

/// Returns a pseudo-random whole number from −5 to 5.
fn luck(seed: u64) -> f64 {
    (seed * 7 % 11) as f64 - 5.0
}

#[test]
fn nobody_wins_while_an_erratic_entry_below_the_runner_up_may_be_better() {
    let entries = vec![entry("a", 0), entry("b", 1), entry("c", 2)];
    let standings = play(entries, |x, seed| {
        let spread = if x == 2 { 9.0 } else { 1.0 };
        spread * luck(seed) - (x * x) as f64
    });
    assert!(standings.lead(0, 1).unwrap().excludes_zero());
    assert!(standings.entries[0].place.is_tied());

    let page = tournament_report(&standings);
    assert!(page.contains("over c may be only noise") && !page.contains("a wins"));
}

#[test]
fn identical_entries_are_called_so() {
    let standings = play(vec![entry("a", 0), entry("b", 0)], |_, seed| luck(seed));
    for lead in [standings.lead(0, 0).unwrap(), standings.lead(0, 1).unwrap()] {
        assert_eq!((lead.low, lead.high), (0.0, 0.0));
    }
    assert!(tournament_report(&standings).contains("identical on all 40 evaluations"));
}

#[test]
fn playing_second_is_no_advantage() {
    // An entry scores 1 if it plays a seed straight after its rival did, and otherwise 0.
    let last_seed = Mutex::new(0);
    let standings = play(vec![entry("a", 0), entry("b", 1)], |_, seed| {
        let previous_seed = std::mem::replace(&mut *last_seed.lock().unwrap(), seed);
        f64::from(previous_seed == seed)
    });
    // The entries take turns to go first. The bound allows for the first and the last seed, whose
    // advantages may not cancel.
    assert!(standings.lead(0, 1).unwrap().mean < 3.0 / 40.0);
}

#[test]
fn a_failed_dive_that_counts_as_a_score_counts_in_the_means() {
    let game = FnObjective::new(
        Goal::Raise,
        |_, seed| if seed == 1 { f64::NAN } else { 8.0 },
    );
    let tournament = Tournament::new(&game, [entry("a", 0)]).seeds(4);
    let standings = tournament.failed_as(FailedAs::Value(0.0)).run().unwrap();
    assert_eq!(standings.entries[0].mean_value, 6.0);
}

/// The results of a scan, and its report.
struct Scanned {
    /// Whether each point is as good as the best.
    as_good: Vec<bool>,
    page: String,
}

/// Scans `x` from 0 to 2. `score` is given `x` and the seed.
fn scanned(score: impl Fn(i64, u64) -> f64 + Sync) -> Scanned {
    let scan = Scan::new(["x=0..2"]).unwrap();
    let standings = play(scan.points(&[entry("a", 0)]).unwrap(), score);
    let surfaces = scan.surfaces(&standings);
    let points = surfaces[0].overall.points.iter();
    Scanned {
        as_good: points.map(|point| point.is_as_good_as_best).collect(),
        page: scan_report(&standings, &surfaces),
    }
}

#[test]
fn a_poor_point_is_not_as_good_as_the_best_because_better_ones_fail() {
    let Scanned { as_good, page } = scanned(|x, seed| match (x, seed) {
        (1.., 1) => f64::NAN,
        _ => luck(seed) + 50.0 * x as f64,
    });
    assert_eq!(as_good, [false; 3]);
    assert!(page.contains("The good points fail") && page.contains("1 evaluation failed"));
}

#[test]
fn a_scan_is_flat_only_if_any_effect_is_known_to_be_small() {
    let noisy = |size| move |x: i64, seed: u64| luck(seed) + size * luck(seed * (x as u64 + 2));

    let flat = scanned(noisy(0.01)).page;
    assert!(flat.contains("Flat: none of the 3 points"));
    assert!(main_of(&flat).contains("as-good"));

    let inconclusive = scanned(noisy(9.0)).page;
    assert!(inconclusive.contains("Too few evaluations to tell"));
    assert!(!main_of(&inconclusive).contains("as-good"));
}
