//! What each scenario gets from a run's answer, for the page and the terminal alike.

use std::collections::BTreeSet;

use isnork_parameters::{Case, Features};
use tuner::{Comparison, Tuning};

use crate::figures::{number, value};

/// One scenario's part in a result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScenarioRow<'a> {
    /// Its name.
    pub label: &'a str,
    /// If the answer has cases: the features that they test, the cases that apply, and the values
    /// that cases set.
    pub cases: Option<[String; 3]>,
    /// Its result in the final test.
    pub test: Comparison,
}

/// The scenarios that were tested, the largest gain first.
pub fn scenario_rows(tuning: &Tuning) -> Vec<ScenarioRow<'_>> {
    // The test played the search's answer, which differs from `best` if it was turned down.
    let answer = tuning.answer();
    let cases = answer.cases();
    let tested = BTreeSet::from_iter(
        cases
            .iter()
            .flat_map(Case::conditions)
            .map(|it| it.feature.as_str()),
    );
    let set = BTreeSet::from_iter(cases.iter().flat_map(Case::values).map(|it| it.0));
    let describe = |features: &Features, extremes: &[Features]| {
        let holding = |features: &Features| {
            Vec::from_iter(cases.iter().filter(|it| it.holds(features)).map(Case::when))
        };
        let (own, values) = (holding(features), answer.resolve(features));
        let varies = if extremes.iter().any(|it| holding(it) != own) {
            " (on some seeds, another)"
        } else {
            ""
        };
        let features = tested
            .iter()
            .filter_map(|name| Some(format!("{name} {}", number(features.get(name)?))));
        let values = set
            .iter()
            .filter_map(|name| Some(format!("{name} {}", value(values.get(name)?))));
        let case = if own.is_empty() {
            "none".to_owned()
        } else {
            own.join("; ")
        };
        [
            Vec::from_iter(features).join(", "),
            case + varies,
            Vec::from_iter(values).join(", "),
        ]
    };
    let scenarios = tuning.description.scenarios.iter().zip(&tuning.by_scenario);
    let mut rows = Vec::from_iter(scenarios.filter_map(|(scenario, test)| {
        Some(ScenarioRow {
            label: &scenario.label,
            cases: (!cases.is_empty()).then(|| describe(&scenario.features, &scenario.extremes)),
            test: (*test)?,
        })
    }));
    rows.sort_by(|a, b| b.test.gain.mean.total_cmp(&a.test.gain.mean));
    rows
}
