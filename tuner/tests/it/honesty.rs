//! Tests that what a run reports is true: its intervals, its verdict, its count of dives and its
//! failures.

use std::collections::HashMap;

use tuner::{
    Bound, Candidate, Description, Error, FnObjective, Goal, Objective, Outcome, Parameter,
    RunOptions, Scenario, Solver, Space, Trial, Values, Verdict,
};

use crate::rare_disasters::Top;
use crate::{Files, bowl, files, noise, noisy, reals, trials, tuner};

/// An objective with several scenarios. The true share in each of them is [`bowl`].
struct Suite(Vec<Conditions>);

/// What sets one scenario of a [`Suite`] apart.
#[derive(Clone, Copy)]
struct Conditions {
    /// The smallest weight of a trial. Depending on the seed, a trial has up to three times as
    /// much.
    weight: f64,
    /// The standard deviation of the share.
    noise_level: f64,
}

impl Conditions {
    fn new(weight: f64, noise_level: f64) -> Self {
        Self {
            weight,
            noise_level,
        }
    }
}

impl Objective for Suite {
    fn describe(&self) -> Description {
        let scenario = |index: usize| Scenario::new(index.to_string()).setting("scenario", index);
        Description::new("Suite", Goal::Raise, (0..self.0.len()).map(scenario))
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let Conditions {
            weight,
            noise_level,
        } = self.0[scenario];
        let weight = weight * (1 + seed % 3) as f64;
        let play = |candidate: &Candidate| {
            let values = &candidate.values;
            Outcome::new(weight * (bowl(values) + noise_level * noise(values, seed)))
        };
        Trial::new(candidates.iter().map(play).collect()).weight(weight)
    }
}

#[test]
fn the_interval_covers_the_true_gain_95_times_in_100() {
    let space = reals(1);
    let suite = Suite(vec![
        Conditions::new(1.0, 0.1),
        Conditions::new(1000.0, 0.6),
        Conditions::new(30.0, 0.2),
        Conditions::new(0.0, 1.0),
        Conditions::new(5.0, 0.1),
    ]);
    for objective in [&noisy(0.3, bowl) as &dyn Objective, &suite] {
        let mut hits = 0;
        for seed in 0..300 {
            let tuning = tuner(objective, &space, 300)
                .custom_solver(Top)
                .seed(seed)
                .run()
                .unwrap();
            let gain = tuning.test.unwrap().gain;
            assert_eq!(tuning.answer().real("x0"), 1.0);
            let true_gain = bowl(tuning.answer()) - bowl(&tuning.start);
            hits += u32::from((gain.low..=gain.high).contains(&true_gain));
        }
        assert!((276..=294).contains(&hits), "{hits} of 300");
    }
}

#[test]
fn a_flat_objective_seldom_yields_a_proven_gain_and_shows_the_answers_real_interval() {
    let space = reals(3);
    let flat = noisy(1.0, |_| 5.0);
    let mut improved = 0;
    for seed in 0..400 {
        let solver = Solver::ALL[seed as usize % Solver::ALL.len()];
        let run = tuner(&flat, &space, 200).solver(solver).seed(seed);
        let tuning = run.run().unwrap();
        improved += u32::from(tuning.verdict == Verdict::Improved);
        let won_the_test = tuning.test.unwrap().gain.mean > 0.0;
        if tuning.verdict == Verdict::Probable {
            assert!(won_the_test, "seed {seed}");
        }
        if tuning.verdict == Verdict::NoGain {
            assert_eq!(tuning.best, space.defaults());
            let gain = tuning.test.unwrap().gain;
            assert_eq!(gain.low < gain.high, tuning.rejected.is_some());
        }
    }
    assert!(improved <= 20, "{improved} of 400");
    let constant = FnObjective::new(Goal::Raise, |_, _| 1.0);
    assert_eq!(
        tuner(&constant, &space, 400).run().unwrap().verdict,
        Verdict::NoGain
    );
}

