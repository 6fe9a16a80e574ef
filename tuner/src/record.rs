//! The stored form of a trial. It says what was played as well as how it scored, so a run can be
//! read back without its solver.

use isnork_parameters::{Case, Kind, Parameter, Space, Value, Values};
use isnork_runs::Runner;
use isnork_text::parse_boolean;
use isnork_tournament::Trial;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;
use crate::phase::Phase;

/// One trial: what was played, and the results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub heading: Heading,
    pub trial: Trial,
}

/// What was played in a trial, without the results. The run's journal stores this in the note that
/// goes with each trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Heading {
    pub phase: Phase,
    /// The number of the trial's batch, counted from 1 over the whole run.
    pub step: u64,
    /// The index of the scenario.
    pub scenario: usize,
    /// The seed that the objective was given.
    pub seed: u64,
    /// The parameter values of each candidate. The journal omits them if they are the same as in
    /// the previous trial.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lineup: Vec<StoredValues>,
}

impl Record {
    /// Reads every trial in the runner's journal. Where the journal omits a trial's candidates,
    /// they are copied from the previous trial.
    pub fn read_all(runner: &mut Runner) -> Result<Vec<Self>, Error> {
        let mut records: Vec<Self> = Vec::new();
        while let Some((note, trial)) = runner.next_noted()? {
            let mut heading: Heading = serde_json::from_str(&note).map_err(|error| {
                Error::Settings(format!("the run's journal is damaged ({error})"))
            })?;
            if heading.lineup.is_empty()
                && let Some(previous) = records.last()
            {
                heading.lineup.clone_from(&previous.heading.lineup);
            }
            records.push(Self { heading, trial });
        }
        Ok(records)
    }

    /// Returns the number of dives in the trial, which is one for each candidate.
    pub fn dives(&self) -> u64 {
        self.trial.outcomes.len() as u64
    }
}

/// A candidate's [`Values`] without the declarations of its parameters. In JSON it is the pair
/// `[values, cases]`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredValues {
    /// The value of each parameter, in the declared order.
    pub values: Vec<Value>,
    /// The cases that override those values in some scenarios.
    pub cases: Vec<Case>,
}

impl StoredValues {
    pub fn new(values: &Values) -> Self {
        Self {
            values: values.iter().map(|(_, value)| value.clone()).collect(),
            cases: values.cases().to_vec(),
        }
    }

    pub fn without_cases(values: Vec<Value>) -> Self {
        let cases = Vec::new();
        Self { values, cases }
    }

    /// Converts the stored values back to [`Values`]. Fails if they do not fit `space`.
    pub fn restore(self, space: &Space) -> Result<Values, Error> {
        let mut values = space.values(self.values)?;
        for case in self.cases {
            values = values.with_case(case)?;
        }
        Ok(values)
    }
}

impl Serialize for StoredValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.values, &self.cases).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StoredValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (values, cases) = Deserialize::deserialize(deserializer)?;
        Ok(Self { values, cases })
    }
}

/// Parses `text` as a value of the parameter's type. A number may lie outside the parameter's
/// bounds, because an earlier run may have had wider ones. A choice must still be one of its
/// labels.
pub(crate) fn parse_ignoring_bounds(parameter: &Parameter, text: &str) -> Option<Value> {
    match &parameter.kind {
        Kind::Choice { .. } => parameter.parse(text).ok(),
        Kind::Boolean => parse_boolean(text).map(Value::Boolean),
        kind if kind.is_whole() => text.parse().ok().map(Value::Integer),
        _ => match text.parse::<f64>() {
            Ok(real) if real.is_finite() => Some(Value::Real(real)),
            _ => None,
        },
    }
}
