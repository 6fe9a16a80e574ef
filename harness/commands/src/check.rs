//! `tournament --check`, which plays a few dives to find the entries' problems before a long run.

use std::path::PathBuf;

use isnork_reports::figures::count;
use isnork_text::spelling;
use isnork_tournament::{Candidate, Tournament};

use crate::invocation::Invocation;
use crate::lineup::CommonOptions;
use crate::text::spell_audit;
use crate::{Error, Purpose};

/// The largest number of scenarios that `tournament --check` plays. Each entry plays one dive in
/// each scenario.
const MAX_SCENARIOS: usize = 8;

/// The result of checking one entry.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The entry's label.
    pub label: String,
    /// The file at which the entry's code starts, if the entry is an external program.
    pub file: Option<PathBuf>,
    /// A description of each problem. The list is empty if the entry passed.
    pub problems: Vec<String>,
}

/// Plays a few dives with every entry that can start, and returns the problems of all the entries,
/// in the order given. Nothing is saved.
pub(crate) fn run(
    mut entries: Vec<Candidate>,
    common: &CommonOptions,
    invocation: &mut Invocation,
) -> Result<Vec<Checked>, Error> {
    let mut checked: Vec<Checked> = entries
        .iter()
        .map(|entry| Checked {
            label: entry.label.clone(),
            file: invocation.game.chosen_file(entry),
            problems: entry.problem.iter().cloned().collect(),
        })
        .collect();
    entries.retain(|entry| entry.problem.is_none());
    if entries.is_empty() {
        return Ok(checked);
    }

    let objective = invocation.game.objective(&entries, Purpose::Compare)?;
    let tournament = common.with_seeds(Tournament::new(&*objective, entries));
    let standings = tournament
        .seeds(1)
        .sample(MAX_SCENARIOS)
        .options(invocation.unsaved_run_options())
        .run()?;
    if !standings.finished {
        return Err(Error::Interrupted);
    }

    let trial = &standings.description.terms.trial;
    for result in &mut checked {
        let mut played = standings.entries.iter();
        let Some(entry) = played.find(|entry| entry.candidate.label == result.label) else {
            continue;
        };
        let dives = count(entry.dives, trial);
        for group in &entry.failure_groups {
            result.problems.push(format!(
                "it failed in {} of {dives}: {}\nTo reproduce:\n  {}",
                group.count,
                group.first.message,
                spelling::command(&group.first.command)
            ));
        }
        if let Some(finding) = &entry.audit {
            result.problems.push(spell_audit(format!("it {finding}")));
        }
    }
    Ok(checked)
}