#[test]
fn the_budget_counts_every_phase_and_no_two_share_a_seed() {
    for &solver in Solver::ALL {
        let folder = tempfile::tempdir().unwrap();
        let suite = Suite(vec![Conditions::new(1.0, 0.1); 3]);
        let options = RunOptions::new().folder(folder.path());
        let tuning = tuner(&suite, &reals(2), 2000)
            .solver(solver)
            .options(options)
            .run()
            .unwrap();
        let rows = trials(folder.path());
        let mut phase_of = HashMap::new();
        assert_eq!(rows.len() as u64, tuning.dives_used, "{solver}");
        assert!((1950..=2000).contains(&rows.len()), "{solver}");
        for row in &rows {
            let first_phase = *phase_of.entry(&row["seed"]).or_insert(&row["phase"]);
            assert_eq!(first_phase, &row["phase"]);
        }
        for phase in ["search", "validate", "choose", "test", "importance"] {
            // The model usually has a single finalist, and then needs no race.
            let is_optional = solver == Solver::Model && phase == "choose";
            let is_played = phase_of.values().any(|played| *played == phase);
            assert!(is_played || is_optional, "{solver} has no {phase}");
        }

        let Files { best, summary, .. } = files(folder.path());
        assert_eq!(reals(2).parse(&best).unwrap(), tuning.best);
        let summary: serde_json::Value = serde_json::from_str(&summary).unwrap();
        assert_eq!(summary["test"]["gain_low"], tuning.test.unwrap().gain.low);
    }
}

#[test]
fn any_budget_is_kept_to_or_refused() {
    for scenarios in [1, 7, 50] {
        let suite = Suite(vec![Conditions::new(1.0, 0.1); scenarios]);
        for (budget, &solver) in (0..330).step_by(7).zip(Solver::ALL.iter().cycle()) {
            match tuner(&suite, &reals(6), budget).solver(solver).run() {
                Ok(tuning) => {
                    assert!(tuning.dives_used <= budget);
                    assert!(tuning.by_scenario.iter().all(Option::is_some));
                }
                Err(Error::Budget { least, .. }) => assert!(budget < least && least <= 150),
                Err(error) => panic!("{error}"),
            }
        }
    }
}

#[test]
fn losses_match_what_putting_a_parameter_back_costs() {
    for count in [3, 12] {
        // The objective is linear in the first two parameters, and ignores all others.
        let slopes = [1.0, 0.3, 0.0];
        let effect = |values: &Values, i: usize| slopes[i.min(2)] * values.real(&format!("x{i}"));
        let objective = noisy(0.1, |values| effect(values, 0) + effect(values, 1));
        let (mut hits, mut losses) = (0, 0);
        for seed in 0..10 {
            let tuning = tuner(&objective, &reals(count), 1500)
                .solver(Solver::Evolution)
                .seed(seed)
                .run()
                .unwrap();
            assert_eq!(tuning.parameters[0].at_bound, Some(Bound::High));
            for (i, finding) in tuning.parameters.iter().enumerate() {
                let loss = finding.loss.unwrap();
                let truth = effect(&tuning.best, i) - effect(&tuning.start, i);
                assert!((loss.mean - truth).abs() < 0.1, "{finding:?}");
                hits += u32::from((loss.low..=loss.high).contains(&truth));
                losses += 1;
            }
        }
        assert!(hits * 100 >= losses * 88, "{hits} of {losses}");
    }
}

#[test]
fn values_that_panic_or_give_nan_are_recorded_and_cannot_win() {
    let space = Space::new([Parameter::real("x", 0.0..=1.0, 0.2)]).unwrap();
    let cliff = noisy(0.05, |values| match values.real("x") {
        x if x < 0.05 => panic!("too low"),
        x if x > 0.6 => f64::NAN,
        x => x,
    });
    for &solver in Solver::ALL {
        let folder = tempfile::tempdir().unwrap();
        let options = RunOptions::new().folder(folder.path());
        let tuning = tuner(&cliff, &space, 1500)
            .solver(solver)
            .options(options)
            .run()
            .unwrap();
        assert!(
            (0.4..=0.6).contains(&tuning.best.real("x")),
            "{solver}: {:?}",
            tuning.best
        );
        let failed: Vec<_> = trials(folder.path())
            .into_iter()
            .filter(|row| !row["failure"].is_empty())
            .collect();
        assert!(!failed.is_empty() && failed.len() as u64 == tuning.failure_count);
        for row in &failed {
            let dive = format!("seed {} x={}", row["seed"], row["x"]);
            assert!(row["reproduce"].contains(&dive), "{row:?}");
        }
    }
}

