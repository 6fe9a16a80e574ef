//! Tests of what relies on the model: the global search, cases and curves. The last tests cover how
//! a run spends its budget, and how it is timed and extended.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use tuner::{Curve, Description, Outcome, Scenario, Solver, Trial, Tuning, Verdict};

use super::*;

/// An objective whose scenarios have a `depth` from 0 to 3, a `size` and a `colour`. Only the depth
/// affects the results.
struct Suite<F> {
    scenarios: usize,
    /// Returns the result without noise, from the values and the scenario's depth.
    truth: F,
}

impl<F: Fn(&Values, f64) -> f64> Suite<F> {
    fn new(scenarios: usize, truth: F) -> Self {
        Self { scenarios, truth }
    }
}

impl<F: Fn(&Values, f64) -> f64 + Sync> Objective for Suite<F> {
    fn describe(&self) -> Description {
        let scenario = |index: usize| {
            let scenario = Scenario::new(index.to_string()).setting("depth", index % 4);
            scenario
                .setting("size", 10 + index / 4)
                .feature("colour", (index * 7 % 5) as f64)
        };
        Description::new("Suite", Goal::Raise, (0..self.scenarios).map(scenario))
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let depth = (scenario % 4) as f64;
        let play = |candidate: &Candidate| {
            let values = &candidate.values;
            Outcome::new((self.truth)(values, depth) + 0.2 * noise(values, seed))
        };
        Trial::new(candidates.iter().map(play).collect())
    }
}

/// A result for which the best `x0` is high in deep scenarios and low in shallow ones. The best
/// `x1` is 0.7 everywhere, and `x2` has no effect.
fn opposed(values: &Values, depth: f64) -> f64 {
    let wanted = if depth >= 2.0 { 0.9 } else { 0.1 };
    -2.0 * (values.real("x0") - wanted).powi(2) - (values.real("x1") - 0.7).powi(2)
}

/// Returns the curve of the parameter `name`.
fn curve<'a>(tuning: &'a Tuning, name: &str) -> &'a Curve {
    let mut curves = tuning.explanation.curves.iter();
    curves.find(|curve| curve.parameter == name).unwrap()
}

#[test]
fn a_number_behind_a_switch_and_one_label_in_forty_are_found() {
    let labels: Vec<String> = (0..40).map(|label| format!("l{label}")).collect();
    let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
    let space = Space::new([
        Parameter::boolean("on", false),
        Parameter::real("x", 0.0..=1.0, 0.1),
        Parameter::choice("label", &labels, "l0"),
    ]);
    let truth = |values: &Values| {
        let gated = if values.boolean("on") {
            values.real("x")
        } else {
            0.4
        };
        gated + 0.4 * f64::from(values.choice("label") == "l23")
    };
    for seed in 0..3 {
        let objective = noisy(0.4, truth);
        let tuning = tuner(&objective, space.as_ref().unwrap(), 1500)
            .seed(seed)
            .run()
            .unwrap();
        assert!(truth(&tuning.best) > 1.3, "{:?}", tuning.best.assignments());
        let pair = &tuning.explanation.interactions[0];
        assert!(pair.is_clear && !pair.parameters.contains(&"label".to_owned()));
    }
}

#[test]
fn adapting_finds_the_case_and_it_holds_in_unseen_scenarios() {
    let folder = tempfile::tempdir().unwrap();
    let suite = Suite::new(16, opposed);
    let options = RunOptions::new().folder(folder.path());
    let tuning = tuner(&suite, &reals(3), 2000)
        .adapt(true)
        .options(options)
        .run()
        .unwrap();
    assert_eq!(
        reals(3).parse(&files(folder.path()).best).unwrap(),
        tuning.best
    );
    for (index, scenario) in tuning.description.scenarios.iter().enumerate() {
        let cases = tuning.best.cases().iter();
        assert!(cases.filter(|case| case.holds(&scenario.features)).count() <= 1);
        let values = tuning.best.resolve(&scenario.features);
        assert!(
            opposed(&values, (index % 4) as f64) > -0.05,
            "{}",
            tuning.best.to_toml()
        );
    }
    assert!(
        tuning
            .best
            .cases()
            .iter()
            .any(|case| case.when().contains("depth"))
    );

    assert_eq!(tuning.held_out.len(), 3);
    assert!(tuning.held_out_test.unwrap().gain.mean > 0.1);
    let is_held_out = |row: &HashMap<String, String>| {
        let [depth, size] = ["depth", "size"].map(|name| row[name].parse::<usize>().unwrap());
        tuning.held_out.contains(&(depth + 4 * (size - 10)))
    };
    let rows = trials(folder.path());
    assert!(
        !rows
            .iter()
            .any(|row| row["phase"] == "search" && is_held_out(row))
    );
}

