//! Dives that a run begins with, and that its solver never asked for: those of another run, or its
//! own from before the solvers' revision changed.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use isnork_parameters::{Parameter, Value, Values};
use isnork_runs::{Run, Runner, SavedRun};
use serde::{Deserialize, Serialize};

use crate::history::{History, Row};
use crate::phase::Phase;
use crate::plan::Search;
use crate::record::{Record, unbounded};
use crate::{Error, migration};

const FILE: &str = "inherited.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inherited {
    format_version: u32,
    /// Another run's search dives, which do not count against the budget.
    borrowed: Vec<Record>,
    /// The run's own, which stay in its `trials.csv`.
    pub own: Vec<Record>,
}

impl Inherited {
    /// What `folder` has stored, if anything.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(FILE);
        match fs::read(&path).map(|bytes| serde_json::from_slice::<Self>(&bytes)) {
            Ok(Ok(stored)) if stored.format_version == FORMAT_VERSION => Ok(Some(stored)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(isnork_runs::Error::Io { path, cause }.into()),
            Ok(_) => Err(Error::Settings(format!(
                "{} is damaged or of a later format",
                path.display()
            ))),
        }
    }

    pub fn write(&mut self, runner: &Runner) -> Result<(), Error> {
        self.format_version = FORMAT_VERSION;
        Ok(runner.write_file(FILE, &serde_json::to_vec(self).unwrap_or_default())?)
    }

    /// The search dives of the run in `folder`, for `run` to begin with.
    pub fn borrow(folder: &Path, run: &Run) -> Result<Self, Error> {
        let saved = SavedRun::open(folder)?;
        let refuse =
            |why: &str| Error::Settings(format!("cannot begin with {}: {why}", folder.display()));
        let search: Search = saved
            .run
            .plan()
            .ok_or_else(|| refuse("it holds no tuning run"))?;
        let mut changes = saved.objective_changes(run);
        let [old, new] = [&saved.run, run].map(|it| &it.candidates[0].strategy);
        changes.extend((old != new).then(|| format!("the strategy was {old}, and is now {new}")));
        if !changes.is_empty() {
            return Err(refuse(&changes.join("; ")));
        }
        let (theirs, ours) = (&saved.run.candidates[0].values, &run.candidates[0].values);
        let stored = Self::read(folder)?.unwrap_or_default();
        let mut records = stored.borrowed;
        if search.revision == 0 {
            records.extend(migration::read_trials(folder, &run.description, theirs)?);
        } else {
            records.extend(stored.own);
            let mut runner = Runner::start(&saved, saved.options()?, saved.run.clone())?;
            records.extend(Record::read_all(&mut runner)?);
        }
        records.retain(|it| it.heading.phase == Phase::Search);
        records
            .iter_mut()
            .for_each(|it| translate(it, theirs, ours));
        match records.iter().all(|it| it.trial.outcomes.is_empty()) {
            true => Err(refuse(
                "it has no search dives with values that this run knows",
            )),
            false => Ok(Self {
                borrowed: records,
                ..Self::default()
            }),
        }
    }

    /// Adds the search dives to `history`.
    pub fn recall(&self, history: &mut History) {
        let searched = Vec::from_iter(history.cube.searched().iter().map(Option::is_some));
        let pick = |(values, _): &(Vec<Value>, _)| {
            values
                .iter()
                .zip(&searched)
                .filter(|it| *it.1)
                .map(|it| it.0.clone())
                .collect()
        };
        for Record { heading, trial } in self.borrowed.iter().chain(&self.own) {
            if heading.phase == Phase::Search && !trial.outcomes.is_empty() {
                history.push_row(Row {
                    scenario: heading.scenario,
                    seed_index: history.rows.len() as u64,
                    weight: trial.weight,
                    results: trial.outcomes.iter().map(|it| it.value).collect(),
                    lineup: heading.lineup.iter().map(pick).collect(),
                });
            }
        }
    }
}

/// Puts each candidate in terms of `ours`, whose values stand in for parameters that are new. One
/// with a label that is gone is left out.
fn translate(record: &mut Record, theirs: &Values, ours: &Values) {
    let translated = |values: &[Value]| -> Option<Vec<Value>> {
        let value = |(parameter, start): (&Parameter, &Value)| match theirs
            .iter()
            .position(|it| it.0.name == parameter.name)
        {
            Some(index) => unbounded(parameter, &values.get(index)?.to_string()),
            None => Some(start.clone()),
        };
        ours.iter().map(value).collect()
    };
    let dives = record.heading.lineup.iter().zip(&record.trial.outcomes);
    let kept =
        dives.filter_map(|(it, outcome)| Some(((translated(&it.0)?, Vec::new()), outcome.clone())));
    (record.heading.lineup, record.trial.outcomes) = kept.unzip();
}
