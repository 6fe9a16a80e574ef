//! Tests that the final test claims no gain which rare disasters cancel, and still proves real
//! gains.

use tuner::{
    AskAndTell, Context, Description, Error, Outcome, Proposal, Scenario, Solver, Trial, Verdict,
};

use super::*;

/// An objective whose shares are declared to lie between 0 and 1.
struct Bounded<F> {
    /// The number of scenarios, which are all alike.
    scenarios: usize,
    /// Returns a dive's result from the value of `x0` and the seed's luck, which is uniform from 0
    /// to 1.
    result: F,
}

impl<F: Fn(f64, f64) -> f64 + Sync> Objective for Bounded<F> {
    fn describe(&self) -> Description {
        let scenarios = (0..self.scenarios).map(|index| Scenario::new(index.to_string()));
        Description::new("Bounded", Goal::Raise, scenarios)
            .at_least(0.0)
            .at_most(1.0)
    }

    fn evaluate(&self, candidates: &[Candidate], _: usize, seed: u64) -> Trial {
        let luck = ChaCha8Rng::seed_from_u64(seed).random();
        let play =
            |candidate: &Candidate| Outcome::new((self.result)(candidate.values.real("x0"), luck));
        Trial::new(candidates.iter().map(play).collect())
    }
}

/// A solver that answers `x0 = 1` without playing, so that the verdict depends on the final test
/// alone. The test then gets nearly the whole budget, and spends two dives on each trial.
pub struct Top;

impl AskAndTell for Top {
    fn name(&self) -> &str {
        "top"
    }

    fn ask(&mut self, _: &Context) -> Result<Vec<Proposal>, Error> {
        Ok(Vec::new())
    }

    fn answer(&mut self, context: &Context) -> Option<Values> {
        Some(context.values_at(&[1.0]))
    }
}

/// Tests the answer of [`Top`] in this many `runs`, and returns how many of them prove a gain.
fn proven_gains(objective: &dyn Objective, budget: u64, runs: u64) -> usize {
    let verdict = |seed| {
        tuner(objective, &reals(1), budget)
            .custom_solver(Top)
            .seed(seed)
            .run()
            .unwrap()
            .verdict
    };
    (0..runs)
        .map(verdict)
        .filter(|&verdict| verdict == Verdict::Improved)
        .count()
}

#[test]
fn a_steady_gain_that_rare_disasters_cancel_is_not_claimed() {
    // A higher `x0` gains a little on most seeds and loses everything on a few. The mean is always
    // 0.9.
    let gamble = |x0: f64, luck: f64| {
        let risk = 0.03 * x0;
        if luck < risk { 0.0 } else { 0.9 / (1.0 - risk) }
    };
    for (scenarios, budget) in [(1, 64), (8, 110), (8, 640)] {
        let false_gains = proven_gains(
            &Bounded {
                scenarios,
                result: gamble,
            },
            budget,
            100,
        );
        assert!(false_gains <= 5, "{false_gains} of 100 in {scenarios}");
    }
}

#[test]
fn a_real_gain_in_wins_is_found_by_30_to_300_trials() {
    for (scenarios, budget, gain) in [(8, 64, 0.4), (32, 140, 0.2), (32, 640, 0.05)] {
        // The start wins 40% of its games, and the answer wins `gain` more.
        let game = |skill: f64, luck: f64| f64::from(luck < 0.4 + gain * skill.floor());
        let found = proven_gains(
            &Bounded {
                scenarios,
                result: game,
            },
            budget,
            40,
        );
        assert!(found >= 34, "{found} of 40 in {scenarios} at {budget}");
    }
}

#[test]
fn a_gain_without_noise_counts_however_large_the_offset() {
    let exact = FnObjective::new(Goal::Lower, |values, _| 1e6 - values.real("x0"));
    assert_eq!(proven_gains(&exact, 40, 5), 5);
}

#[test]
fn a_gain_without_noise_has_no_doubt() {
    let exact = FnObjective::new(Goal::Lower, |values, _| (values.real("x0") - 0.8).powi(2));
    for budget in [60, 100, 1000] {
        let tuning = tuner(&exact, &reals(1), budget).run().unwrap();
        let gain = tuning.test.unwrap().gain;
        assert_eq!(tuning.verdict, Verdict::Improved);
        assert_eq!((gain.low, gain.high), (gain.mean, gain.mean));
    }
}

/// Returns a number from 0 to 1 that depends on the seed alone.
fn luck_of(seed: u64) -> f64 {
    ChaCha8Rng::seed_from_u64(!seed).random()
}

#[test]
fn disasters_that_only_the_search_has_met_cancel_the_gain() {
    // Each unit of `x0` gains 1 in ordinary dives, and loses 2 on average to disasters. They are so
    // rare that a test of 180 trials often misses them. The evolution strategy clips outliers, so
    // it is drawn to a high `x0`.
    let gamble = FnObjective::new(Goal::Raise, |values, seed| {
        let daring = values.real("x0") - 0.2;
        let disaster = if luck_of(seed) < 0.01 * daring {
            200.0
        } else {
            0.0
        };
        daring - disaster + 0.3 * noise(values, seed)
    });
    let (mut losing_answers, mut cancelled) = (0, 0);
    for seed in 0..20 {
        let run = tuner(&gamble, &reals(1), 6000).solver(Solver::Evolution);
        let tuning = run.seed(seed).run().unwrap();
        if tuning.best.real("x0") > 0.3 {
            assert_ne!(tuning.verdict, Verdict::Improved, "seed {seed}");
            losing_answers += 1;
        }
        let missed = tuning.rejected.and_then(|answer| answer.missed_disasters);
        cancelled += u32::from(missed.is_some());
    }
    println!("{losing_answers} losing answers, {cancelled} cancelled");
    assert!(losing_answers <= 2 && cancelled >= 3);
}

#[test]
fn a_cliff_beside_the_answer_does_not_cancel_its_gain() {
    let cliff = noisy(0.05, |values| match values.real("x0") {
        x if x > 0.8 => -1e6,
        x => x,
    });
    for seed in 0..10 {
        let tuning = tuner(&cliff, &reals(1), 600).seed(seed).run().unwrap();
        if tuning.answer().real("x0") <= 0.8 {
            assert_eq!(tuning.verdict, Verdict::Improved, "seed {seed}");
        }
    }
}

#[test]
fn seeds_that_hurt_everyone_do_not_cancel_a_gain() {
    let storms = FnObjective::new(Goal::Raise, |values, seed| {
        let storm = if luck_of(seed) < 0.03 { 200.0 } else { 0.0 };
        values.real("x0") - storm + 0.05 * noise(values, seed)
    });
    for seed in 0..10 {
        let tuning = tuner(&storms, &reals(1), 1000).seed(seed).run().unwrap();
        assert_eq!(tuning.verdict, Verdict::Improved, "seed {seed}");
    }
}

#[test]
fn a_short_run_seldom_answers_with_a_gamble_that_loses() {
    let gamble = FnObjective::new(Goal::Raise, |values, seed| {
        let stakes = if noise(values, seed) < -1.3 {
            -20.0
        } else {
            1.0
        };
        stakes * values.real("x0") + 0.2 * noise(values, !seed)
    });
    let risk = |seed| {
        tuner(&gamble, &reals(1), 300)
            .seed(seed)
            .run()
            .unwrap()
            .best
            .real("x0")
    };
    let risks: Vec<f64> = (0..100).map(risk).collect();
    let worse_than_start = risks.iter().filter(|&&risk| risk > 0.2).count();
    assert!(worse_than_start <= 20, "{risks:?}");
}
