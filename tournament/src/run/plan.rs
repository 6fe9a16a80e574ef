use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{DIGEST_PREFIX, digest_of};
use crate::Description;

/// Everything that a run's results depend on, by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    kind: String,
    /// What the one thing that may grow on resuming is called.
    size_name: String,
    pub(super) size: u64,
    facts: Vec<(String, String)>,
}

impl Plan {
    /// A plan for a kind of run, whose `size` may grow when it is resumed.
    pub fn new(kind: &str, size_name: &str, size: u64) -> Self {
        Self {
            kind: kind.into(),
            size_name: size_name.into(),
            size,
            facts: Vec::new(),
        }
    }

    /// Adds something that must stay the same.
    #[must_use]
    pub fn fact(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.facts.push((name.into(), value.to_string()));
        self
    }

    /// Adds the facts that define the objective.
    pub(super) fn including(&self, description: &Description) -> Self {
        let mut plan = (self.clone())
            .fact("the program's version", env!("CARGO_PKG_VERSION"))
            .fact("the game", &description.title)
            .fact("the goal", format!("{:?}", description.goal));
        plan.facts.extend(description.facts.iter().cloned());

        let scenarios = &description.scenarios;
        for (index, (name, _)) in scenarios[0].settings.iter().enumerate() {
            let mut seen = BTreeSet::new();
            let values = scenarios
                .iter()
                .filter_map(|scenario| scenario.settings.get(index));
            let values: Vec<&str> = values
                .map(|(_, value)| value.as_str())
                .filter(|&value| seen.insert(value))
                .collect();
            plan = plan.fact(format!("setting `{name}`"), values.join(", "));
        }
        let hidden: BTreeSet<_> = scenarios
            .iter()
            .flat_map(|scenario| &scenario.facts)
            .collect();
        plan.facts.extend(hidden.into_iter().cloned());
        let whole: Vec<_> = scenarios.iter().map(|s| (&s.settings, &s.facts)).collect();
        plan.fact(
            "the suite",
            digest_of(&serde_json::json!(whole).to_string()),
        )
    }

    /// Why a run saved under `saved` cannot go on under this plan; empty if it can.
    pub(super) fn changes_from(&self, saved: &Self) -> Vec<String> {
        const MOST_SHOWN: usize = 4;
        if self.kind != saved.kind {
            return vec![format!(
                "it holds a {} run, not a {} run",
                saved.kind, self.kind
            )];
        }
        let (old, new) = (saved.by_name(), self.by_name());
        let mut seen = BTreeSet::new();
        let names = self
            .facts
            .iter()
            .chain(&saved.facts)
            .map(|(name, _)| name.as_str());
        let (mut changes, mut one_sided) = (Vec::new(), Vec::new());
        for name in names.filter(|&name| seen.insert(name)) {
            match (old.get(name), new.get(name)) {
                (Some(old), Some(new)) if old == new => {}
                (Some(old), Some(new))
                    if old.starts_with(DIGEST_PREFIX) || old.len() + new.len() > 400 =>
                {
                    changes.push(format!("{name} has changed"));
                }
                (Some(old), Some(new)) => {
                    changes.push(format!("{name} was {old}, and is now {new}"))
                }
                (Some(_), None) => one_sided.push(format!("{name} is gone")),
                (None, _) => one_sided.push(format!("{name} is new")),
            }
        }
        // Facts mostly come and go because of another change, such as a different strategy.
        if changes.is_empty() {
            changes = one_sided;
        }
        if self.size < saved.size {
            let (name, old, new) = (&self.size_name, saved.size, self.size);
            changes.push(format!(
                "{name} was {old}, and can grow but not shrink to {new}"
            ));
        }
        changes.truncate(MOST_SHOWN);
        changes
    }

    fn by_name(&self) -> BTreeMap<&str, String> {
        let mut facts = BTreeMap::<&str, String>::new();
        for (name, value) in &self.facts {
            facts.entry(name).or_default().push_str(value);
        }
        facts
    }
}
