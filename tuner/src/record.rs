//! A trial with all that was played in it, so that reading it back needs no solver.

use isnork_parameters::{Case, Kind, Parameter, Value, Values};
use isnork_runs::{Rows, Runner};
use isnork_text::parse_boolean;
use isnork_tournament::Trial;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::phase::Phase;

pub(crate) const TRIALS: &str = "trials.csv";

/// What was played. The journal has it as the trial's note.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Heading {
    pub phase: Phase,
    /// The number of its batch.
    pub step: u64,
    pub scenario: usize,
    pub seed: u64,
    /// Each candidate's values and cases. The journal leaves them out if the last trial had them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lineup: Vec<(Vec<Value>, Vec<Case>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub heading: Heading,
    pub trial: Trial,
}

pub(crate) fn lineup(candidates: &[Values]) -> Vec<(Vec<Value>, Vec<Case>)> {
    let whole = |it: &Values| {
        (
            it.iter().map(|(_, value)| value.clone()).collect(),
            it.cases().to_vec(),
        )
    };
    candidates.iter().map(whole).collect()
}

/// Opens `trials.csv` for candidates like `start`.
pub(crate) fn open_rows(runner: &Runner, start: &Values) -> Result<Rows, Error> {
    let names = Vec::from_iter(start.iter().map(|(it, _)| it.name.as_str()));
    Ok(Rows::open(runner, TRIALS, &["phase", "step"], &names)?)
}

impl Record {
    /// Each record of the runner's journal.
    pub fn read_all(runner: &mut Runner) -> Result<Vec<Self>, Error> {
        let mut records: Vec<Self> = Vec::new();
        while let Some((note, trial)) = runner.next_noted()? {
            let damaged =
                |error| Error::Settings(format!("the run's journal is damaged ({error})"));
            let mut heading: Heading = serde_json::from_str(&note).map_err(damaged)?;
            if let Some(last) = records.last().filter(|_| heading.lineup.is_empty()) {
                heading.lineup.clone_from(&last.heading.lineup);
            }
            records.push(Self { heading, trial });
        }
        Ok(records)
    }

    pub fn dives(&self) -> u64 {
        self.trial.outcomes.len() as u64
    }

    pub fn write(&self, rows: &mut Rows) -> Result<(), Error> {
        let Heading {
            phase,
            step,
            scenario,
            seed,
            ..
        } = self.heading;
        for ((values, _), outcome) in self.heading.lineup.iter().zip(&self.trial.outcomes) {
            rows.write(
                &[phase.name(), &step.to_string()],
                (scenario, seed),
                self.trial.weight,
                outcome,
                values,
            )?;
        }
        Ok(())
    }
}

/// A value of the parameter's type, whatever its bounds.
pub(crate) fn unbounded(parameter: &Parameter, text: &str) -> Option<Value> {
    match &parameter.kind {
        Kind::Choice { .. } => parameter.parse(text).ok(),
        Kind::Boolean => parse_boolean(text).map(Value::Boolean),
        kind if kind.is_whole() => text.parse().ok().map(Value::Integer),
        _ => text
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite())
            .map(Value::Real),
    }
}
