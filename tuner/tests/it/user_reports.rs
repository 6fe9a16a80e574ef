//! Problems that the users of other tuners have reported. Each test names the GitHub issue that
//! describes its problem.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use tempfile::tempdir;
use tuner::{
    Bound, Error, FnObjective, Goal, Parameter, Region, Solver, Space, Tuner, Values, Verdict,
};

use crate::{Files, bowl, files, noise, noisy, reals, resuming, trials, tuner};

/// Returns the result files of a run that is played on one thread, and is never interrupted.
fn undisturbed(solver: Solver, budget: u64) -> Files {
    let folder = tempdir().unwrap();
    tuner(&noisy(0.2, bowl), &reals(3), budget)
        .solver(solver)
        .options(resuming(folder.path()).threads(1))
        .run()
        .unwrap();
    files(folder.path())
}

/// optuna/optuna#6062
#[test]
fn seeded_runs_are_the_same_in_parallel() {
    for &solver in Solver::ALL {
        let folder = tempdir().unwrap();
        let options = resuming(folder.path()).threads(4);
        tuner(&noisy(0.2, bowl), &reals(3), 1500)
            .solver(solver)
            .options(options)
            .run()
            .unwrap();
        assert_eq!(files(folder.path()), undisturbed(solver, 1500));
    }
}

/// facebookresearch/nevergrad#1063
#[test]
fn the_answer_is_not_the_luckiest_trial() {
    // Values above 0.6 are very noisy. They get all of the highest results, but have a lower mean.
    let objective = FnObjective::new(Goal::Raise, |values, seed| match values.real("x0") {
        x if x > 0.6 => 2.0 * noise(values, seed),
        x => 1.0 + x + 0.05 * noise(values, seed),
    });
    for &solver in Solver::ALL {
        let x = tuner(&objective, &reals(1), 4000)
            .solver(solver)
            .run()
            .unwrap()
            .best
            .real("x0");
        assert!((0.3..=0.6).contains(&x), "{solver}: {x}");
    }
}

/// automl/SMAC3#1230
#[test]
fn the_reported_share_is_that_of_fresh_seeds() {
    let optimism = |seed| {
        let tuning = tuner(&noisy(0.5, bowl), &reals(3), 1000)
            .solver(Solver::Random)
            .seed(seed)
            .run()
            .unwrap();
        tuning.test.unwrap().tuned - bowl(&tuning.best)
    };
    // The mean of the best point on the search's own seeds would be about 0.15 too high.
    let mean = (0..40).map(optimism).sum::<f64>() / 40.0;
    assert!(mean.abs() < 0.02, "{mean}");
}

/// optuna/optuna#3336
#[test]
fn an_interrupt_in_any_phase_leaves_no_trial_stuck() {
    for &solver in Solver::ALL {
        let folder = tempdir().unwrap();
        for stop_at in [0, 300, 900, 1050, 1200, 1450] {
            let stop = Arc::new(AtomicBool::new(false));
            let watch = |dives| stop.store(dives >= stop_at, SeqCst);
            let options = resuming(folder.path())
                .stop_flag(stop.clone())
                .on_progress(watch);
            let tuning = tuner(&noisy(0.2, bowl), &reals(3), 1500)
                .solver(solver)
                .options(options)
                .run()
                .unwrap();
            assert!(
                tuning.verdict == Verdict::Unfinished || stop_at == 1450,
                "{solver} at {stop_at}"
            );
            let is_tested = tuning.verdict != Verdict::Unfinished;
            let latest = if is_tested {
                "best.toml"
            } else {
                "provisional.toml"
            };
            let rows = trials(folder.path());
            assert_eq!(rows.len() as u64, tuning.dives_used);
            assert!(rows.iter().all(|row| !row["value"].is_empty()));
            assert_eq!(
                reals(3).read(folder.path().join(latest)).unwrap(),
                tuning.best
            );
        }
        tuner(&noisy(0.2, bowl), &reals(3), 1500)
            .solver(solver)
            .options(resuming(folder.path()))
            .run()
            .unwrap();
        assert_eq!(files(folder.path()), undisturbed(solver, 1500), "{solver}");
    }
}

/// MLopez-Ibanez/irace#76
#[test]
fn a_long_run_is_recovered_and_extended_without_repeating_its_search() {
    let folder = tempdir().unwrap();
    let played = AtomicU64::new(0);
    let counted = noisy(0.2, |values| {
        played.fetch_add(1, SeqCst);
        bowl(values)
    });
    for (budget, most_played) in [(10_000, 10_000), (10_000, 64), (12_000, 5_000)] {
        played.store(0, SeqCst);
        tuner(&counted, &reals(3), budget)
            .options(resuming(folder.path()))
            .run()
            .unwrap();
        assert!(
            played.load(SeqCst) <= most_played,
            "{played:?} for {budget}"
        );
        assert_eq!(files(folder.path()), undisturbed(Solver::default(), budget));
    }
}

