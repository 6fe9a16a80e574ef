use std::io::Write;

use isnork_tournament::run::{Backend, Threads};
use isnork_tournament::{Objective, Trial};

use super::wire::{Batch, Reply, Setup, VERSION};
use crate::runs::Error;

/// Plays the batches on standard input, on one thread: Dask decides how many run at once.
///
/// `rebuild` makes the objective from a game's name and its recipe.
pub fn work(
    rebuild: impl FnOnce(&str, &str) -> Result<Box<dyn Objective>, String>,
) -> Result<(), Error> {
    crate::runs::launch::keep_caught_panics_quiet();
    let input = std::io::read_to_string(std::io::stdin()).map_err(Error::input)?;
    let reply = play(&input, rebuild).map_or_else(Reply::Refused, Reply::Trials);
    let reply = serde_json::to_string(&reply).map_err(Error::input)?;
    writeln!(std::io::stdout(), "{reply}").map_err(|error| Error::Failed(error.to_string()))
}

fn play(
    input: &str,
    rebuild: impl FnOnce(&str, &str) -> Result<Box<dyn Objective>, String>,
) -> Result<Vec<Trial>, String> {
    let unreadable = |error: serde_json::Error| format!("it cannot read the batch: {error}");
    let mut lines = input.lines();
    let setup: serde_json::Value =
        serde_json::from_str(lines.next().unwrap_or("")).map_err(unreadable)?;
    if setup["version"] != VERSION {
        let theirs = setup["version"].as_str().unwrap_or("unknown");
        return Err(format!(
            "it has version {VERSION} of isnork, and the run has version {theirs}"
        ));
    }
    let setup: Setup = serde_json::from_value(setup).map_err(unreadable)?;
    let objective = rebuild(&setup.game, &setup.recipe)?;
    let mut thread = Threads::new(&*objective, 1).map_err(|error| error.to_string())?;

    let mut trials = Vec::new();
    for line in lines {
        let mut batch: Batch = serde_json::from_str(line).map_err(unreadable)?;
        let expected = std::mem::take(&mut batch.expected);
        let mut jobs = batch
            .into_jobs()
            .ok_or("the batch contradicts itself")?
            .into_iter();
        trials.clear();
        let played = thread.play(&mut jobs, &mut |played| {
            trials.extend(played.into_iter().map(|(_, trial)| trial));
            Ok(())
        });
        played.map_err(|error| error.to_string())?;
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
