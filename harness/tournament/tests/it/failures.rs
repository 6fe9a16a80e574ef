//! Failed dives in an entry's losses, its worst dive and its rank, under every grading.

use isnork_parameters::Values;
use isnork_tournament::{
    Aftermath, Candidate, Cause, Description, FailedAs, Goal, Loss, Objective, Outcome, RankBy,
    RunOptions, SavedRun, Scenario, Stopping, Terms, Tournament, Trial,
};

use crate::find;

const CEILING: f64 = 100.0;
const SEEDS: u64 = 4;
// The indices of the game's two causes of loss, and of the cause that a tournament adds.
const MISSED: usize = 0;
const TOLL: usize = 1;
const FAILURE: usize = 2;

const GRADINGS: [FailedAs; 6] = [
    FailedAs::PlayedOut,
    FailedAs::SoFar,
    FailedAs::Last,
    FailedAs::Ignored,
    FailedAs::Worst,
    FailedAs::Value(0.0),
];

/// A game in which an entry's label decides how it plays. The game declares no cause of loss for
/// failures, so the tournament has to add that cause.
struct Road;

/// Returns the outcome of a dive that lost these amounts.
fn losing(missed: f64, toll: f64) -> Outcome {
    let loss = |cause: usize, amount| Loss {
        cause: cause as u8,
        item: None,
        moment: 0,
        amount,
    };
    let mut outcome = Outcome::new(CEILING - missed - toll).columns([toll]);
    outcome.losses = vec![loss(MISSED, missed), loss(TOLL, toll)];
    outcome
}

/// Returns the outcome of a dive that failed in this minute, and that the game played out.
fn failing_in(minute: u16, so_far: Outcome, played_out: Outcome) -> Outcome {
    let mut outcome = Outcome::failed(format!("driver 0 failed in minute {minute}: a flat tyre"));
    outcome.aftermath = Some(Box::new(Aftermath { played_out, so_far }));
    outcome
}

impl Objective for Road {
    fn describe(&self) -> Description {
        let mut about =
            Description::new("Road", Goal::Raise, ["north", "south"].map(Scenario::new))
                .terms(Terms::new("dive", "score", "share").weight("ceiling"))
                .columns(["toll"]);
        let cause = |name: &str| Cause {
            name: name.into(),
            phrase: name.into(),
        };
        about.causes = vec![cause("missed"), cause("toll")];
        about.floor = Some(-1.0);
        about
    }

    fn evaluate(&self, candidates: &[Candidate], _: usize, seed: u64) -> Trial {
        let play = |candidate: &Candidate| match (candidate.label.as_str(), seed) {
            ("crashy", 2) => failing_in(50, losing(70.0, 0.0), losing(70.0, 76.0)),
            ("crashy", _) => losing(20.0, 0.0),
            ("rival", _) => losing(0.0, 40.0),
            ("reckless", _) => losing(0.0, 400.0),
            ("late", _) => failing_in(1, losing(100.0, 0.0), losing(100.0, 500.0)),
            ("unbuilt", _) => Outcome::failed("it does not compile"),
            _ => failing_in(0, losing(100.0, 0.0), losing(100.0, 0.0)),
        };
        Trial::new(candidates.iter().map(play).collect()).weight(CEILING)
    }
}

/// Returns a tournament of these entries. The entry `unbuilt` cannot be launched.
fn tournament(labels: &[&str]) -> Tournament<'static> {
    let entry = |&label: &&str| {
        let mut candidate = Candidate::new(label, Values::default());
        if label == "unbuilt" {
            candidate.problem = Some("it does not compile".to_owned());
        }
        candidate
    };
    Tournament::new(&Road, labels.iter().map(entry)).seeds(SEEDS)
}

#[track_caller]
fn assert_close(figure: f64, expected: f64) {
    assert!(
        (figure - expected).abs() < 1e-9,
        "{figure} is not {expected}"
    );
}

