//! Inherited dives, which a run begins with although its solver never asked for them.
//!
//! They come from another run (see [`Tuner::from`](crate::Tuner::from)), or from the same run
//! before it was [migrated](crate::migration). The run keeps a copy in `inherited.json`, so it can
//! resume even if the other run's folder is gone.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use isnork_parameters::{Value, Values};
use isnork_runs::{Run, Runner, SavedRun};
use serde::{Deserialize, Serialize};

use crate::history::{History, Row};
use crate::phase::Phase;
use crate::plan::SearchPlan;
use crate::record::{Record, StoredValues, parse_ignoring_bounds};
use crate::{Error, migration};

const FILE: &str = "inherited.json";
const FORMAT_VERSION: u32 = 1;

/// The dives that a run begins with, which come from another run or from this run under an older
/// version of the solvers. This is also the content of `inherited.json`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Inherited {
    format_version: u32,
    /// The search trials of another run. They do not count against the budget.
    borrowed: Vec<Record>,
    /// The trials that this same run played under an older version of the solvers. They stay in its
    /// `trials.csv`.
    pub own: Vec<Record>,
}

impl Default for Inherited {
    fn default() -> Self {
        Self {
            format_version: FORMAT_VERSION,
            borrowed: Vec::new(),
            own: Vec::new(),
        }
    }
}

impl Inherited {
    /// Reads `inherited.json` from `folder`. Returns `None` if there is no such file.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(FILE);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(isnork_runs::Error::Io { path, cause }.into()),
        };
        match serde_json::from_slice::<Self>(&bytes) {
            Ok(stored) if stored.format_version == FORMAT_VERSION => Ok(Some(stored)),
            _ => Err(Error::Settings(format!(
                "{} is damaged or of a later format",
                path.display()
            ))),
        }
    }

    /// Writes `inherited.json` in the runner's folder, if it has one.
    pub fn write(&self, runner: &Runner) -> Result<(), Error> {
        let json = serde_json::to_vec(self).unwrap_or_default();
        Ok(runner.write_file(FILE, &json)?)
    }

    /// Reads the search dives of the run in `folder`, and converts them to the parameters of `run`.
    /// Fails if the two runs differ in their objective, scenarios or strategy.
    pub fn from_other_run(folder: &Path, run: &Run) -> Result<Self, Error> {
        let refusal = |reason: &str| {
            Error::Settings(format!("cannot begin with {}: {reason}", folder.display()))
        };
        let other = SavedRun::open(folder)?;
        let Some(plan) = other.run.plan::<SearchPlan>() else {
            return Err(refusal("it holds no tuning run"));
        };

        let old_start = &other.run.candidates[0];
        let new_start = &run.candidates[0];
        let mut changes = other.objective_changes(run);
        if old_start.strategy != new_start.strategy {
            changes.push(format!(
                "the strategy was {}, and is now {}",
                old_start.strategy, new_start.strategy
            ));
        }
        if !changes.is_empty() {
            return Err(refusal(&changes.join("; ")));
        }

        // The other run passes on what it inherited itself, as well as what it played.
        let stored = Self::read(folder)?.unwrap_or_default();
        let mut records = stored.borrowed;
        if migration::has_complete_journal(&plan) {
            records.extend(stored.own);
            let mut runner = Runner::start(&other, other.options()?, other.run.clone())?;
            records.extend(Record::read_all(&mut runner)?);
        } else {
            let played = migration::read_trials(folder, &run.description, &old_start.values)?;
            records.extend(played);
        }

        records.retain(|record| record.heading.phase == Phase::Search);
        for record in &mut records {
            convert_record(record, &old_start.values, &new_start.values);
        }
        if records.iter().all(|record| record.dives() == 0) {
            return Err(refusal(
                "it has no search dives with values that this run knows",
            ));
        }
        Ok(Self {
            borrowed: records,
            ..Self::default()
        })
    }

    /// Adds the inherited trials of the search phase to `history`, where the solver will find them.
    pub fn add_to(&self, history: &mut History) {
        Self::add_records(&self.borrowed, history);
        history.borrowed = history.rows.len();
        Self::add_records(&self.own, history);
    }

    fn add_records(records: &[Record], history: &mut History) {
        for Record { heading, trial } in records {
            if heading.phase != Phase::Search || trial.outcomes.is_empty() {
                continue;
            }
            let searched_values = |candidate: &StoredValues| {
                let values = candidate.values.iter();
                history.cube.pick_searched(values).cloned().collect()
            };
            let row = Row {
                scenario: heading.scenario,
                seed_index: history.rows.len() as u64,
                weight: trial.weight,
                results: trial.outcomes.iter().map(|outcome| outcome.value).collect(),
                lineup: heading.lineup.iter().map(searched_values).collect(),
            };
            history.push_row(row);
        }
    }
}

/// Converts the candidates of `record` from the parameters of `old_start` to those of `new_start`.
/// A candidate that cannot be converted is removed, together with its outcome.
fn convert_record(record: &mut Record, old_start: &Values, new_start: &Values) {
    let lineup = std::mem::take(&mut record.heading.lineup);
    let outcomes = std::mem::take(&mut record.trial.outcomes);
    for (candidate, outcome) in lineup.iter().zip(outcomes) {
        if let Some(values) = convert_values(&candidate.values, old_start, new_start) {
            let converted = StoredValues::without_cases(values);
            record.heading.lineup.push(converted);
            record.trial.outcomes.push(outcome);
        }
    }
}

/// Converts values of the parameters of `old_start` to values of the parameters of `new_start`.
///
/// Parameters are matched by name, and a new parameter takes its start value. Returns `None` if an
/// old value does not fit the new parameter's type, such as a label that has been removed.
fn convert_values(old: &[Value], old_start: &Values, new_start: &Values) -> Option<Vec<Value>> {
    let mut converted = Vec::new();
    for (parameter, start_value) in new_start.iter() {
        let old_index = old_start
            .iter()
            .position(|(old_parameter, _)| old_parameter.name == parameter.name);
        converted.push(match old_index {
            Some(index) => parse_ignoring_bounds(parameter, &old.get(index)?.to_string())?,
            None => start_value.clone(),
        });
    }
    Some(converted)
}
