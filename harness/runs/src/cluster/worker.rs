//! The part of the program that runs on a cluster's worker.

use super::wire::{Batch, Preamble, Reply};
use crate::job::Backend;
use crate::run::VERSION;
use crate::threads::Threads;
use crate::{Candidate, Objective, Setup, Trial};

/// Plays a batch for a cluster, and returns the line of JSON that the worker should print. `input`
/// is what the Dask task wrote to the worker's standard input.
///
/// `rebuild` creates the run's objective from its setup and candidates, or says why it cannot. The
/// batch is played on one thread, since Dask decides how many tasks run at once.
pub fn work(
    input: &str,
    rebuild: impl FnOnce(&Setup, &[Candidate]) -> Result<Box<dyn Objective>, String>,
) -> String {
    let reply = match play(input, rebuild) {
        Ok(trials) => Reply::Trials(trials),
        Err(reason) => Reply::Refused(reason),
    };
    serde_json::json!(reply).to_string()
}

/// Plays every batch in `input`, and returns the trials of the last batch. Any earlier batch only
/// checks that this worker reproduces known results.
fn play(
    input: &str,
    rebuild: impl FnOnce(&Setup, &[Candidate]) -> Result<Box<dyn Objective>, String>,
) -> Result<Vec<Trial>, String> {
    let unreadable = |error: serde_json::Error| format!("it cannot read the batch: {error}");
    let mut lines = input.lines();

    // The version is checked first, because another version's preamble may have another shape.
    let preamble: serde_json::Value =
        serde_json::from_str(lines.next().unwrap_or("")).map_err(unreadable)?;
    if preamble["version"] != VERSION {
        let theirs = preamble["version"].as_str().unwrap_or("unknown");
        return Err(format!(
            "it has version {VERSION} of isnork, and the run has version {theirs}"
        ));
    }

    let preamble: Preamble = serde_json::from_value(preamble).map_err(unreadable)?;
    let objective = rebuild(&preamble.setup, &preamble.candidates)?;
    let mut thread =
        Threads::new(&*objective, objective.describe(), 1).map_err(|error| error.to_string())?;

    let mut trials = Vec::new();
    for line in lines {
        let mut batch: Batch = serde_json::from_str(line).map_err(unreadable)?;
        let expected = std::mem::take(&mut batch.expected);
        let jobs = batch.into_jobs().ok_or("the batch contradicts itself")?;
        trials = thread.play_all(jobs).map_err(|error| error.to_string())?;
        check_probe(&trials, &expected)?;
    }
    Ok(trials)
}

/// Fails if this worker's results in `trials` differ from the `expected` values, which the machine
/// that started the run got. Only a batch that checks the worker has expected values, so any other
/// batch passes.
fn check_probe(trials: &[Trial], expected: &[Option<f64>]) -> Result<(), String> {
    let outcomes = trials.iter().flat_map(|trial| &trial.outcomes);
    for (outcome, &value) in outcomes.zip(expected) {
        if value.is_some() && outcome.value != value {
            return Err(match &outcome.failure {
                Some(failure) => format!("a dive that works here fails there: {failure}"),
                None => "it gets another result on the same dive, so it has another version of isnork or of the player".to_owned(),
            });
        }
    }
    Ok(())
}
