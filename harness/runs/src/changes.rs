//! Finds and describes the differences between a saved run and the run that would resume it.
//!
//! Each run is reduced to a list of named [`Facts`], and the two lists are compared by name.

use std::collections::{BTreeMap, BTreeSet};

use isnork_text::spelling::option;

use crate::digest::{DIGEST_PREFIX, digest_of};
use crate::job::cases_text;
use crate::{Candidate, Description, Facts, Run};

/// The name under which a run's list of entry labels is compared with that of a saved run, and is
/// shown in messages.
const ENTRIES: &str = "the list of strategies";
/// The largest number of differences that the error lists when a saved run cannot be resumed.
const MAX_SHOWN_CHANGES: usize = 4;
/// When a run cannot resume because a value has changed, the message quotes the old and the new
/// value only if they have at most this many bytes together.
const MAX_QUOTED_BYTES: usize = 400;

impl Run {
    /// Returns the reasons why `saved` cannot be resumed as this run. The list is empty if it can.
    ///
    /// The two lists of facts are those of the saved run and of this run. Changes to the `renewed`
    /// entries are ignored, because those entries will be played again from the start.
    pub(crate) fn changes_from(
        &self,
        saved: &Self,
        (mut old_facts, mut new_facts): (Facts, Facts),
        renewed: &[String],
    ) -> Vec<String> {
        let kind: String = self.kind.keys().cloned().collect();
        let saved_kind: String = saved.kind.keys().cloned().collect();
        if kind != saved_kind {
            return vec![format!("it holds a {saved_kind} run, not a {kind} run")];
        }
        if let Some(change) = self.revised_from(saved, renewed) {
            return vec![change];
        }

        if !renewed.is_empty() {
            saved.leave_out(renewed, &mut old_facts);
            self.leave_out(renewed, &mut new_facts);
        }
        let mut changes = differences(&old_facts, &new_facts);
        if changes.is_empty()
            && let (Some(old_setup), Some(new_setup)) = (&saved.setup, &self.setup)
        {
            changes = new_setup.watched.changes_from(&old_setup.watched, renewed);
        }
        if self.size < saved.size {
            changes.push(format!(
                "{} was {}, and can grow but not shrink to {}",
                self.plan.size_name, saved.size, self.size
            ));
        }

        changes.truncate(MAX_SHOWN_CHANGES);
        changes
    }

    /// Returns the ways in which this run's game and scenarios differ from those of a run with
    /// `old_facts`. The list is empty if they are the same.
    pub(crate) fn objective_changes_from(&self, mut old_facts: Facts) -> Vec<String> {
        let new_facts = objective_facts(&self.description);
        old_facts.retain(|(name, _)| new_facts.iter().any(|(new_name, _)| new_name == name));

        let mut changes = differences(&old_facts, &new_facts);
        changes.truncate(MAX_SHOWN_CHANGES);
        changes
    }

    /// Returns a message if the strategy of an entry has another revision number now than in
    /// `saved`. The `renewed` entries are being added, replaced or dropped, so they are not
    /// checked.
    fn revised_from(&self, saved: &Self, renewed: &[String]) -> Option<String> {
        let revision = |run: &Self, name| run.description.revisions.get(name).copied().unwrap_or(1);

        for candidate in &saved.candidates {
            let (label, strategy) = (&candidate.label, &candidate.strategy);
            let (old, new) = (revision(saved, strategy), revision(self, strategy));
            let still_plays = self
                .candidates
                .iter()
                .any(|entry| entry.strategy == *strategy);
            if old != new && still_plays && !renewed.contains(label) {
                return Some(format!(
                    "`{label}` was played by revision {old} of `{strategy}`, and this is revision {new}, which plays differently"
                ));
            }
        }
        None
    }

    /// Removes the facts about the entries with these labels. The list of entries is replaced by a
    /// sorted list of the other labels, so that their order does not count as a change.
    fn leave_out(&self, labels: &[String], facts: &mut Facts) {
        for label in labels {
            let suffix = format!(" of `{label}`");
            let prefix = format!("`{label}` under ");
            facts.retain(|(name, _)| !name.ends_with(&suffix) && !name.starts_with(&prefix));
        }

        let mut other_labels: Vec<&str> = self
            .candidates
            .iter()
            .filter(|candidate| !labels.contains(&candidate.label))
            .map(|candidate| candidate.label.as_str())
            .collect();
        other_labels.sort_unstable();
        other_labels.dedup();
        for (name, value) in facts {
            if name == ENTRIES {
                *value = other_labels.join(", ");
            }
        }
    }

