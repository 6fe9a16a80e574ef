//! `tournament --check`, which plays a few dives to find the entries' problems before a long run.

use std::path::PathBuf;

use isnork_reports::figures::count;
use isnork_runs::Terms;
use isnork_text::spelling;
use isnork_tournament::{Candidate, Standing, Tournament};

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
    /// How well and how fast the entry played.
    #[serde(flatten)]
    pub figures: CheckFigures,
    /// The game's words for a dive and its score, or `None` if the entry played no dive.
    #[serde(skip)]
    pub(crate) terms: Option<Terms>,
}

/// An entry's results in the few dives of a check. Every figure is `None` if the entry did not
/// start. The score and the share are also `None` if none of its dives counts.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct CheckFigures {
    /// The mean score of a dive.
    pub score: Option<f64>,
    /// The entry's share, or whatever else the game's measure is.
    pub share: Option<f64>,
    /// The mean time that a dive took, in seconds.
    pub seconds_per_dive: Option<f64>,
    /// The time that the slowest dive took, in seconds.
    pub longest_seconds: Option<f64>,
}

impl CheckFigures {
    fn of(entry: &Standing) -> Self {
        if !entry.has_started {
            return Self::default();
        }
        Self {
            score: (entry.counted > 0).then_some(entry.mean_value),
            share: entry.share.map(|share| share.mean),
            seconds_per_dive: Some(entry.seconds_per_dive),
            longest_seconds: Some(entry.longest_seconds),
        }
    }
}

/// Plays a few dives with every entry that can start, and returns the problems and the figures of all
/// the entries, in the order given. Nothing is saved.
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
            figures: CheckFigures::default(),
            terms: None,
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

    let terms = &standings.description.terms;
    for result in &mut checked {
        let mut played = standings.entries.iter();
        let Some(entry) = played.find(|entry| entry.candidate.label == result.label) else {
            continue;
        };
        result.figures = CheckFigures::of(entry);
        result.terms = Some(terms.clone());

        let dives = count(entry.dives, &terms.trial);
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
