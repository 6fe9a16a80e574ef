//! Opens runs that an earlier version of the tuner stored. No other module knows how those runs
//! differ from current ones.
//!
//! A run normally resumes by replaying its journal to a new solver, which asks for the same trials
//! again. That fails if the solvers have changed since, which their [`REVISION`] shows. Such a run
//! is *migrated*: its dives are read back, and the current solver goes on from them. Revision 1
//! differs from revision 2 only in the default solver.
//!
//! Runs of revision 0 differ in three more ways:
//!
//! - The journal has the result of each trial, but not the values that were played.
//! - The plan may not say which ranges are logarithmic.
//! - The summary lacks the values of a rejected answer, and reports a gain of 0 for that answer's
//!   test.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use isnork_parameters::{Kind, Space, Values};
use isnork_runs::{Description, Outcome, Runner, Trial};
use isnork_text::unprotect_cell;

use crate::inherited::Inherited;
use crate::plan::{RunSpec, SearchPlan};
use crate::record::{Heading, Record, StoredValues, parse_ignoring_bounds};
use crate::solvers::REVISION;
use crate::summary::Summary;
use crate::{Error, Solver, Tuning, files};

/// Returns whether a saved run must be [migrated](migrate) before it can play any more dives.
pub(crate) fn is_needed(plan: &SearchPlan) -> bool {
    let uses_model = plan.is_migrated || plan.solver == Solver::Model.name();
    plan.revision == 0 || plan.revision != REVISION && uses_model
}

/// Returns whether the run's journal stores the parameter values of each trial as well as its
/// results. If it does not, only [`read_trials`] can recover the run's dives.
pub(crate) fn has_complete_journal(plan: &SearchPlan) -> bool {
    plan.revision > 0
}

/// Converts the saved run in `folder`, which an older version of the solvers began, so that the
/// current solvers can continue it.
///
/// The dives that the run has played become part of `inherited`, which is stored, and the journal
/// starts again from empty. `earlier` is the result that the folder holds, if any.
pub(crate) fn migrate(
    folder: &Path,
    runner: &mut Runner,
    spec: &mut RunSpec,
    inherited: &mut Inherited,
    earlier: Option<&Tuning>,
) -> Result<(), Error> {
    if has_complete_journal(&spec.plan) {
        // The journal is used because `trials.csv` of a killed run may lack the last dives. An
        // attempt that crashed may have stored some of them already.
        let played = Record::read_all(runner)?;
        if let Some(first) = played.first() {
            inherited
                .own
                .retain(|record| record.heading.step < first.heading.step);
        }
        inherited.own.extend(played);
    } else {
        inherited.own = read_trials(folder, &spec.run.description, &spec.start().values)?;
    }

    let plan = &mut spec.plan;
    plan.revision = REVISION;
    plan.is_migrated = true;
    if earlier.is_some_and(Tuning::is_finished) {
        // The run is being extended, so it will play the phases after the search again.
        inherited
            .own
            .retain(|record| record.heading.phase.is_part_of_search());
        if plan.conclusion.is_none() {
            plan.conclusion = fs::read_to_string(folder.join(files::SUMMARY)).ok();
        }
    }

    // The dives are stored before the journal is emptied, so that a crash cannot lose them.
    inherited.write(runner)?;
    runner.amend(|run| run.set_plan(plan));
    Ok(runner.restart()?)
}

/// Returns the solver that continues a run whose plan names the built-in solver `named`.
///
/// That is `named` itself, unless the run has been migrated. Of the built-in solvers, only
/// [`Solver::Model`] can go on from dives that it did not ask for.
pub(crate) fn continuing_solver(plan: &SearchPlan, named: Solver) -> Solver {
    if plan.is_migrated {
        Solver::Model
    } else {
        named
    }
}

/// Returns the ranges that a stored run searches, one for each parameter of `start`.
///
/// A folder of format 1 stores a logarithmic range as a linear one, so the scale is taken from the
/// parameter's declaration.
pub(crate) fn stored_ranges(plan: &SearchPlan, start: &Values) -> Vec<Option<Kind>> {
    start
        .iter()
        .zip(&plan.ranges)
        .map(|((declared, _), range)| match (&declared.kind, range) {
            (Kind::LogReal { .. }, &Some(Kind::Real { low, high })) => {
                Some(Kind::LogReal { low, high })
            }
            _ => range.clone(),
        })
        .collect()
}

/// Fills in the values and the test result of a rejected answer, which the oldest version of the
/// tuner (revision 0) left out of `summary`. A current summary does not change.
pub(crate) fn complete_summary(summary: &mut Summary, folder: &Path, space: &Space) {
    let Some(rejected) = &mut summary.rejected else {
        return;
    };
    summary.test = Some(rejected.figures);
    if rejected.values.is_none()
        && let Ok(values) = space.read(folder.join(files::REJECTED))
    {
        rejected.values = Some(StoredValues::new(&values));
    }
}

