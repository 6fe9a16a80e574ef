//! What a run reports is true.

use std::collections::HashMap;

use tuner::{
    Bound, Candidate, Description, Error, FnObjective, Goal, Objective, Outcome, Parameter,
    RunOptions, Scenario, Solver, Space, Trial, Values, Verdict,
};

use crate::rare_disasters::Top;
use crate::{bowl, files, noise, noisy, reals, trials, tuner};

/// Scenarios that each have a weight and a level of noise. The true share of each is the bowl.
struct Suite(Vec<(f64, f64)>);

impl Objective for Suite {
    fn describe(&self) -> Description {
        Description::new(
            "Suite",
            Goal::Raise,
            (0..self.0.len()).map(|s| Scenario::new(s.to_string()).setting("scenario", s)),
        )
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let (weight, level) = self.0[scenario];
        let weight = weight * (1 + seed % 3) as f64;
        let play = |c: &Candidate| {
            Outcome::new(weight * (bowl(&c.values) + level * noise(&c.values, seed)))
        };
        Trial::new(candidates.iter().map(play).collect()).weight(weight)
    }
}

#[test]
fn the_interval_covers_the_true_gain_95_times_in_100() {
    let space = reals(1);
    let suite = Suite(vec![
        (1.0, 0.1),
        (1000.0, 0.6),
        (30.0, 0.2),
        (0.0, 1.0),
        (5.0, 0.1),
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
            let answer = tuning.rejected.map_or(tuning.best, |it| it.values);
            assert_eq!(answer.real("x0"), 1.0);
            hits +=
                u32::from((gain.low..=gain.high).contains(&(bowl(&answer) - bowl(&tuning.start))));
        }
        assert!((276..=294).contains(&hits), "{hits} of 300");
    }
}

#[test]
fn a_flat_objective_seldom_yields_a_proven_gain_and_shows_the_answers_real_interval() {
    let (space, flat) = (reals(3), noisy(1.0, |_| 5.0));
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
        let suite = Suite(vec![(1.0, 0.1); 3]);
        let options = RunOptions::new().folder(folder.path());
        let tuning = tuner(&suite, &reals(2), 2000)
            .solver(solver)
            .options(options)
            .run()
            .unwrap();
        let (rows, mut phase_of) = (trials(folder.path()), HashMap::new());
        assert!(
            rows.len() as u64 == tuning.dives_used && (1950..=2000).contains(&rows.len()),
            "{solver}"
        );
        for row in &rows {
            assert_eq!(
                *phase_of.entry(&row["seed"]).or_insert(&row["phase"]),
                &row["phase"]
            );
        }
        for phase in ["search", "validate", "choose", "test", "importance"] {
            assert!(
                phase_of.values().any(|used| *used == phase)
                    || (solver, phase) == (Solver::Model, "choose"),
                "{solver} has no {phase}"
            );
        }
        let [best, _, summary] = files(folder.path());
        assert_eq!(reals(2).parse(&best).unwrap(), tuning.best);
        let summary: serde_json::Value = serde_json::from_str(&summary).unwrap();
        assert_eq!(summary["test"]["gain_low"], tuning.test.unwrap().gain.low);
    }
}

#[test]
fn any_budget_is_kept_to_or_refused() {
    for scenarios in [1, 7, 50] {
        let suite = Suite(vec![(1.0, 0.1); scenarios]);
        for (budget, &solver) in (0..330).step_by(7).zip(Solver::ALL.iter().cycle()) {
            match tuner(&suite, &reals(6), budget).solver(solver).run() {
                Ok(tuning) => assert!(
                    tuning.dives_used <= budget && tuning.by_scenario.iter().all(Option::is_some)
                ),
                Err(Error::Budget { least, .. }) => assert!(budget < least && least <= 150),
                Err(error) => panic!("{error}"),
            }
        }
    }
}

#[test]
fn losses_match_what_putting_a_parameter_back_costs() {
    for count in [3, 12] {
        let stakes = [1.0, 0.3, 0.0];
        let part = |values: &Values, i: usize| stakes[i.min(2)] * values.real(&format!("x{i}"));
        let objective = noisy(0.1, |values| part(values, 0) + part(values, 1));
        let (mut hits, mut losses) = (0, 0);
        for seed in 0..10 {
            let tuning = tuner(&objective, &reals(count), 1500)
                .solver(Solver::Evolution)
                .seed(seed)
                .run()
                .unwrap();
            assert_eq!(tuning.parameters[0].at_bound, Some(Bound::High));
            for (i, finding) in tuning.parameters.iter().enumerate() {
                let (loss, truth) = (
                    finding.loss.unwrap(),
                    part(&tuning.best, i) - part(&tuning.start, i),
                );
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
        assert!(
            failed
                .iter()
                .all(|row| row["reproduce"]
                    .contains(&format!("seed {} x={}", row["seed"], row["x"])))
        );
    }
}

fn is_tested(seed: u64) -> bool {
    seed.to_string().starts_with('4')
}

#[test]
fn an_answer_that_fails_more_often_than_the_start_is_turned_down() {
    let flaky = noisy(3.0, |values| values.real("x0"));
    let flaky = FnObjective::new(Goal::Raise, |values, seed| {
        let trial = flaky.evaluate(&[Candidate::new("toy", values.clone())], 0, seed);
        match values.real("x0") > 0.3 && is_tested(seed) && seed % 5 == 0 {
            true => f64::INFINITY,
            false => trial.outcomes[0].value.unwrap(),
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
    let (objective, mut probable) = (noisy(1.0, bowl), 0);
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
    let tested = |objective: &dyn Objective| {
        let folder = tempfile::tempdir().unwrap();
        let options = RunOptions::new().folder(folder.path());
        let tuning = tuner(objective, &reals(2), 200).options(options).run();
        assert_eq!(tuning.unwrap().verdict, Verdict::Improved);
        let rows = trials(folder.path());
        rows.iter().filter(|row| row["phase"] == "test").count()
    };
    assert!(tested(&noisy(0.02, bowl)) <= 12);
    assert!(tested(&noisy(0.0, bowl)) <= 12);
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
        run(&Suite(vec![(0.0, 1.0); 2])),
        Error::NoWeight { .. }
    ));
    assert!(matches!(run(&noisy(1.0, |_| f64::NAN)), Error::AllFail(_)));
    assert!(!parent.path().join("run").exists());
}
