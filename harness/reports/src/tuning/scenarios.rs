//! The result of the final test in each scenario, for both the report and the terminal.

use tuner::{Comparison, Tuning};

/// The result of the final test in one scenario.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScenarioRow<'a> {
    /// The scenario's label.
    pub label: &'a str,
    /// How the search's answer did against the start in this scenario.
    pub test: Comparison,
}

/// Returns a row for each scenario that has a result in the final test, the largest gain first.
pub fn scenario_rows(tuning: &Tuning) -> Vec<ScenarioRow<'_>> {
    let mut rows = Vec::new();
    for (scenario, test) in tuning.description.scenarios.iter().zip(&tuning.by_scenario) {
        if let Some(test) = *test {
            let label = &scenario.label;
            rows.push(ScenarioRow { label, test });
        }
    }
    rows.sort_by(|left, right| right.test.gain.mean.total_cmp(&left.test.gain.mean));
    rows
}