    /// Returns the names and values of the things that the results of `run` depend on. `run` must
    /// have the same type of plan as `self`, which supplies that type: a run that was read from a
    /// folder does not know its plan's type.
    pub(crate) fn facts_of(&self, run: &Self) -> Facts {
        let mut facts = (self.plan.facts)(run);
        for Candidate { label, values, .. } in &run.candidates {
            if !values.cases().is_empty() {
                facts.push((
                    format!("the list of cases of `{label}`"),
                    digest_of(cases_text(values)),
                ));
            }
        }
        facts.extend(objective_facts(&run.description));
        facts
    }
}

/// Returns the facts that describe these entries: their labels, strategies, folders, switches and
/// parameter values. A [`Plan`](crate::Plan) that plays its candidates unchanged can use this list.
pub fn entry_facts(entries: &[Candidate]) -> Facts {
    let labels: Vec<&str> = entries.iter().map(|entry| entry.label.as_str()).collect();
    let mut facts = vec![(ENTRIES.to_owned(), labels.join(", "))];

    for entry in entries {
        let mut add_fact =
            |name: &str, value: String| facts.push((format!("{name} of `{}`", entry.label), value));
        add_fact("the strategy", entry.strategy.clone());
        if let Some(folder) = &entry.folder {
            add_fact("the folder", folder.display().to_string());
        }
        for switch in entry.switched_on() {
            add_fact(&format!("the switch `{switch}`"), true.to_string());
        }
        for (parameter, value) in entry.values.iter() {
            add_fact(
                &format!("parameter `{}`", parameter.name),
                value.to_string(),
            );
        }
    }
    facts
}

/// Returns the names and values that describe the game and its scenarios. They must be unchanged
/// for a run to resume.
fn objective_facts(description: &Description) -> Facts {
    let mut facts = vec![
        ("the game".to_owned(), description.title.clone()),
        ("the goal".to_owned(), format!("{:?}", description.goal)),
    ];
    facts.extend(description.facts.iter().cloned());

    // Each setting is one fact, which lists the setting's distinct values.
    let scenarios = &description.scenarios;
    if let Some(first) = scenarios.first() {
        for (index, (name, _)) in first.settings.iter().enumerate() {
            let mut seen = BTreeSet::new();
            let values: Vec<&str> = scenarios
                .iter()
                .filter_map(|scenario| scenario.settings.get(index))
                .map(|(_, value)| value.as_str())
                .filter(|&value| seen.insert(value))
                .collect();
            facts.push((format!("setting `{name}`"), values.join(", ")));
        }
    }

    let scenario_facts: BTreeSet<_> = scenarios
        .iter()
        .flat_map(|scenario| &scenario.facts)
        .collect();
    facts.extend(scenario_facts.into_iter().cloned());
    facts.push(("the suite".to_owned(), suite_digest(description)));
    facts
}

/// Returns a digest of the settings and facts of all scenarios, in their order.
pub(crate) fn suite_digest(description: &Description) -> String {
    let suite: Vec<_> = description
        .scenarios
        .iter()
        .map(|scenario| (&scenario.settings, &scenario.facts))
        .collect();
    digest_of(serde_json::json!(suite).to_string())
}

/// Returns a phrase for each fact that differs between the two lists.
fn differences(old: &Facts, new: &Facts) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let names = new.iter().chain(old).map(|(name, _)| name.as_str());
    let (old, new) = (by_name(old), by_name(new));

    let mut changes = Vec::new();
    let mut one_sided = Vec::new();
    for name in names.filter(|&name| seen.insert(name)) {
        let values = (old.get(name), new.get(name));
        // Some facts are named after the option that sets them.
        let name = if name.starts_with("--") {
            option(name)
        } else {
            name.to_owned()
        };
        match values {
            (Some(old), Some(new)) if old == new => {}
            (Some(old), Some(new))
                if old.starts_with(DIGEST_PREFIX) || old.len() + new.len() > MAX_QUOTED_BYTES =>
            {
                changes.push(format!("{name} has changed"));
            }
            (Some(old), Some(new)) => changes.push(format!("{name} was {old}, and is now {new}")),
            (Some(_), None) => one_sided.push(format!("{name} is gone")),
            (None, _) => one_sided.push(format!("{name} is new")),
        }
    }

    // A fact that is new or gone is usually the effect of another change, such as a different
    // strategy. So such facts are reported only when no value has changed.
    if changes.is_empty() {
        one_sided
    } else {
        changes
    }
}

/// Indexes the facts by name. The values of facts that share a name are concatenated.
fn by_name(facts: &Facts) -> BTreeMap<&str, String> {
    let mut named = BTreeMap::<&str, String>::new();
    for (name, value) in facts {
        named.entry(name).or_default().push_str(value);
    }
    named
}
