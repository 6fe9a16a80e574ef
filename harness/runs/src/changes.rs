//! What differs between a saved run and the one that would continue it, in words.

use std::collections::{BTreeMap, BTreeSet};

use crate::digest::{DIGEST_PREFIX, digest_of};
use crate::job::cases_text;
use crate::{Candidate, Description, Facts, Run};

const ENTRIES: &str = "the list of strategies";
const MOST_SHOWN: usize = 4;

impl Run {
    /// Why `saved` cannot go on as this run, whatever became of the `renewed` entries; empty if it can.
    pub(crate) fn changes_from(
        &self,
        saved: &Self,
        (mut old, mut new): (Facts, Facts),
        renewed: &[String],
    ) -> Vec<String> {
        let [kind, saved_kind] = [self, saved].map(|it| String::from_iter(it.kind.keys().cloned()));
        if kind != saved_kind {
            return vec![format!("it holds a {saved_kind} run, not a {kind} run")];
        }
        if let Some(change) = self.revised_from(saved, renewed) {
            return vec![change];
        }
        if !renewed.is_empty() {
            saved.leave_out(renewed, &mut old);
            self.leave_out(renewed, &mut new);
        }
        let mut changes = differences(&old, &new);
        if let (true, Some(old), Some(new)) = (changes.is_empty(), &saved.setup, &self.setup) {
            changes = new.watched.changes_from(&old.watched, renewed);
        }
        if self.size < saved.size {
            let (size, old, new) = (self.plan.size, saved.size, self.size);
            changes.push(format!(
                "{size} was {old}, and can grow but not shrink to {new}"
            ));
        }
        changes.truncate(MOST_SHOWN);
        changes
    }

    /// How its game and scenarios differ from those that have these facts; empty if they do not.
    pub(crate) fn objective_changes_from(&self, mut old: Facts) -> Vec<String> {
        let new = objective_facts(&self.description);
        old.retain(|(name, _)| new.iter().any(|it| it.0 == *name));
        differences(&old, &new)
            .into_iter()
            .take(MOST_SHOWN)
            .collect()
    }

    /// Says so if a strategy that has played in `saved`, and is kept, has been revised since.
    fn revised_from(&self, saved: &Self, renewed: &[String]) -> Option<String> {
        let revision = |run: &Self, name| run.description.revisions.get(name).copied().unwrap_or(1);
        let mut kept = saved
            .candidates
            .iter()
            .filter(|it| !renewed.contains(&it.label));
        kept.find_map(
            |Candidate {
                 label, strategy, ..
             }| {
                let (old, new) = (revision(saved, strategy), revision(self, strategy));
                let is_played = self.candidates.iter().any(|it| it.strategy == *strategy);
                let change = format!("revision {old} of `{strategy}`, and this is revision {new}");
                (old != new && is_played)
                    .then(|| format!("`{label}` was played by {change}, which plays differently"))
            },
        )
    }

    /// Removes the facts about these entries, and about the order of the others.
    fn leave_out(&self, labels: &[String], facts: &mut Facts) {
        for label in labels {
            let (end, start) = (format!(" of `{label}`"), format!("`{label}` under "));
            facts.retain(|(name, _)| !name.ends_with(&end) && !name.starts_with(&start));
        }
        let others = self
            .candidates
            .iter()
            .map(|it| &it.label)
            .filter(|it| !labels.contains(it));
        let others = Vec::from_iter(BTreeSet::from_iter(others.cloned())).join(", ");
        for (_, list) in facts.iter_mut().filter(|(name, _)| name == ENTRIES) {
            list.clone_from(&others);
        }
    }

    /// The facts of a run with the same type of plan.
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

/// The facts of candidates that play as they are, for a [`Plan`](crate::Plan).
pub fn entry_facts(entries: &[Candidate]) -> Facts {
    let labels = Vec::from_iter(entries.iter().map(|it| it.label.as_str()));
    let mut facts = vec![(ENTRIES.to_owned(), labels.join(", "))];
    for entry in entries {
        let mut fact =
            |name: &str, value: String| facts.push((format!("{name} of `{}`", entry.label), value));
        fact("the strategy", entry.strategy.clone());
        (entry.folder.iter()).for_each(|it| fact("the folder", it.display().to_string()));
        (entry.switched_on()).for_each(|it| fact(&format!("the switch `{it}`"), true.to_string()));
        for (parameter, value) in entry.values.iter() {
            fact(
                &format!("parameter `{}`", parameter.name),
                value.to_string(),
            );
        }
    }
    facts
}

fn objective_facts(about: &Description) -> Facts {
    let mut facts = vec![
        ("the game".to_owned(), about.title.clone()),
        ("the goal".to_owned(), format!("{:?}", about.goal)),
    ];
    facts.extend(about.facts.iter().cloned());
    let scenarios = &about.scenarios;
    for (index, (name, _)) in scenarios
        .iter()
        .take(1)
        .flat_map(|it| &it.settings)
        .enumerate()
    {
        let mut seen = BTreeSet::new();
        let values = scenarios
            .iter()
            .filter_map(|it| Some(it.settings.get(index)?.1.as_str()));
        let values = Vec::from_iter(values.filter(|&value| seen.insert(value)));
        facts.push((format!("setting `{name}`"), values.join(", ")));
    }
    facts.extend(
        BTreeSet::from_iter(scenarios.iter().flat_map(|it| &it.facts))
            .into_iter()
            .cloned(),
    );
    facts.push(("the suite".to_owned(), suite_digest(about)));
    facts
}

pub(crate) fn suite_digest(about: &Description) -> String {
    let whole = Vec::from_iter(about.scenarios.iter().map(|it| (&it.settings, &it.facts)));
    digest_of(serde_json::json!(whole).to_string())
}

fn differences(old: &Facts, new: &Facts) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let names = new.iter().chain(old).map(|(name, _)| name.as_str());
    let (old, new) = (by_name(old), by_name(new));
    let (mut changes, mut one_sided) = (Vec::new(), Vec::new());
    for name in names.filter(|&name| seen.insert(name)) {
        match (old.get(name), new.get(name)) {
            (Some(old), Some(new)) if old == new => {}
            (Some(old), Some(new))
                if old.starts_with(DIGEST_PREFIX) || old.len() + new.len() > 400 =>
            {
                changes.push(format!("{name} has changed"));
            }
            (Some(old), Some(new)) => changes.push(format!("{name} was {old}, and is now {new}")),
            (Some(_), None) => one_sided.push(format!("{name} is gone")),
            (None, _) => one_sided.push(format!("{name} is new")),
        }
    }
    // Facts mostly come and go because of another change, such as a different strategy.
    if changes.is_empty() {
        one_sided
    } else {
        changes
    }
}

fn by_name(facts: &Facts) -> BTreeMap<&str, String> {
    let mut named = BTreeMap::<&str, String>::new();
    for (name, value) in facts {
        named.entry(name).or_default().push_str(value);
    }
    named
}
