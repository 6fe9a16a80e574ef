use super::wire::{Batch, Opening, Reply};
use crate::job::Backend;
use crate::run::VERSION;
use crate::threads::Threads;
use crate::{Candidate, Objective, Setup, Trial};

/// Answers what a cluster's task writes to a worker. It plays on one thread: Dask decides how many
/// tasks run at once.
///
/// `rebuild` makes the objective of a run, or says why it cannot.
pub fn work(
    input: &str,
    rebuild: impl FnOnce(&Setup, &[Candidate]) -> Result<Box<dyn Objective>, String>,
) -> String {
    serde_json::json!(play(input, rebuild).map_or_else(Reply::Refused, Reply::Trials)).to_string()
}

fn play(
    input: &str,
    rebuild: impl FnOnce(&Setup, &[Candidate]) -> Result<Box<dyn Objective>, String>,
) -> Result<Vec<Trial>, String> {
    let unreadable = |error: serde_json::Error| format!("it cannot read the batch: {error}");
    let mut lines = input.lines();
    let opening: serde_json::Value =
        serde_json::from_str(lines.next().unwrap_or("")).map_err(unreadable)?;
    if opening["version"] != VERSION {
        let theirs = opening["version"].as_str().unwrap_or("unknown");
        return Err(format!(
            "it has version {VERSION} of isnork, and the run has version {theirs}"
        ));
    }
    let opening: Opening = serde_json::from_value(opening).map_err(unreadable)?;
    let objective = rebuild(&opening.setup, &opening.candidates)?;
    let mut thread =
        Threads::new(&*objective, objective.describe(), 1).map_err(|error| error.to_string())?;

    let mut trials = Vec::new();
    for line in lines {
        let mut batch: Batch = serde_json::from_str(line).map_err(unreadable)?;
        let expected = std::mem::take(&mut batch.expected);
        let jobs = batch.into_jobs().ok_or("the batch contradicts itself")?;
        trials = thread.play_all(jobs).map_err(|error| error.to_string())?;
        let mut checks = trials
            .iter()
            .flat_map(|trial| &trial.outcomes)
            .zip(expected);
        if let Some((outcome, _)) =
            checks.find(|(outcome, value)| value.is_some() && outcome.value != *value)
        {
            return Err(match &outcome.failure {
                Some(failure) => format!("a dive that works here fails there: {failure}"),
                None => "it gets another result on the same dive, so it has another version of isnork or of the player".to_owned(),
            });
        }
    }
    Ok(trials)
}
