//! Looks up the settings of a suite's scenarios, for the charts that are arranged by setting.

use isnork_tournament::{Description, Scenario};

/// Returns the names of the settings that are not the same in all scenarios.
pub(super) fn varying_settings(about: &Description) -> Vec<&str> {
    let Some(first) = about.scenarios.first() else {
        return Vec::new();
    };
    let common: Vec<_> = about.common_settings().collect();
    first
        .settings
        .iter()
        .filter(|setting| !common.contains(setting))
        .map(|(name, _)| name.as_str())
        .collect()
}

/// Returns the value of one of a scenario's settings, or an empty string if it has no such setting.
pub(super) fn setting<'a>(scenario: &'a Scenario, name: &str) -> &'a str {
    scenario
        .settings
        .iter()
        .find(|(own_name, _)| own_name == name)
        .map_or("", |(_, value)| value)
}
