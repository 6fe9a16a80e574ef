//! Tests of `Tuner::from`, with which a run begins with the dives of another run.

use tuner::{Error, Verdict};

use super::*;

#[test]
fn another_runs_dives_are_free_and_outlive_its_folder() {
    let first = tempfile::tempdir().unwrap();
    let second = tempfile::tempdir().unwrap();
    // The optimum of the usual `bowl` lies in line with the start and the centre, where even a few
    // dives find it.
    let bowl = |values: &Values| {
        let optimum = [0.9, 0.3, 0.7, 0.1, 0.8, 0.5];
        let squares = values
            .iter()
            .zip(optimum)
            .map(|((parameter, value), best)| (parameter.position(value) - best).powi(2));
        -squares.sum::<f64>()
    };
    let objective = noisy(0.3, bowl);
    let space = reals(6);
    let run = |folder: &Path, budget| tuner(&objective, &space, budget).options(resuming(folder));

    run(first.path(), 2000).run().unwrap();
    let warm = run(second.path(), 60).from(first.path()).run().unwrap();
    let cold = tuner(&objective, &space, 60).run().unwrap();
    assert!(bowl(&warm.best) > -0.06 && bowl(&cold.best) < -0.06);
    assert!(trials(second.path()).len() <= 60);

    let gone = first.path().to_owned();
    drop(first);
    let longer = run(second.path(), 120).from(&gone).run().unwrap();
    assert!(longer.verdict == Verdict::Improved && bowl(&longer.best) > -0.06);
}

#[test]
fn dives_of_another_objective_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let options = RunOptions::new().folder(folder.path());
    let raised = noisy(0.1, bowl);
    tuner(&raised, &reals(2), 100)
        .options(options)
        .run()
        .unwrap();
    let lowered = FnObjective::new(Goal::Lower, |values, _| bowl(values));
    let refused = tuner(&lowered, &reals(2), 100).from(folder.path()).run();
    assert!(matches!(refused, Err(Error::Settings(why)) if why.contains("cannot begin with")));
}

#[test]
fn dives_from_before_a_shift_or_a_rescaling_still_help() {
    let earlier = tempfile::tempdir().unwrap();
    let space = reals(4);
    let options = RunOptions::new().folder(earlier.path());
    let original = noisy(0.3, bowl);
    tuner(&original, &space, 600)
        .options(options)
        .run()
        .unwrap();

    for (factor, offset) in [(1.0, -100.0), (1.0, 100.0), (1000.0, 0.0), (0.001, 0.0)] {
        let changed = noisy(0.3 * factor, move |values| factor * bowl(values) + offset);
        let (mut warm, mut cold) = (0.0, 0.0);
        for seed in 0..4 {
            let run = || tuner(&changed, &space, 100).seed(seed);
            warm += bowl(run().from(earlier.path()).run().unwrap().answer());
            cold += bowl(run().run().unwrap().answer());
        }
        assert!(warm > cold, "× {factor} + {offset}: {warm} against {cold}");
    }
}
