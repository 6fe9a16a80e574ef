//! A player is charged for its own failures, but not for the machine's lack of threads.

use isnork_parameters::Values;
use isnork_runs::{
    Candidate, Error, Facts, FnObjective, Goal, Job, Objective, Plan, Run, RunOptions, Runner,
    Trial,
};

/// A default stack size that no machine can provide, so that `std::thread::spawn` fails.
#[cfg(target_os = "linux")]
const IMPOSSIBLE_STACK: &str = "1000000000000000000";

#[derive(serde::Serialize, serde::Deserialize)]
struct OneTrial;

impl Plan for OneTrial {
    const NAME: &str = "trial";
    const SIZE: &str = "the number of seeds";
    const PLAYS_ALL: bool = true;

    fn facts(&self, _: &[Candidate]) -> Facts {
        Facts::new()
    }
}

/// Plays one trial, in which `player` gives the score.
fn play(player: fn() -> f64) -> Result<Trial, Error> {
    let game = FnObjective::new(Goal::Raise, move |_, _| player());
    let entries = [Candidate::new("player", Values::default())];
    let run = Run::new(&OneTrial, 1, entries.clone(), game.describe());
    let jobs = [Job::new(entries.into(), 0, 1)];

    let mut trials = Vec::new();
    let mut runner = Runner::start(&game, RunOptions::new().threads(1), run)?;
    runner.play(jobs.into_iter(), |_, trial| {
        trials.push(trial);
        Ok(())
    })?;
    Ok(trials.remove(0))
}

#[test]
#[cfg(target_os = "linux")]
fn a_thread_that_the_machine_refuses_stops_the_run() {
    // The standard library reads the variable once, so the test needs a process of its own.
    if std::env::var("RUST_MIN_STACK").as_deref() != Ok(IMPOSSIBLE_STACK) {
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["the_machine_refuses", "--test-threads=1"])
            .env("RUST_MIN_STACK", IMPOSSIBLE_STACK)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.contains("ok. 1 passed"), "{said}");
        return;
    }

    let played = play(|| std::thread::spawn(|| 1.0).join().unwrap());
    let Err(Error::Backend(message)) = played else {
        panic!("the run went on: {played:?}");
    };
    assert!(message.contains("cannot start a thread"), "{message}");
}

#[test]
fn a_player_that_only_claims_a_shortage_fails_its_dive() {
    let trial = play(|| panic!("failed to spawn thread")).unwrap();
    let failure = trial.outcomes[0].failure.as_deref();
    assert_eq!(failure, Some("panicked: failed to spawn thread"));
}
