//! The parts of a suite that have a ranking of their own.

use std::collections::HashMap;

use crate::Description;

/// What the scenarios of a [`Part`] have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// There is one scenario.
    Scenario,
    /// The first of the game's settings, such as the board.
    Board,
    /// All the other settings.
    Setting,
}

impl Scope {
    /// Its name in the game's words.
    pub fn name(self, about: &Description) -> &str {
        match self {
            Self::Scenario => "scenario",
            Self::Board => about.scenarios[0]
                .settings
                .first()
                .map_or("board", |it| &it.0),
            Self::Setting => "setting",
        }
    }
}

/// Some of the suite's scenarios.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// What they have in common.
    pub scope: Scope,
    /// A short name for people.
    pub name: String,
    /// Their indices, in order.
    pub scenarios: Vec<usize>,
}

/// Each of these scenarios, then each of their boards, then each of their settings.
pub(super) fn of(about: &Description, scenarios: &[usize]) -> Vec<Part> {
    let alone = |&scenario: &usize| Part {
        scope: Scope::Scenario,
        name: about.scenarios[scenario].label.clone(),
        scenarios: vec![scenario],
    };
    let mut parts = Vec::from_iter(scenarios.iter().map(alone));
    let common = Vec::from_iter(about.common_settings());
    for scope in [Scope::Board, Scope::Setting] {
        let mut places = HashMap::new();
        for &scenario in scenarios {
            let name = match (scope, &about.scenarios[scenario].settings[..]) {
                (Scope::Board, [(_, board), ..]) => board.clone(),
                (Scope::Setting, [_, rest @ ..]) if !rest.is_empty() => {
                    let varies = |setting: &&(String, String)| !common.contains(setting);
                    let has_variety = rest.iter().any(|it| varies(&it));
                    let named = rest.iter().filter(|it| varies(it) || !has_variety);
                    Vec::from_iter(named.map(|(name, value)| format!("{name}={value}"))).join(" ")
                }
                _ => continue,
            };
            let place = *places.entry(name.clone()).or_insert_with(|| {
                parts.push(Part {
                    scope,
                    name,
                    scenarios: Vec::new(),
                });
                parts.len() - 1
            });
            parts[place].scenarios.push(scenario);
        }
    }
    parts
}