/// Returns whether `seed` belongs to the final test, whose seeds begin with the digit 4.
fn is_test_seed(seed: u64) -> bool {
    seed.to_string().starts_with('4')
}

#[test]
fn an_answer_that_fails_more_often_than_the_start_is_turned_down() {
    // High values score better, but they fail on a fifth of the final test's seeds.
    let flaky = FnObjective::new(Goal::Raise, |values, seed| {
        let x = values.real("x0");
        if x > 0.3 && is_test_seed(seed) && seed % 5 == 0 {
            f64::INFINITY
        } else {
            x + 3.0 * noise(values, seed)
        }
    });
    let tuning = tuner(&flaky, &reals(1), 2000).run().unwrap();
    assert_eq!(
        (tuning.verdict, &tuning.best),
        (Verdict::NoGain, &tuning.start)
    );
    assert!(tuning.rejected.unwrap().failed);
}

#[test]
fn a_gain_is_kept_when_both_sides_fail_now_and_then() {
    let flaky = FnObjective::new(Goal::Raise, |values, seed| match noise(values, !seed) {
        luck if luck < -1.3 => f64::NAN,
        _ => bowl(values) + 0.1 * noise(values, seed),
    });
    for seed in 0..20 {
        let tuning = tuner(&flaky, &reals(2), 300).seed(seed).run().unwrap();
        assert!(tuning.failure_count > 0);
        assert_eq!(tuning.verdict, Verdict::Improved, "seed {seed}");
    }
}

#[test]
fn a_likely_gain_is_kept_and_says_what_would_settle_it() {
    let objective = noisy(1.5, bowl);
    let mut probable = 0;
    for seed in 0..20 {
        let tuning = tuner(&objective, &reals(2), 300).seed(seed).run().unwrap();
        if tuning.verdict == Verdict::Probable {
            let gain = tuning.test.unwrap().gain;
            assert!(gain.low <= 0.0 && 0.0 < gain.high && tuning.dives_to_settle > Some(20));
            assert!(bowl(&tuning.best) > bowl(&tuning.start));
            probable += 1;
        }
    }
    assert!(probable >= 5, "{probable} of 20");
}

#[test]
fn the_test_stops_once_it_is_sure() {
    let test_dives = |objective: &dyn Objective| {
        let folder = tempfile::tempdir().unwrap();
        let options = RunOptions::new().folder(folder.path());
        let tuning = tuner(objective, &reals(2), 200).options(options).run();
        assert_eq!(tuning.unwrap().verdict, Verdict::Improved);
        let rows = trials(folder.path());
        rows.iter().filter(|row| row["phase"] == "test").count()
    };
    assert!(test_dives(&noisy(0.02, bowl)) <= 12);
    assert!(test_dives(&noisy(0.0, bowl)) <= 12);
}

#[test]
fn a_hopeless_run_ends_at_once_and_frees_its_folder() {
    let parent = tempfile::tempdir().unwrap();
    let run = |objective: &dyn Objective| {
        let options = RunOptions::new().folder(parent.path().join("run"));
        tuner(objective, &reals(1), u64::MAX)
            .options(options)
            .run()
            .unwrap_err()
    };
    assert!(matches!(
        run(&Suite(vec![Conditions::new(0.0, 1.0); 2])),
        Error::NoWeight { .. }
    ));
    assert!(matches!(run(&noisy(1.0, |_| f64::NAN)), Error::AllFail(_)));
    assert!(!parent.path().join("run").exists());
}
