//! Works out which values each scenario gets from a parameter file that has cases. The report and
//! the terminal both show the result.

use isnork_parameters::{Case, Features, Parameter, Values};
use isnork_tournament::{Description, Scenario};

use crate::figures::{MISSING, number, value};

/// A table of the parameter values that apply in each scenario, for a parameter file whose cases
/// override some values in some scenarios. It also describes the cases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseTable<'a> {
    /// The parameters that some case sets, in their declared order.
    pub parameters: Vec<&'a Parameter>,
    /// A row for each scenario, in the order of the suite.
    pub scenarios: Vec<ScenarioValues<'a>>,
    /// A sentence for each case, which says where the case applies and what it sets. The cases are
    /// numbered from 1. A last sentence gives the values that hold where no case sets them.
    pub cases: Vec<String>,
    /// The features that the cases test, in order of first use.
    pub features: Vec<Feature<'a>>,
}

/// One scenario's row in a [`CaseTable`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScenarioValues<'a> {
    /// The scenario's label.
    pub label: &'a str,
    /// The numbers of the cases that apply, such as `2`, or `none`. The text also says if other
    /// cases apply on some seeds, which happens where a feature varies from seed to seed.
    pub cases: String,
    /// The scenario's value for each of [`CaseTable::parameters`].
    pub values: Vec<String>,
    /// The scenario's value for each of [`CaseTable::features`].
    pub features: Vec<String>,
}

/// A number that describes a scenario, and that a case tests.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Feature<'a> {
    /// The feature's name, as it is written in a case.
    pub name: &'a str,
    /// What the feature measures, if the game [says](Description::feature_meanings).
    pub meaning: Option<&'a str>,
}

impl<'a> CaseTable<'a> {
    /// Applies the cases of `values` to every scenario. Returns `None` if there are no cases.
    pub fn new(about: &'a Description, values: &'a Values) -> Option<Self> {
        let cases = values.cases();
        if cases.is_empty() {
            return None;
        }

        let is_set_by_a_case = |parameter: &&Parameter| {
            let mut assignments = cases.iter().flat_map(Case::values);
            assignments.any(|(name, _)| name == parameter.name)
        };
        let parameters: Vec<_> = values
            .iter()
            .map(|(parameter, _)| parameter)
            .filter(is_set_by_a_case)
            .collect();
        let features = tested_features(about, cases);

        let row = |scenario: &'a Scenario| ScenarioValues {
            label: &scenario.label,
            cases: describe_applying(cases, scenario),
            values: values_of(&parameters, &values.resolve(&scenario.features)),
            features: features
                .iter()
                .map(|feature| {
                    scenario
                        .features
                        .get(feature.name)
                        .map_or(MISSING.into(), number)
                })
                .collect(),
        };
        let scenarios = about.scenarios.iter().map(row).collect();
        Some(Self {
            cases: describe_cases(values, &parameters),
            parameters,
            scenarios,
            features,
        })
    }
}

/// Formats the value that `values` has for each of the parameters, ignoring its cases.
pub(super) fn values_of(parameters: &[&Parameter], values: &Values) -> Vec<String> {
    parameters
        .iter()
        .map(|parameter| values.get(&parameter.name).map_or(MISSING.into(), value))
        .collect()
}

/// Returns the features that the cases' conditions test, without repeats.
fn tested_features<'a>(about: &'a Description, cases: &'a [Case]) -> Vec<Feature<'a>> {
    let mut features: Vec<Feature> = Vec::new();
    for condition in cases.iter().flat_map(Case::conditions) {
        let name = condition.feature.as_str();
        if features.iter().all(|known| known.name != name) {
            let meaning = about.feature_meanings.get(name).map(String::as_str);
            features.push(Feature { name, meaning });
        }
    }
    features
}

/// Lists the numbers of the cases that apply in `scenario`, for [`ScenarioValues::cases`].
fn describe_applying(cases: &[Case], scenario: &Scenario) -> String {
    let numbers_for = |features: &Features| -> Vec<String> {
        let numbered = cases.iter().zip(1_usize..);
        numbered
            .filter(|(case, _)| case.holds(features))
            .map(|(_, number)| number.to_string())
            .collect()
    };
    let usual = numbers_for(&scenario.features);
    let mut text = if usual.is_empty() {
        "none".to_owned()
    } else {
        usual.join(", ")
    };
    if scenario
        .extremes
        .iter()
        .any(|features| numbers_for(features) != usual)
    {
        text += " (differs on some seeds)";
    }
    text
}

/// Returns a sentence for each case that says where it applies and what it sets, and a last
/// sentence for the base values. They become [`CaseTable::cases`].
fn describe_cases(values: &Values, parameters: &[&Parameter]) -> Vec<String> {
    let mut sentences = Vec::new();
    for (case, number) in values.cases().iter().zip(1_usize..) {
        let assignments: Vec<_> = case
            .values()
            .map(|(name, assigned)| format!("{name} = {}", value(assigned)))
            .collect();
        sentences.push(format!(
            "Case {number} applies where {}. It sets {}.",
            case.when(),
            assignments.join(", ")
        ));
    }

    let base_values: Vec<_> = parameters
        .iter()
        .zip(values_of(parameters, values))
        .map(|(parameter, text)| format!("{} = {text}", parameter.name))
        .collect();
    sentences.push(format!(
        "Where no case sets them, the values are {}.",
        base_values.join(", ")
    ));
    sentences
}
