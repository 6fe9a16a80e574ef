//! Writes `summary.json`, and reads it back.
//!
//! The file holds nothing that depends on the machine, such as a path or a time, so the same seed
//! always gives the same bytes. Most types here mirror a public type of the result. They are
//! separate so that the public types can change without changing the file format.

use isnork_parameters::{Case, Value};
use isnork_tournament::{Estimate, Failure, LossChange};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::record::StoredValues;
use crate::{
    Bound, Comparison, Error, Explanation, Finding, Rejected, Tuning, Validation, Verdict, Waypoint,
};

const FORMAT_VERSION: u64 = 1;

/// The stored form of a [`Tuning`], whose documentation explains the fields. It leaves out what the
/// run's checkpoint already says.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    budget: u64,
    dives_used: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    search_ended_at: Option<u64>,
    verdict: Verdict,
    pub test: Option<StoredComparison>,
    #[serde(default)]
    test_failures: [u64; 2],
    #[serde(default)]
    dives_to_settle: Option<u64>,
    pub rejected: Option<StoredRejection>,
    parameters: Vec<StoredFinding>,
    scenarios: Vec<StoredScenario>,
    validations: Vec<StoredValidation>,
    failure_count: u64,
    failures: Vec<Failure>,
    /// The cases of the best values, which override those values in some scenarios.
    #[serde(default)]
    cases: Vec<Case>,
    #[serde(default)]
    held_out_test: Option<StoredComparison>,
    /// The name of each way of losing points that the objective has, and how that loss differs
    /// between the start and the answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    losses: Vec<(String, LossChange)>,
    #[serde(default)]
    explanation: Explanation,
    /// The solver's answer at moments during the search, each as the number of dives played by then
    /// and the value of each parameter.
    #[serde(default)]
    path: Vec<(u64, Vec<Value>)>,
}

/// The stored form of a [`Comparison`]. JSON has no NaN or infinity, so such a number is written as
/// `null`, and is read back as `None`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredComparison {
    start_share: Option<f64>,
    tuned_share: Option<f64>,
    gain: Option<f64>,
    gain_low: Option<f64>,
    gain_high: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    few_differ: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    identical_on: Option<u64>,
}

/// The stored form of a [`Rejected`] answer.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRejection {
    #[serde(flatten)]
    pub figures: StoredComparison,
    failed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missed_disasters: Option<f64>,
    #[serde(default)]
    pub values: Option<StoredValues>,
}

/// The stored form of a [`Validation`].
#[derive(Serialize, Deserialize)]
struct StoredValidation {
    #[serde(flatten)]
    figures: StoredComparison,
    dives: u64,
}

/// The stored form of a [`Finding`].
#[derive(Serialize, Deserialize)]
struct StoredFinding {
    name: String,
    start: Value,
    tuned: Value,
    searched: bool,
    loss: Option<Estimate>,
    at_bound: Option<Bound>,
}

/// One scenario, with the result of the final test in that scenario.
#[derive(Serialize, Deserialize)]
struct StoredScenario {
    label: String,
    settings: Json,
    test: Option<StoredComparison>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    held_out: bool,
}

impl From<Comparison> for StoredComparison {
    fn from(Comparison { start, tuned, gain }: Comparison) -> Self {
        Self {
            start_share: Some(start),
            tuned_share: Some(tuned),
            gain: Some(gain.mean),
            gain_low: Some(gain.low),
            gain_high: Some(gain.high),
            few_differ: gain.few_differ,
            identical_on: gain.identical_on,
        }
    }
}

impl From<StoredComparison> for Comparison {
    fn from(stored: StoredComparison) -> Self {
        let mut gain = Estimate::default();
        gain.mean = stored.gain.unwrap_or(f64::NAN);
        gain.low = stored.gain_low.unwrap_or(f64::NEG_INFINITY);
        gain.high = stored.gain_high.unwrap_or(f64::INFINITY);
        gain.few_differ = stored.few_differ;
        gain.identical_on = stored.identical_on;
        Self {
            start: stored.start_share.unwrap_or(f64::NAN),
            tuned: stored.tuned_share.unwrap_or(f64::NAN),
            gain,
        }
    }
}

impl From<&Rejected> for StoredRejection {
    fn from(rejected: &Rejected) -> Self {
        Self {
            figures: rejected.test.into(),
            failed: rejected.failed,
            missed_disasters: rejected.missed_disasters,
            values: Some(StoredValues::new(&rejected.values)),
        }
    }
}

impl From<&Validation> for StoredValidation {
    fn from(validation: &Validation) -> Self {
        Self {
            figures: validation.comparison.into(),
            dives: validation.dives,
        }
    }
}

impl From<&Finding> for StoredFinding {
    fn from(finding: &Finding) -> Self {
        Self {
            name: finding.parameter.name.clone(),
            start: finding.start.clone(),
            tuned: finding.tuned.clone(),
            searched: finding.searched,
            loss: finding.loss,
            at_bound: finding.at_bound,
        }
    }
}