#[test]
fn adapting_is_advised_and_adds_cases_only_where_scenarios_differ() {
    let alike = Suite::new(8, |values: &Values, _| bowl(values));
    let opposed = Suite::new(8, opposed);
    let run = |suite, adapts, seed| {
        tuner(suite, &reals(3), 1200)
            .adapt(adapts)
            .seed(seed)
            .run()
            .unwrap()
    };
    let with_cases = (0..8).filter(|&seed| !run(&alike, true, seed).best.cases().is_empty());
    assert!(with_cases.count() <= 1);
    assert_eq!(run(&alike, false, 1).explanation.adapting_gain, None);

    // The best single `x0` is 0.5, which misses each scenario's optimum by 0.4 and so loses 0.32.
    let plain_runs: Vec<Tuning> = (0..8).map(|seed| run(&opposed, false, seed)).collect();
    let covering_intervals = plain_runs
        .iter()
        .map(|tuning| tuning.explanation.adapting_gain.unwrap())
        .filter(|gain| (gain.low..gain.high).contains(&0.32))
        .count();
    assert!(covering_intervals >= 7);

    let plain = &plain_runs[1];
    assert!(plain.best.cases().is_empty());
    let trends = &plain.explanation.trends;
    let clear_trends: Vec<_> = trends.iter().filter(|trend| trend.is_clear).collect();
    assert_eq!(clear_trends.len(), 1);
    assert_eq!(clear_trends[0].setting, "depth");
    assert_eq!(clear_trends[0].levels[0].curve.parameter, "x0");
}

#[test]
fn advice_for_a_level_beats_the_values_to_use_in_every_scenario_there() {
    // Each size has scenarios of every depth, and those want opposite values.
    let suite = Suite::new(8, opposed);
    let mut changes_advised = 0;
    for seed in 0..4 {
        let tuning = tuner(&suite, &reals(2), 1200).seed(seed).run().unwrap();
        for trend in &tuning.explanation.trends {
            for level in &trend.levels {
                let mut advised = tuning.best.clone();
                advised
                    .set_value(&level.curve.parameter, level.best.clone())
                    .unwrap();
                changes_advised += u32::from(advised != tuning.best);
                for scenario in &tuning.description.scenarios {
                    let features = &scenario.features;
                    let truth = |values| opposed(values, features.get("depth").unwrap());
                    let is_there = features.get(&trend.setting) == Some(level.setting);
                    assert!(
                        !is_there || truth(&advised) >= truth(&tuning.best),
                        "{level:?}"
                    );
                }
            }
        }
    }
    assert!(changes_advised >= 4);
}

#[test]
fn a_start_keeps_its_cases_for_the_parameters_that_are_fixed() {
    let text = "x0 = 0.1\n[[case]]\nwhen = \"depth >= 2\"\nx0 = 0.9\n";
    let suite = Suite::new(4, opposed);
    let start = reals(2).parse(text).unwrap();
    let tuner = Tuner::new(&suite, Candidate::new("toy", start.clone())).budget(600);
    let tuning = tuner.region(tuner::Region::all().fix("x0")).run().unwrap();
    assert_eq!(
        (&tuning.start, tuning.best.cases()),
        (&start, start.cases())
    );
    assert!((tuning.best.real("x1") - 0.7).abs() < 0.15);
}

#[test]
fn bands_cover_the_true_curves_and_an_idle_parameter_stays_put() {
    let hill = |values: &Values| {
        let [x, y] = ["x0", "x1"].map(|name| values.real(name));
        (-12.0 * (x - 0.6).powi(2) - 5.0 * (y - x).powi(2)).exp()
    };
    let (mut hits, mut points, mut flat, mut unmoved) = (0, 0, 0, 0);
    for seed in 0..10 {
        let objective = FnObjective::new(Goal::Lower, |values, seed| {
            0.3 * noise(values, seed) - hill(values)
        });
        let tuning = tuner(&objective, &reals(3), 1500).seed(seed).run().unwrap();
        for curve in &tuning.explanation.curves {
            for point in &curve.points {
                let mut values = tuning.best.clone();
                values
                    .set(&curve.parameter, &point.value.to_string())
                    .unwrap();
                let truth = hill(&tuning.best) - hill(&values);
                hits += u32::from((point.change.low..=point.change.high).contains(&truth));
                points += 1;
            }
        }
        assert!(!curve(&tuning, "x0").is_level() && tuning.best.real("x0").to_string().len() <= 5);
        flat += u32::from(curve(&tuning, "x2").is_level());
        unmoved += u32::from(tuning.best.real("x2") == 0.2);
    }
    assert!(hits * 100 >= points * 90, "{hits} of {points}");
    assert!(flat >= 9 && unmoved >= 6, "{flat} and {unmoved} of 10");
}

