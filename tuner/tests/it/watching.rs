//! Tests of watching a search batch by batch, and of ending it early.

use std::ops::ControlFlow;

use isnork_runs::SavedRun;
use tuner::{Solver, Tuning, Verdict, Waypoint};

use crate::{bowl, files, noisy, reals, resuming, tuner};

/// Returns a watcher that ends the search at the first batch that reaches this many dives.
fn until(dives: u64) -> impl FnMut(&Waypoint) -> ControlFlow<()> {
    move |progress| {
        if progress.dives < dives {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

#[test]
fn every_solver_can_be_ended_early_and_its_run_then_stays_the_same() {
    let (objective, space) = (noisy(0.02, bowl), reals(2));
    for &solver in Solver::ALL {
        let folder = tempfile::tempdir().unwrap();
        let saved = || {
            tuner(&objective, &space, 1_000_000)
                .solver(solver)
                .options(resuming(folder.path()))
        };
        // By then the run has played a validation.
        let tuning = saved().on_batch(until(900)).run().unwrap();
        let ended_at = tuning.search_ended_at.unwrap();
        assert!((900..1200).contains(&ended_at), "{solver}: {ended_at}");
        // A run of about this size leaves up to a fifth of its dives to the later phases.
        assert!(tuning.dives_used < ended_at * 5 / 4, "{solver}");
        assert_eq!(tuning.verdict, Verdict::Improved, "{solver}");

        let first = files(folder.path());
        let resumed = saved().on_batch(|_| panic!("no batch is left")).run();
        assert_eq!(resumed.unwrap().best, tuning.best);
        let rebuilt = Tuning::rebuild(&SavedRun::open(folder.path()).unwrap()).unwrap();
        assert_eq!(rebuilt.summary_json(), first.summary);
        assert_eq!(files(folder.path()), first);
    }
}

#[test]
fn a_search_that_ends_between_two_answers_tests_the_latest() {
    let (objective, space) = (noisy(0.02, bowl), reals(2));
    let evolution = || tuner(&objective, &space, 40_000).solver(Solver::Evolution);

    // The evolution strategy gives no answers while it tries a restart.
    let mut batch_ends = Vec::new();
    let whole = evolution().on_batch(|progress| {
        batch_ends.push(progress.dives);
        ControlFlow::Continue(())
    });
    let path = whole.run().unwrap().path;
    let follows_without_answer = |pair: &&[u64]| {
        let has_answer = |dives| path.iter().any(|waypoint| waypoint.dives == dives);
        pair.iter().all(|&dives| !has_answer(dives))
    };
    let silent = batch_ends.windows(3).find(follows_without_answer).unwrap()[1];

    let mut latest = None;
    let mut watch = until(silent);
    let ended = evolution().on_batch(|progress| {
        latest = Some(progress.values.clone());
        watch(progress)
    });
    let tuning = ended.run().unwrap();
    assert_eq!(tuning.verdict, Verdict::Improved);
    assert_eq!(Some(tuning.best), latest);
}
