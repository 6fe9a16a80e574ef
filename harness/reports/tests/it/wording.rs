//! Tests that pages use one name for each figure, and say how failures and noise affect it.

use isnork_parameters::{Parameter, Space};
use isnork_reports::{handout, scan_report, tournament_report};
use isnork_tournament::scan::Scan;
use isnork_tournament::{
    Aftermath, Candidate, Description, FailedAs, Goal, Objective, Outcome, Scenario, Standings,
    Terms, Tournament, Trial,
};

use crate::text::assert_says;

/// A game of four scenarios with a floor, whose outcome is a function of the entry's `x`, the scenario
/// and the seed.
struct Game(fn(i64, usize, u64) -> Outcome);

impl Objective for Game {
    fn describe(&self) -> Description {
        let scenarios = ["p", "q", "r", "s"].map(Scenario::new);
        let mut about = Description::new("Game", Goal::Raise, scenarios)
            .terms(Terms::new("dive", "score", "share").weight("ceiling"));
        about.floor = Some(-1.0);
        about
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |entry: &Candidate| (self.0)(entry.values.integer("x"), scenario, seed);
        Trial::new(candidates.iter().map(play).collect()).weight(100.0)
    }
}

fn entry(label: &str, x: i64) -> Candidate {
    let space = Space::new([Parameter::integer("x", 0..=1, x)]).unwrap();
    Candidate::new("any", space.defaults()).labelled(label)
}

/// Returns a tournament of `ann`, whose `x` is 0, and `bob`, whose `x` is 1.
fn tournament(game: &Game) -> Tournament<'_> {
    Tournament::new(game, [entry("ann", 0), entry("bob", 1)]).seeds(40)
}

/// Returns a dive that failed in this minute, and had this value after it was played out to the end.
fn played_out(minute: u16, value: f64) -> Outcome {
    let mut outcome = Outcome::failed(format!("failed in minute {minute}"));
    outcome.aftermath = Some(Box::new(Aftermath {
        played_out: Outcome::new(value),
        so_far: Outcome::new(value),
    }));
    outcome
}

/// Scans `x` at 0 and 1, and returns the results with their report.
fn scan(game: &Game) -> (Standings, String) {
    let scan = Scan::new(["x=0,1"]).unwrap();
    let points = scan.points(&[entry("ann", 0)]).unwrap();
    let standings = Tournament::new(game, points)
        .seeds(4)
        .without_rankings()
        .run()
        .unwrap();
    let page = scan_report(&standings, &scan.surfaces(&standings));
    (standings, page)
}

#[test]
fn the_floored_share_is_never_called_the_share() {
    let game = Game(|x, scenario, _| match (x, scenario) {
        (0, 0) => Outcome::new(-900.0),
        (0, _) => Outcome::new(80.0),
        _ => Outcome::new(10.0),
    });
    let standings = tournament(&game).run().unwrap();

    let report = tournament_report(&standings);
    assert_says(&report, "(floored share 35.0%)");
    assert_says(&report, "Entry Floored share");
    assert_says(&report, "share −165.0%");
    let own = handout(&standings, 0);
    assert_says(&own, "Rank 1 of 2, by floored share. Floored share 35.0%");
    assert_says(&own, "Share −165.0%");

    let (points, _) = scan(&game);
    let floored = points.entries[1].floored_share.unwrap().mean;
    assert!((floored - 0.35).abs() < 1e-9, "{floored}");
}

#[test]
fn a_lead_that_is_noise_is_called_so_before_any_part_of_the_suite_is_blamed() {
    let game = Game(|x, scenario, seed| match (x, scenario) {
        (0, 0) => Outcome::new(if seed % 2 == 0 { 100.0 } else { -80.0 }),
        (0, _) => Outcome::new(-1.0),
        _ => Outcome::new(0.0),
    });
    let standings = tournament(&game).run().unwrap();
    assert!(standings.decider.is_some());

    let report = tournament_report(&standings);
    assert_says(
        &report,
        "but its lead of 1.75 percentage points over bob may be only noise.",
    );
    assert_says(
        &report,
        "is not clear, and may be only noise. One scenario decides",
    );
    assert!(!report.contains("rests on one part"));
}

#[test]
fn a_clear_lead_may_still_rest_on_one_part_of_the_suite() {
    let game = Game(|x, scenario, seed| match (x, scenario) {
        (0, 0) => Outcome::new(80.0 + (seed % 5) as f64),
        (0, _) => Outcome::new(-1.0),
        _ => Outcome::new(0.0),
    });
    let report = tournament_report(&tournament(&game).run().unwrap());
    assert_says(
        &report,
        "but its lead rests on one part of the suite. One scenario decides",
    );
}

#[test]
fn a_scan_says_truly_whether_its_figures_include_failed_dives() {
    let (standings, page) = scan(&Game(|x, _, seed| match (x, seed) {
        (1, 1) => played_out(9, -40.0),
        _ => Outcome::new(40.0),
    }));
    assert!((standings.entries[1].share.unwrap().mean - 0.2).abs() < 1e-9);
    assert_says(&page, "figure includes its failed dives");

    let (standings, page) = scan(&Game(|x, _, seed| match (x, seed) {
        (1, 1) => Outcome::failed("no result"),
        _ => Outcome::new(40.0),
    }));
    assert!((standings.entries[1].share.unwrap().mean - 0.4).abs() < 1e-9);
    assert_says(&page, "figure leaves its failed dives out");
}

#[test]
fn a_failed_worst_dive_says_so_and_shows_no_rivals_score() {
    let game = Game(|x, _, seed| match (x, seed) {
        (0, 3) => played_out(9, -46.0),
        (0, _) => Outcome::new(75.0),
        _ => Outcome::new(37.0),
    });
    let handout_under =
        |failed_as| handout(&tournament(&game).failed_as(failed_as).run().unwrap(), 0);
    let failed = "Worst : failed on p, seed 3. Played out to the end, it came to share −46.0% (score −46, ceiling 100).";

    assert_says(&handout_under(FailedAs::PlayedOut), failed);
    assert_says(
        &handout_under(FailedAs::Value(0.0)),
        &format!("{failed} It counts as share 0.0%"),
    );
    let as_worst = handout_under(FailedAs::Worst);
    assert_says(&as_worst, failed);
    assert!(!as_worst.contains("score 37"));
}

#[test]
fn an_entry_that_did_not_start_is_marked() {
    let game = Game(|x, _, _| match x {
        0 => played_out(0, 0.0),
        _ => Outcome::new(-50.0),
    });
    let standings = tournament(&game).run().unwrap();

    let report = tournament_report(&standings);
    assert_says(
        &report,
        "bob comes first (share −50.0%), as the only entry that started.",
    );
    assert_says(&report, "ann did not start, so it ranks last");
    assert_says(&report, "2 ann any did not start");
    assert_says(
        &handout(&standings, 1),
        "Rank 2 of 2. Your player did not start",
    );
    assert!(!handout(&standings, 0).contains("ann "));

    let nobody = Game(|_, _, _| played_out(0, 0.0));
    assert_says(
        &tournament_report(&tournament(&nobody).run().unwrap()),
        "No entry started.",
    );
}