/// MLopez-Ibanez/irace#18
#[test]
fn resuming_with_changed_settings_is_refused_by_name() {
    let folder = tempdir().unwrap();
    let objective = noisy(0.2, bowl);
    let same = || tuner(&objective, &reals(2), 200).options(resuming(folder.path()));
    same().run().unwrap();
    let before = files(folder.path());
    let changes: [(Tuner, &str); 5] = [
        (same().seed(2), "the seed was 1, and is now 2"),
        (same().solver(Solver::Random), "the solver was model"),
        (same().budget(199), "the budget was 200"),
        (same().region(Region::all().fix("x1")), "the range of `x1`"),
        (
            same().region(Region::all().start_at_centre()),
            "the start value of `x0` was 0.2",
        ),
    ];
    for (changed, message) in changes {
        let error = changed.run().unwrap_err();
        assert!(
            matches!(error, Error::Run(_)) && error.to_string().contains(message),
            "{error}"
        );
    }
    assert_eq!(files(folder.path()), before);
}

/// kiudee/chess-tuning-tools#108
#[test]
fn validation_is_reported_and_saved_while_it_runs() {
    let folder = tempdir().unwrap();
    let mut reported = Vec::new();
    let mut had_provisional_file = Vec::new();
    let tuning = tuner(&noisy(0.2, bowl), &reals(3), 5000)
        .options(resuming(folder.path()))
        .on_validation(|validation| {
            reported.push(*validation);
            had_provisional_file.push(folder.path().join("provisional.toml").exists());
        })
        .run()
        .unwrap();

    assert!(reported.len() >= 4, "{reported:?}");
    assert!((600..1000).contains(&reported[0].dives), "{reported:?}");
    // The file is written just after the callback, so the second call is the first to see it.
    assert!(had_provisional_file[1]);
    assert_eq!(reported, tuning.validations);
    assert!(tuning.validations.last().unwrap().comparison.gain.low > 0.0);
}

/// CyberAgentAILab/cmaes#194
#[test]
fn an_integer_search_converges() {
    let space =
        Space::new((0..8).map(|i| Parameter::integer(format!("n{i}"), -20..=20, -15))).unwrap();
    // The best value of the parameter `n{i}` is `i`.
    let truth = |values: &Values| {
        let distance: i64 = (0..8)
            .map(|i| (values.integer(&format!("n{i}")) - i).abs())
            .sum();
        -distance as f64
    };
    let tuning = tuner(&noisy(1.0, truth), &space, 6000).run().unwrap();
    assert_eq!(truth(&tuning.best), 0.0);
}

/// automl/SMAC3#1160
#[test]
fn a_small_discrete_space_does_not_end_the_run_early() {
    let space = Space::new([
        Parameter::boolean("a", false),
        Parameter::boolean("b", false),
    ])
    .unwrap();
    let objective = noisy(1.0, |values| {
        0.5 * f64::from(values.boolean("a")) - 0.3 * f64::from(values.boolean("b"))
    });
    for &solver in Solver::ALL {
        let tuning = tuner(&objective, &space, 4000)
            .solver(solver)
            .run()
            .unwrap();
        assert_eq!(tuning.best.assignments(), ["a=true"], "{solver}");
        assert!(tuning.dives_used > 3950, "{solver}");
    }
}

/// CMA-ES/pycma#254
#[test]
fn an_optimum_at_a_bound_is_reached_as_quickly() {
    // Returns the answer's distance from the optimum, and how many values are reported at a bound.
    let tune_towards = |optimum: f64| {
        let truth = |values: &Values| {
            -values
                .iter()
                .map(|(parameter, value)| (parameter.position(value) - optimum).abs())
                .sum::<f64>()
        };
        let tuning = tuner(&noisy(0.2, truth), &reals(8), 3000)
            .region(Region::all().start_at_centre())
            .run()
            .unwrap();
        let at_bound = tuning
            .parameters
            .iter()
            .filter(|finding| finding.at_bound == Some(Bound::High))
            .count();
        (-truth(&tuning.best), at_bound)
    };

    let (error_at_bound, reported) = tune_towards(1.0);
    assert_eq!(reported, 8);
    let (error_inside, reported) = tune_towards(0.9);
    assert_eq!(reported, 0);
    assert!(
        error_at_bound <= error_inside && error_inside < 0.2,
        "{error_at_bound} and {error_inside}"
    );
}

/// official-stockfish/Stockfish#1956
#[test]
fn parameters_move_however_small_the_values_and_wide_the_ranges() {
    let wide = [
        Parameter::real("x", 0.0..=1e9, 1e7),
        Parameter::real("y", 0.0..=1e-9, 0.0),
    ];
    let tiny = noisy(3e-10, |values| 1e-9 * bowl(values));
    let best = tuner(&tiny, &Space::new(wide).unwrap(), 3000)
        .run()
        .unwrap()
        .best;
    assert!(bowl(&best) > -0.01, "{:?}", best.assignments());
}