#[test]
fn a_failed_dive_loses_its_whole_gap_to_failure_in_a_stored_run_under_any_grading() {
    let folder = tempfile::tempdir().unwrap();
    let options = RunOptions::new().folder(folder.path());
    tournament(&["crashy", "rival"])
        .options(options)
        .run()
        .unwrap();
    let saved = SavedRun::open(folder.path()).unwrap();

    // Three dives in four miss 20 points. The fourth fails, and counts as the score in each comment.
    for (failed_as, missed, failure) in [
        (FailedAs::PlayedOut, 0.15, 0.365), // -46
        (FailedAs::SoFar, 0.15, 0.175),     // 30
        (FailedAs::Worst, 0.15, 0.1),       // 60
        (FailedAs::Value(0.0), 0.15, 0.25),
        (FailedAs::Last, 0.2, 0.0),
        (FailedAs::Ignored, 0.2, 0.0),
    ] {
        let regraded = Tournament::saved(&saved).unwrap().failed_as(failed_as);
        let standings = regraded.run().unwrap();
        let crashy = find(&standings, "crashy");
        let losses = &crashy.losses.by_cause;

        assert_eq!(standings.description.causes[FAILURE].name, "failure");
        assert_close(losses[MISSED], missed);
        assert_close(losses[TOLL], 0.0);
        assert_close(losses[FAILURE], failure);
        assert_close(losses.iter().sum(), 1.0 - crashy.share.unwrap().mean);
        assert_close(find(&standings, "rival").losses.by_cause[FAILURE], 0.0);

        let table = std::fs::read_to_string(folder.path().join("losses.csv")).unwrap();
        assert_eq!(table.contains("crashy,failure,"), failure > 0.0, "{table}");
    }
}

#[test]
fn a_rivals_figures_never_become_the_entrys_own() {
    let tournament = tournament(&["crashy", "rival"]).failed_as(FailedAs::Worst);
    let standings = tournament.run().unwrap();
    let crashy = find(&standings, "crashy");

    assert_eq!(crashy.column_means, [0.0]);
    let failure = crashy.worst.as_ref().unwrap().failure.as_ref().unwrap();
    assert_eq!(failure.counted_value, None);
}

#[test]
fn the_worst_dive_may_be_a_failed_one() {
    for failed_as in GRADINGS {
        let tournament = tournament(&["crashy", "rival"]).failed_as(failed_as);
        let standings = tournament.run().unwrap();
        let crashy = find(&standings, "crashy");

        let worst = crashy.worst.as_ref().unwrap();
        assert_eq!((worst.seed, worst.value), (2, -46.0), "{failed_as:?}");
        let failure = worst.failure.as_ref().unwrap();
        assert!(failure.message.contains("a flat tyre"));
        assert_eq!(crashy.best.as_ref().unwrap().value, 80.0);
    }

    // A failure that counts as more than the finished dives is not the worst dive.
    let generous = tournament(&["crashy"]).failed_as(FailedAs::Value(90.0));
    let worst = generous.run().unwrap().entries.remove(0).worst.unwrap();
    assert_eq!((worst.value, worst.failure), (80.0, None));
}

#[test]
fn the_loss_to_failure_opens_its_replay_in_the_minute_of_the_failure() {
    let standings = tournament(&["crashy"]).run().unwrap();
    let largest = &standings.entries[0].losses.by_item[0];

    assert_eq!(largest.phrase(&standings.description), "failed dives");
    assert_eq!(largest.dive.as_ref().unwrap().seed, 2);
    assert_eq!(largest.anchor, "#t=50");
}

#[test]
fn a_comparison_lists_failure_only_where_it_cost_something() {
    let losses = |labels| {
        let comparison = tournament(labels).compare(Stopping::default());
        comparison.unwrap().losses
    };
    let with_failures = losses(&["rival", "crashy"]);
    // One of the eight pairs has seed 2, whose failure loses 146% of the ceiling.
    assert_close(with_failures[FAILURE].after, 1.46 / 8.0);
    assert_close(with_failures[TOLL].after, 0.0);
    assert_eq!(losses(&["rival", "reckless"]).len(), 2);
}

#[test]
fn entries_that_never_start_rank_last_under_every_grading_and_order() {
    let orders = [
        RankBy::FlooredMean,
        RankBy::Mean,
        RankBy::MeanRank,
        RankBy::InterquartileMean,
    ];
    for failed_as in GRADINGS {
        for rank_by in orders {
            // Both entries that play score far below the 0 of a team that stays at home.
            let tournament = tournament(&["unbuilt", "stalls", "reckless", "late"]);
            let standings = tournament
                .failed_as(failed_as)
                .rank_by(rank_by)
                .run()
                .unwrap();
            let grading = format!("{failed_as:?}, {rank_by:?}");

            for (place, entry) in standings.entries.iter().enumerate() {
                let plays = ["reckless", "late"].contains(&entry.candidate.label.as_str());
                assert_eq!(entry.has_started, plays, "{grading}");
                assert_eq!(place < 2, plays, "{grading}");
                for own in entry.places.iter().chain([&entry.place]) {
                    let is_placed = if plays {
                        own.worst_rank <= 2
                    } else {
                        own.best_rank >= 3
                    };
                    assert!(is_placed, "{grading}: {own:?}");
                }
            }
            assert_eq!(standings.dives_against(2, 0).won, 0, "{grading}");
            assert!(standings.lead_over_next(1).is_none(), "{grading}");
        }
    }
}