/// Returns the number of dives that an unfinished run has played, for a run without a
/// [complete journal](has_complete_journal). If `trials.csv` cannot be read, the number is 0.
pub(crate) fn dives_so_far(folder: &Path, spec: &RunSpec) -> Result<u64, Error> {
    // These two files are always written together. If the summary is gone, the run may well have
    // finished, and it would be wrong to report it as unfinished.
    if folder.join(files::BEST).exists() && !folder.join(files::SUMMARY).exists() {
        return Err(Error::Settings(format!(
            "{} lacks its summary.json, which a run of its format cannot do without; restore that",
            folder.display()
        )));
    }
    let records = read_trials(folder, &spec.run.description, &spec.start().values);
    Ok(records.unwrap_or_default().iter().map(Record::dives).sum())
}

/// Reads a run's trials back from the `trials.csv` in `folder`. A missing file has no trials.
pub(crate) fn read_trials(
    folder: &Path,
    about: &Description,
    start: &Values,
) -> Result<Vec<Record>, Error> {
    let path = folder.join(files::TRIALS);
    let bytes = match fs::read(&path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        Err(cause) => return Err(isnork_runs::Error::Io { path, cause }.into()),
    };
    let scenarios = scenarios_by_settings(about);

    let mut records: Vec<Record> = Vec::new();
    // Line 1 is the header.
    for (line, row) in (2..).zip(csv::Reader::from_reader(&bytes[..]).records()) {
        let dive = row
            .ok()
            .and_then(|row| parse_row(&row, about, &scenarios, start));
        let Some(dive) = dive else {
            return Err(Error::Settings(format!(
                "{}, line {line}: this is no dive of the run; restore the file, or remove the line",
                path.display()
            )));
        };

        // A trial has one row for each of its candidates, and those rows are adjacent.
        match records.last_mut() {
            Some(last) if is_same_trial(&last.heading, &dive.heading) => {
                last.heading.lineup.extend(dive.heading.lineup);
                last.trial.outcomes.extend(dive.trial.outcomes);
            }
            _ => records.push(dive),
        }
    }
    Ok(records)
}

fn is_same_trial(a: &Heading, b: &Heading) -> bool {
    a.phase == b.phase && a.step == b.step && a.scenario == b.scenario && a.seed == b.seed
}

/// Returns a map from the values of a scenario's settings to the scenario's index, because a row of
/// `trials.csv` has only the settings. If several scenarios have the same settings, the first wins.
fn scenarios_by_settings(about: &Description) -> HashMap<Vec<String>, usize> {
    let mut scenarios = HashMap::new();
    for (index, scenario) in about.scenarios.iter().enumerate() {
        let settings = scenario.settings.iter().map(|(_, value)| value.clone());
        scenarios.entry(settings.collect()).or_insert(index);
    }
    scenarios
}

/// Parses one row of `trials.csv` as a trial with a single dive. Returns `None` if the row is
/// malformed, or names a scenario that the run does not have.
fn parse_row(
    row: &csv::StringRecord,
    about: &Description,
    scenarios: &HashMap<Vec<String>, usize>,
    start: &Values,
) -> Option<Record> {
    let mut cells = row.iter().map(unprotect_cell);
    let phase = serde_json::from_value(cells.next()?.into()).ok()?;
    let step = cells.next()?.parse().ok()?;

    let settings: Vec<String> = cells
        .by_ref()
        .take(about.scenarios.first()?.settings.len())
        .map(str::to_owned)
        .collect();
    let scenario = *scenarios.get(&settings)?;
    let seed = cells.next()?.parse().ok()?;

    // The cell of the result is empty if the dive failed.
    let result: Option<f64> = cells.next()?.parse().ok();
    let weight = if about.terms.weight.is_some() {
        cells.next()?.parse().ok()?
    } else {
        1.0
    };
    let columns: Vec<f64> = cells
        .by_ref()
        .take(about.columns.len())
        .filter_map(|cell| cell.parse().ok())
        .collect();

    let mut values = Vec::new();
    for (parameter, _) in start.iter() {
        values.push(parse_ignoring_bounds(parameter, cells.next()?)?);
    }

    let failure = cells.next()?;
    let command = cells.next()?;
    let outcome = match result {
        Some(result) => Outcome::new(result).columns(columns),
        None => {
            let mut outcome = Outcome::failed(failure);
            outcome.command = Some(command.to_owned());
            outcome
        }
    };

    Some(Record {
        heading: Heading {
            phase,
            step,
            scenario,
            seed,
            lineup: vec![StoredValues::without_cases(values)],
        },
        trial: Trial::new(vec![outcome]).weight(weight),
    })
}
