//! Tests with the awkward features of real objectives: huge penalties, extreme scales, scores
//! without noise, a start that fails, and parameters that are only sometimes active.

use tuner::Verdict;

use super::*;

#[test]
fn a_penalty_of_any_size_does_not_hide_the_optimum() {
    for penalty in [1e3, 1e9, 1e300, f64::MAX] {
        let cost = FnObjective::new(Goal::Lower, |values, seed| match values.real("x0") {
            x if x > 0.85 => penalty,
            _ => 0.02 * noise(values, seed) - bowl(values),
        });
        let best = tuner(&cost, &reals(2), 300).run().unwrap().best;
        assert!(bowl(&best) > -0.02, "{penalty}: {:?}", best.assignments());
    }
}

#[test]
fn scores_of_any_scale_and_offset_give_the_same_answer() {
    for (scale, offset) in [(1e-200, 0.0), (1e200, 0.0), (1.0, 1e9)] {
        let score = FnObjective::new(Goal::Raise, |values, seed| {
            offset + scale * (bowl(values) + 0.02 * noise(values, seed))
        });
        let tuning = tuner(&score, &reals(2), 300).run().unwrap();
        assert_eq!(tuning.verdict, Verdict::Improved, "{scale}");
        assert!(bowl(&tuning.best) > -0.01, "{scale}");
    }
}

#[test]
fn the_answer_to_an_exact_score_is_no_worse_than_any_dive_of_the_search() {
    let rough = |values: &Values| bowl(values) + 0.1 * (90.0 * values.real("x0")).sin();
    for seed in 0..5 {
        let folder = tempfile::tempdir().unwrap();
        let objective = noisy(0.0, rough);
        let options = RunOptions::new().folder(folder.path());
        let run = tuner(&objective, &reals(2), 150).seed(seed);
        let best = rough(&run.options(options).run().unwrap().best);
        for row in trials(folder.path()) {
            if row["phase"] == "search" {
                assert!(row["value"].parse::<f64>().unwrap() <= best + 1e-6);
            }
        }
    }
}

#[test]
fn the_search_goes_on_when_the_start_fails() {
    let objective = noisy(0.05, |values| match values.real("x0") {
        x if x < 0.3 => f64::NAN,
        _ => bowl(values),
    });
    let tuning = tuner(&objective, &reals(2), 300).run().unwrap();
    assert_eq!(tuning.verdict, Verdict::Improved);
    assert!(bowl(&tuning.best) > -0.03);
}

#[test]
fn a_logarithmic_integer_behind_a_condition_is_found() {
    let space = Space::new([
        Parameter::boolean("cache.on", false),
        Parameter::log_integer("cache.size", 1..=1_000_000, 1).active_when("cache.on", ["true"]),
    ]);
    let objective = noisy(0.05, |values| {
        if values.boolean("cache.on") {
            // The best size is 100.
            1.0 - ((values.integer("cache.size") as f64).log10() - 2.0).abs()
        } else {
            0.0
        }
    });
    let best = tuner(&objective, &space.unwrap(), 300).run().unwrap().best;
    assert!(best.boolean("cache.on") && (70..140).contains(&best.integer("cache.size")));
}

#[test]
fn a_very_noisy_region_does_not_hide_a_quiet_optimum() {
    let truth =
        |values: &Values| -(values.real("x0") - 0.35).powi(2) - (values.real("x1") - 0.7).powi(2);
    let objective = FnObjective::new(Goal::Raise, |values, seed| {
        let level = if values.real("x0") > 0.7 { 2.0 } else { 0.015 };
        let symmetric = noise(values, seed) - noise(values, seed ^ (1 << 62));
        truth(values) + level * symmetric
    });
    let found = (0..16)
        .map(|seed| tuner(&objective, &reals(2), 400).seed(seed).run().unwrap())
        .filter(|tuning| truth(&tuning.best) > -0.03)
        .count();
    assert!(found >= 12, "{found} of 16");
}

#[test]
fn a_search_that_has_converged_does_not_forget_its_optimum() {
    // The seed's luck is the only noise, and it is far larger than the differences near the top.
    let product =
        |values: &Values| (1.0 + 8.0 * values.real("x0")) * (1.0 + 4.0 * values.real("x1"));
    let objective = FnObjective::new(Goal::Raise, |values, seed| {
        product(values) + (seed % 3) as f64
    });
    for seed in 0..20 {
        let tuning = tuner(&objective, &reals(2), 400).seed(seed).run().unwrap();
        let found = product(&tuning.best);
        assert!(found > 42.0, "seed {seed}: {found}");
    }
}
