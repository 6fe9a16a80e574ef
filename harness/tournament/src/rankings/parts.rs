//! Divides a suite into the parts that have a ranking of their own: its scenarios, its boards and
//! its settings.

use std::collections::HashMap;

use crate::{Description, Scenario};

/// What the scenarios of a [`Part`] have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// The part is a single scenario.
    Scenario,
    /// The scenarios agree on the first of the game's settings, which in iSnork is the board.
    Board,
    /// The scenarios agree on all the game's settings except the first. In iSnork, they differ only
    /// in their board.
    Setting,
}

impl Scope {
    /// Returns the scope's name for reports. [`Self::Board`] is named after the game's first setting.
    pub fn name(self, about: &Description) -> &str {
        match self {
            Self::Scenario => "scenario",
            Self::Board => match about.scenarios[0].settings.first() {
                Some((name, _)) => name,
                None => "board",
            },
            Self::Setting => "setting",
        }
    }
}

/// A subset of the suite's scenarios, in which the entries are ranked separately.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What the part's scenarios have in common.
    pub scope: Scope,
    /// The part's name in reports, such as `reef` or `n=5`.
    pub name: String,
    /// The indices of the part's scenarios in [`Description::scenarios`], in ascending order.
    pub scenarios: Vec<usize>,
}

/// Returns a part for each of these scenarios, then a part for each of their boards, and then a part
/// for each combination of their other settings.
pub(super) fn divide(about: &Description, scenarios: &[usize]) -> Vec<Part> {
    let mut parts: Vec<Part> = scenarios
        .iter()
        .map(|&scenario| Part {
            scope: Scope::Scenario,
            name: about.scenarios[scenario].label.clone(),
            scenarios: vec![scenario],
        })
        .collect();

    let common: Vec<_> = about.common_settings().collect();
    parts.extend(group_by_name(Scope::Board, scenarios, |scenario| {
        let (_, board) = about.scenarios[scenario].settings.first()?;
        Some(board.clone())
    }));
    parts.extend(group_by_name(Scope::Setting, scenarios, |scenario| {
        name_of_other_settings(&about.scenarios[scenario], &common)
    }));
    parts
}

/// Returns one part for each name that `name_of` gives to the scenarios, in order of first
/// appearance. A scenario without a name joins no part.
fn group_by_name(
    scope: Scope,
    scenarios: &[usize],
    name_of: impl Fn(usize) -> Option<String>,
) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut index_by_name = HashMap::new();
    for &scenario in scenarios {
        let Some(name) = name_of(scenario) else {
            continue;
        };
        let index = *index_by_name.entry(name.clone()).or_insert(parts.len());
        if index == parts.len() {
            parts.push(Part {
                scope,
                name,
                scenarios: Vec::new(),
            });
        }
        parts[index].scenarios.push(scenario);
    }
    parts
}

/// Returns a name such as `r=3 n=5` for a scenario's settings after the first, if it has any.
/// Settings that are `common` to the whole suite are left out, unless the name would then be empty.
fn name_of_other_settings(scenario: &Scenario, common: &[&(String, String)]) -> Option<String> {
    let (_board, others) = scenario.settings.split_first()?;
    if others.is_empty() {
        return None;
    }

    let all_are_common = others.iter().all(|setting| common.contains(&setting));
    let assignments: Vec<String> = others
        .iter()
        .filter(|setting| all_are_common || !common.contains(setting))
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    Some(assignments.join(" "))
}
