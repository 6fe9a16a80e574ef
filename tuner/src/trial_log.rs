//! Writes `trials.csv`, and counts the dives that failed.

use std::sync::Arc;

use isnork_parameters::{Value, Values};
use isnork_runs::{Job, Rows, Runner};
use isnork_tournament::{Failure, Trial};

use crate::phase::Phase;
use crate::record::Record;
use crate::{Error, files};

/// The log of a run's trials. Every trial passes through it, whether it has just been played or has
/// been read back from storage.
pub(crate) struct TrialLog {
    rows: Rows,
    /// The first [`Failure::KEPT`] dives that failed.
    pub failures: Vec<Failure>,
    /// The number of dives that failed.
    pub failure_count: u64,
}

/// The cells that begin every row of one batch of trials. They are formatted once for the batch.
pub(crate) struct BatchLabel {
    phase: &'static str,
    step: String,
}

impl BatchLabel {
    /// Creates the label of batch number `step`, which belongs to `phase`.
    pub fn new(phase: Phase, step: u64) -> Self {
        Self {
            phase: phase.name(),
            step: step.to_string(),
        }
    }
}

impl TrialLog {
    /// Opens `trials.csv` in the runner's folder, with a column for each parameter of `start`. If
    /// the run has no folder, the log only counts failures.
    pub fn open(runner: &Runner, start: &Values) -> Result<Self, Error> {
        let parameters: Vec<&str> = start
            .iter()
            .map(|(parameter, _)| parameter.name.as_str())
            .collect();
        Ok(Self {
            rows: Rows::open(runner, files::TRIALS, &["phase", "step"], &parameters)?,
            failures: Vec::new(),
            failure_count: 0,
        })
    }

    /// Writes a row for each dive of `trial`, and counts its failures. `job` gives the scenario and
    /// the seed, and `lineup` gives the parameter values of each candidate in turn.
    pub fn add<'v>(
        &mut self,
        label: &BatchLabel,
        job: &Job,
        lineup: impl Iterator<Item = impl IntoIterator<Item = &'v Value>>,
        trial: &Trial,
    ) -> Result<(), isnork_runs::Error> {
        for (values, outcome) in lineup.zip(&trial.outcomes) {
            self.rows.write(
                &[label.phase, &label.step],
                (job.scenario, job.seed),
                trial.weight,
                outcome,
                values,
            )?;
            if let Some(failure) = job.failure(outcome) {
                self.failure_count += 1;
                if self.failures.len() < Failure::KEPT {
                    self.failures.push(failure);
                }
            }
        }
        Ok(())
    }

    /// Adds a trial that has been read back from storage.
    pub fn add_record(&mut self, record: &Record) -> Result<(), Error> {
        let Record { heading, trial } = record;
        let label = BatchLabel::new(heading.phase, heading.step);
        let job = Job::new(Arc::default(), heading.scenario, heading.seed);
        let lineup = heading.lineup.iter().map(|candidate| &candidate.values);
        Ok(self.add(&label, &job, lineup, trial)?)
    }

    /// Flushes the file, and removes any rows that an earlier run left after the last row written.
    pub fn finish(&mut self) -> Result<(), Error> {
        Ok(self.rows.finish()?)
    }
}
