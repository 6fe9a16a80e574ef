//! `summary.json`, written and read back. It holds nothing that depends on the machine.

use isnork_parameters::{Case, Value, Values};
use isnork_tournament::{Estimate, Failure, LossChange};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{
    Bound, Comparison, Error, Explanation, Rejected, Tuning, Validation, Verdict, Waypoint, record,
};

const FORMAT_VERSION: u64 = 1;

/// What a run's description does not already say.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    budget: u64,
    dives_used: u64,
    verdict: Verdict,
    test: Option<Figures>,
    #[serde(default)]
    test_failures: [u64; 2],
    #[serde(default)]
    dives_to_settle: Option<u64>,
    rejected: Option<Rejection>,
    parameters: Vec<Parameter>,
    scenarios: Vec<Scenario>,
    validations: Vec<Check>,
    failure_count: u64,
    failures: Vec<Failure>,
    #[serde(default)]
    cases: Vec<Case>,
    #[serde(default)]
    held_out_test: Option<Figures>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    losses: Vec<(String, LossChange)>,
    #[serde(default)]
    explanation: Explanation,
    /// The dives so far, and each parameter's value.
    #[serde(default)]
    path: Vec<(u64, Vec<Value>)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Figures {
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

#[derive(Serialize, Deserialize)]
struct Rejection {
    #[serde(flatten)]
    figures: Figures,
    failed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missed_disasters: Option<f64>,
    #[serde(default)]
    values: Option<(Vec<Value>, Vec<Case>)>,
}

#[derive(Serialize, Deserialize)]
struct Check {
    #[serde(flatten)]
    figures: Figures,
    dives: u64,
}

#[derive(Serialize, Deserialize)]
struct Parameter {
    name: String,
    start: Value,
    tuned: Value,
    searched: bool,
    loss: Option<Estimate>,
    at_bound: Option<Bound>,
}

#[derive(Serialize, Deserialize)]
struct Scenario {
    label: String,
    settings: Json,
    test: Option<Figures>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    held_out: bool,
}

impl From<Comparison> for Figures {
    fn from(Comparison { start, tuned, gain }: Comparison) -> Self {
        Self {
            start_share: Some(start),
            tuned_share: Some(tuned),
            gain: Some(gain.mean),
            identical_on: gain.identical_on,
            gain_low: Some(gain.low),
            gain_high: Some(gain.high),
            few_differ: gain.few_differ,
        }
    }
}

impl From<Figures> for Comparison {
    fn from(figures: Figures) -> Self {
        let mut gain = Estimate::default();
        (gain.identical_on, gain.few_differ) = (figures.identical_on, figures.few_differ);
        gain.low = figures.gain_low.unwrap_or(f64::NEG_INFINITY);
        gain.high = figures.gain_high.unwrap_or(f64::INFINITY);
        let (start, tuned);
        [start, tuned, gain.mean] = [figures.start_share, figures.tuned_share, figures.gain]
            .map(|it| it.unwrap_or(f64::NAN));
        Self { start, tuned, gain }
    }
}

pub(crate) fn text(tuning: &Tuning) -> String {
    let about = &tuning.description;
    let map = |pairs: &[(String, String)]| Json::from_iter(pairs.iter().cloned());
    let scenarios = about.scenarios.iter().zip(&tuning.by_scenario).enumerate();
    let scenarios = scenarios.map(|(index, (scenario, test))| Scenario {
        label: scenario.label.clone(),
        settings: map(&scenario.settings),
        test: test.map(Figures::from),
        held_out: tuning.held_out.binary_search(&index).is_ok(),
    });
    let parameters = tuning.parameters.iter().map(|finding| Parameter {
        name: finding.parameter.name.clone(),
        start: finding.start.clone(),
        tuned: finding.tuned.clone(),
        searched: finding.searched,
        loss: finding.loss,
        at_bound: finding.at_bound,
    });
    let check = |it: &Validation| Check {
        figures: it.comparison.into(),
        dives: it.dives,
    };
    let waypoint = |it: &Waypoint| (it.dives, it.values.iter().map(|(_, v)| v.clone()).collect());
    let mut json = json!(Summary {
        budget: tuning.budget,
        dives_used: tuning.dives_used,
        verdict: tuning.verdict,
        test: tuning.test.map(Figures::from),
        test_failures: tuning.test_failures,
        dives_to_settle: tuning.dives_to_settle,
        rejected: tuning.rejected.as_ref().map(|it| Rejection {
            figures: it.test.into(),
            failed: it.failed,
            missed_disasters: it.missed_disasters,
            values: record::lineup(std::slice::from_ref(&it.values)).pop(),
        }),
        parameters: parameters.collect(),
        scenarios: scenarios.collect(),
        validations: tuning.validations.iter().map(check).collect(),
        failure_count: tuning.failure_count,
        failures: tuning.failures.clone(),
        cases: tuning.best.cases().to_vec(),
        held_out_test: tuning.held_out_test.map(Figures::from),
        losses: about
            .causes
            .iter()
            .map(|it| it.name.clone())
            .zip(tuning.losses.clone())
            .collect(),
        explanation: tuning.explanation.clone(),
        path: tuning.path.iter().map(waypoint).collect(),
    });
    for (name, value) in [
        ("format_version", json!(FORMAT_VERSION)),
        ("game", json!(about.title)),
        ("goal", json!(about.goal)),
        ("settings", map(&about.facts)),
        ("strategy", json!(tuning.strategy)),
        ("solver", json!(tuning.solver_name)),
        ("seed", json!(tuning.seed)),
    ] {
        json[name] = value;
    }
    format!("{json:#}\n")
}

impl Summary {
    /// Fills in a run that has played nothing. `rejected` is the answer that the test turned down,
    /// for a summary that lacks it.
    pub fn restore(self, tuning: &mut Tuning, rejected: Option<Values>) -> Result<(), Error> {
        if self.scenarios.len() != tuning.by_scenario.len()
            || self
                .failures
                .iter()
                .any(|it| it.scenario >= self.scenarios.len())
        {
            return Err(Error::Settings("it is of another run".to_owned()));
        }
        let space = tuning.start.space().clone();
        let best = space.values(self.parameters.iter().map(|it| it.tuned.clone()).collect())?;
        tuning.best = self.cases.into_iter().try_fold(best, Values::with_case)?;
        for (finding, stored) in tuning.parameters.iter_mut().zip(self.parameters) {
            (finding.tuned, finding.loss, finding.at_bound) =
                (stored.tuned, stored.loss, stored.at_bound);
        }
        for (dives, values) in self.path {
            let values = space.values(values)?;
            tuning.path.push(Waypoint { dives, values });
        }
        let validation = |Check { figures, dives }| Validation {
            dives,
            comparison: figures.into(),
        };
        tuning.validations = self.validations.into_iter().map(validation).collect();
        let stored = self.rejected.as_ref().and_then(|it| it.values.clone());
        let stored = stored.map(|(values, cases)| {
            cases
                .into_iter()
                .try_fold(space.values(values)?, Values::with_case)
        });
        let rejected = stored.transpose()?.or(rejected);
        // A summary of revision 0 has a gain of 0 where the start was kept.
        let test = self.rejected.as_ref().map(|it| it.figures).or(self.test);
        tuning.rejected = self.rejected.zip(rejected).map(|(it, values)| Rejected {
            values,
            test: it.figures.into(),
            failed: it.failed,
            missed_disasters: it.missed_disasters,
        });
        tuning.by_scenario = self
            .scenarios
            .iter()
            .map(|it| it.test.map(Comparison::from))
            .collect();
        [tuning.test, tuning.held_out_test] =
            [test, self.held_out_test].map(|it| it.map(Comparison::from));
        (tuning.budget, tuning.dives_used, tuning.verdict) =
            (self.budget, self.dives_used, self.verdict);
        (tuning.failure_count, tuning.failures) = (self.failure_count, self.failures);
        (tuning.test_failures, tuning.dives_to_settle) = (self.test_failures, self.dives_to_settle);
        tuning.explanation = self.explanation;
        tuning.losses = self.losses.into_iter().map(|it| it.1).collect();
        Ok(())
    }
}
