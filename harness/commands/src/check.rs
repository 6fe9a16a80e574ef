//! `tournament --check`: every entry's problems, before a class is played.

use std::path::PathBuf;

use isnork_reports::figures::count;
use isnork_tournament::{Candidate, Tournament};

use crate::invocation::Invocation;
use crate::lineup::Common;
use crate::{Error, Purpose};

const SCENARIOS: usize = 8;

/// What a check found of one entry.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Its label.
    pub label: String,
    /// The file that was chosen for it, if it is a program.
    pub file: Option<PathBuf>,
    /// What is wrong.
    pub problems: Vec<String>,
}

pub(crate) fn run(
    mut entries: Vec<Candidate>,
    common: &Common,
    invocation: &mut Invocation,
) -> Result<Vec<Checked>, Error> {
    let mut checked = Vec::from_iter(entries.iter().map(|entry| Checked {
        label: entry.label.clone(),
        file: invocation.game.chosen_file(entry),
        problems: entry.problem.iter().cloned().collect(),
    }));
    entries.retain(|it| it.problem.is_none());
    if entries.is_empty() {
        return Ok(checked);
    }
    let objective = invocation.game.objective(&entries, Purpose::Compare)?;
    let tournament = common.seeded(Tournament::new(&*objective, entries));
    let standings = tournament
        .seeds(1)
        .sample(SCENARIOS)
        .options(invocation.unsaved_run_options())
        .run()?;
    if !standings.finished {
        return Err(Error::Interrupted);
    }
    let about = &standings.description;
    for Checked {
        label, problems, ..
    } in &mut checked
    {
        for entry in standings
            .entries
            .iter()
            .filter(|it| it.candidate.label == *label)
        {
            problems.extend(entry.failure_groups.iter().map(|group| {
                let (dives, first) = (count(entry.dives, &about.terms.trial), &group.first);
                format!(
                    "it failed in {} of {dives}: {}\nTo reproduce:\n  {}",
                    group.count, first.message, first.command
                )
            }));
            problems.extend(entry.audit.iter().map(|it| format!("it {it}")));
        }
    }
    Ok(checked)
}