/// Returns the text of `summary.json`.
pub(crate) fn text(tuning: &Tuning) -> String {
    let about = &tuning.description;
    let mut json = json!(Summary::new(tuning));

    // These fields are only for other programs. The tuner reads the same facts from the checkpoint.
    json["format_version"] = json!(FORMAT_VERSION);
    json["game"] = json!(about.title);
    json["goal"] = json!(about.goal);
    json["settings"] = json_object(&about.facts);
    json["strategy"] = json!(tuning.strategy);
    json["solver"] = json!(tuning.solver_name);
    json["seed"] = json!(tuning.seed);
    format!("{json:#}\n")
}

/// Converts pairs of a name and a value to a JSON object.
fn json_object(pairs: &[(String, String)]) -> Json {
    pairs.iter().cloned().collect()
}

impl Summary {
    fn new(tuning: &Tuning) -> Self {
        let about = &tuning.description;
        let scenarios = about
            .scenarios
            .iter()
            .zip(&tuning.by_scenario)
            .enumerate()
            .map(|(index, (scenario, test))| StoredScenario {
                label: scenario.label.clone(),
                settings: json_object(&scenario.settings),
                test: test.map(StoredComparison::from),
                held_out: tuning.held_out.binary_search(&index).is_ok(),
            });
        let cause_names = about.causes.iter().map(|cause| cause.name.clone());
        let path = tuning
            .path
            .iter()
            .map(|waypoint| (waypoint.dives, StoredValues::new(&waypoint.values).values));

        Self {
            budget: tuning.budget,
            dives_used: tuning.dives_used,
            search_ended_at: tuning.search_ended_at,
            verdict: tuning.verdict,
            test: tuning.test.map(StoredComparison::from),
            test_failures: tuning.test_failures,
            dives_to_settle: tuning.dives_to_settle,
            rejected: tuning.rejected.as_ref().map(StoredRejection::from),
            parameters: tuning.parameters.iter().map(Into::into).collect(),
            scenarios: scenarios.collect(),
            validations: tuning.validations.iter().map(Into::into).collect(),
            failure_count: tuning.failure_count,
            failures: tuning.failures.clone(),
            cases: tuning.best.cases().to_vec(),
            held_out_test: tuning.held_out_test.map(StoredComparison::from),
            losses: cause_names.zip(tuning.losses.clone()).collect(),
            explanation: tuning.explanation.clone(),
            path: path.collect(),
        }
    }

    /// Copies the stored result into `tuning`, which must come straight from [`Tuning::new`]. Fails
    /// if the summary does not fit the scenarios and parameters of that run.
    pub fn restore(self, tuning: &mut Tuning) -> Result<(), Error> {
        let scenarios = tuning.by_scenario.len();
        let is_unknown = |failure: &Failure| failure.scenario >= scenarios;
        if self.scenarios.len() != scenarios || self.failures.iter().any(is_unknown) {
            return Err(Error::Settings("it is of another run".to_owned()));
        }
        let space = tuning.start.space().clone();

        let tuned_values = self.parameters.iter().map(|stored| stored.tuned.clone());
        let best = StoredValues {
            values: tuned_values.collect(),
            cases: self.cases,
        };
        tuning.best = best.restore(&space)?;
        for (finding, stored) in tuning.parameters.iter_mut().zip(self.parameters) {
            finding.tuned = stored.tuned;
            finding.loss = stored.loss;
            finding.at_bound = stored.at_bound;
        }

        for (dives, values) in self.path {
            let values = space.values(values)?;
            tuning.path.push(Waypoint { dives, values });
        }
        for stored in self.validations {
            tuning.validations.push(Validation {
                dives: stored.dives,
                comparison: stored.figures.into(),
            });
        }
        if let Some(stored) = self.rejected
            && let Some(values) = stored.values
        {
            tuning.rejected = Some(Rejected {
                values: values.restore(&space)?,
                test: stored.figures.into(),
                failed: stored.failed,
                missed_disasters: stored.missed_disasters,
            });
        }

        tuning.budget = self.budget;
        tuning.dives_used = self.dives_used;
        tuning.search_ended_at = self.search_ended_at;
        tuning.verdict = self.verdict;
        tuning.test = self.test.map(Comparison::from);
        tuning.test_failures = self.test_failures;
        tuning.dives_to_settle = self.dives_to_settle;
        tuning.by_scenario = self
            .scenarios
            .iter()
            .map(|scenario| scenario.test.map(Comparison::from))
            .collect();
        tuning.held_out_test = self.held_out_test.map(Comparison::from);
        tuning.losses = self.losses.into_iter().map(|(_, change)| change).collect();
        tuning.explanation = self.explanation;
        tuning.failure_count = self.failure_count;
        tuning.failures = self.failures;
        Ok(())
    }
}