#[test]
fn a_curve_is_flat_only_if_any_effect_is_known_to_be_small() {
    let curves = |level: f64, budget| {
        // A change counts as small relative to the noise of one dive. The term that depends on the
        // seed alone makes that noise large, but cancels out when candidates are compared.
        let objective = FnObjective::new(Goal::Raise, move |values, seed| {
            values.real("x0") + (seed % 7) as f64 / 7.0 + level * noise(values, seed)
        });
        let tuning = tuner(&objective, &reals(2), budget).run().unwrap();
        ["x0", "x1"].map(|name| curve(&tuning, name).is_flat)
    };
    assert_eq!(curves(0.01, 600), [false, true]);
    assert_eq!(curves(5.0, 100), [false, false]);
}

#[test]
fn a_good_start_among_many_cliffs_is_improved() {
    // The result is a product of one factor for each parameter, which drops sharply above 0.6. Far
    // from the start, some factor has always dropped, and that hides the effect of the others.
    let plateau = |values: &Values| {
        let factor = |((parameter, value), rank): ((&Parameter, _), u32)| {
            let x = parameter.position(value);
            let cliff = 0.7 / (1.0 + (30.0 * (0.6 - x)).exp());
            1.0 - (cliff + 2.0 * (x - 0.35).powi(2)) / f64::from(rank).sqrt() / 2.0
        };
        values.iter().zip(1..).map(factor).product::<f64>()
    };
    let space = reals(20);
    for seed in 0..2 {
        let objective = noisy(0.3, plateau);
        let tuning = tuner(&objective, &space, 2000).seed(seed).run().unwrap();
        let start = plateau(&tuning.start);
        let best = plateau(&tuning.best);
        assert!(best > start + 0.05, "{start} to {best}");
    }
}

#[test]
fn the_test_of_a_small_gain_gets_more_dives_than_that_of_a_large_one() {
    let test_dives = |level: f64| {
        let folder = tempfile::tempdir().unwrap();
        let objective = noisy(level, bowl);
        let options = RunOptions::new().folder(folder.path());
        let tuning = tuner(&objective, &reals(1), 2000)
            .options(options)
            .run()
            .unwrap();
        assert!(bowl(&tuning.best) > -0.05);
        trials(folder.path())
            .iter()
            .filter(|row| row["phase"] == "test")
            .count()
    };
    assert!(test_dives(0.01) < 50 && test_dives(1.0) > 150);
}

#[test]
fn the_budget_that_a_time_fixes_repeats_the_run() {
    for solver in [Solver::Model, Solver::Evolution] {
        let timed = tempfile::tempdir().unwrap();
        let counted = tempfile::tempdir().unwrap();
        let objective = noisy(0.2, |values| {
            std::thread::sleep(Duration::from_micros(200));
            bowl(values)
        });
        let run = |folder: &Path| {
            tuner(&objective, &reals(2), 1)
                .solver(solver)
                .options(resuming(folder))
        };
        let time = Duration::from_millis(400);
        let budget = run(timed.path()).time(time).run().unwrap().budget;
        run(counted.path()).budget(budget).run().unwrap();
        assert_eq!(files(timed.path()), files(counted.path()));
        assert_eq!(run(timed.path()).time(time).run().unwrap().budget, budget);
    }
}

#[test]
fn an_extended_run_is_tested_on_new_seeds_and_keeps_its_answer_until_then() {
    for solver in [Solver::Model, Solver::Evolution] {
        let folder = tempfile::tempdir().unwrap();
        let objective = noisy(0.2, bowl);
        let folder = folder.path();
        let run = |budget, stop_at: u64| {
            let stop = Arc::new(AtomicBool::new(false));
            let options = resuming(folder)
                .stop_flag(stop.clone())
                .on_progress(move |dives| {
                    stop.store(dives >= stop_at, SeqCst);
                });
            tuner(&objective, &reals(3), budget)
                .solver(solver)
                .options(options)
                .run()
                .unwrap()
        };
        let test_seeds = || -> HashSet<String> {
            let tested = trials(folder)
                .into_iter()
                .filter(|row| row["phase"] == "test");
            tested.map(|row| row["seed"].clone()).collect()
        };
        run(600, u64::MAX);
        let first_files = files(folder);
        let first_test_seeds = test_seeds();

        let stopped = run(2000, 1200);
        assert!(stopped.verdict == Verdict::Unfinished && stopped.is_outranked);
        assert_eq!(files(folder).best, first_files.best);
        assert_eq!(files(folder).summary, first_files.summary);
        assert_eq!(
            reals(3).read(folder.join("provisional.toml")).unwrap(),
            stopped.best
        );

        let second = run(2000, u64::MAX);
        assert!(test_seeds().is_disjoint(&first_test_seeds));
        assert_eq!(
            reals(3).read(folder.join("best.toml")).unwrap(),
            second.best
        );
        assert!(!folder.join("provisional.toml").exists());
    }
}
