//! What differs between a saved run and the one that would continue it, in words.

use std::collections::{BTreeMap, BTreeSet};

use crate::digest::{DIGEST_PREFIX, digest_of};
use crate::job::cases_text;
use crate::{Description, Kind, Run};

/// Names and values. Folders of format 1 store such a list, so a name keeps its wording.
pub(crate) type Facts = Vec<(String, String)>;

const ENTRIES: &str = "the list of strategies";
const MOST_SHOWN: usize = 4;

impl Run {
    /// Why `saved` cannot go on as this run, whatever became of the `renewed` entries; empty if it can.
    pub(crate) fn changes_from(&self, saved: &Self, renewed: &[String]) -> Vec<String> {
        let words = |run: &Self| match run.kind {
            Kind::Tournament { .. } => ("tournament", "the number of seeds"),
            Kind::Tuning(_) => ("tuning", "the budget"),
        };
        let ((kind, size), (saved_kind, _)) = (words(self), words(saved));
        if kind != saved_kind {
            return vec![format!("it holds a {saved_kind} run, not a {kind} run")];
        }
        if let Some(change) = self.revised_from(saved, renewed) {
            return vec![change];
        }
        let (mut old, mut new) = match &saved.released {
            Some(released) => released.comparable_with(self.facts()),
            None => (saved.facts(), self.facts()),
        };
        if !renewed.is_empty() {
            saved.leave_out(renewed, &mut old);
            self.leave_out(renewed, &mut new);
        }
        let mut changes = differences(&old, &new);
        if let (true, Some(old), Some(new)) = (changes.is_empty(), &saved.setup, &self.setup) {
            changes = new.watched.changes_from(&old.watched, renewed);
        }
        if self.size < saved.size {
            let (old, new) = (saved.size, self.size);
            changes.push(format!(
                "{size} was {old}, and can grow but not shrink to {new}"
            ));
        }
        changes.truncate(MOST_SHOWN);
        changes
    }

    /// How its game, scenarios or strategy differ from those of `other`; empty if they do not.
    pub fn objective_changes_from(&self, other: &Self) -> Vec<String> {
        let mut new = facts_of(&self.description);
        new.extend(
            self.candidates
                .iter()
                .map(|it| ("the strategy".to_owned(), it.strategy.clone())),
        );
        let mut old = other
            .released
            .as_ref()
            .map_or_else(|| other.facts(), |it| it.facts.clone());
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
        kept.find_map(|entry| {
  let (old, new) = (revision(saved, &entry.strategy), revision(self, &entry.strategy));
  let (label, strategy) = (&entry.label, &entry.strategy);
  (old != new && self.candidates.iter().any(|it| it.strategy == *strategy)).then(|| format!("`{label}` was played by revision {old} of `{strategy}`, and this is revision {new}, which plays differently"))
 })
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

    fn facts(&self) -> Facts {
        let mut facts = Facts::new();
        let mut fact =
            |name: &str, value: &dyn ToString| facts.push((name.to_owned(), value.to_string()));
        match &self.kind {
            Kind::Tournament { first_seed } => {
                let labels = Vec::from_iter(self.candidates.iter().map(|it| it.label.as_str()));
                fact(ENTRIES, &labels.join(", "));
                fact("the first seed", first_seed);
                for entry in &self.candidates {
                    let label = &entry.label;
                    fact(&format!("the strategy of `{label}`"), &entry.strategy);
                    if let Some(folder) = &entry.folder {
                        fact(&format!("the folder of `{label}`"), &folder.display());
                    }
                    if entry.muted {
                        fact(&format!("the muting of `{label}`"), &true);
                    }
                    for (parameter, value) in entry.values.iter() {
                        fact(
                            &format!("parameter `{}` of `{label}`", parameter.name),
                            value,
                        );
                    }
                }
            }
            Kind::Tuning(search) => {
                for start in &self.candidates {
                    fact("the strategy", &start.strategy);
                    fact("the seed", &search.seed);
                    fact("the solver", &search.solver);
                    if let Some(folder) = &search.from {
                        fact("the run that it begins with", folder);
                    }
                    if search.adapts {
                        fact("adapting to the scenario", &true);
                    }
                    for ((parameter, value), range) in start.values.iter().zip(&search.ranges) {
                        let range = range
                            .as_ref()
                            .map_or("fixed".to_owned(), ToString::to_string);
                        fact(&format!("the start value of `{}`", parameter.name), value);
                        fact(&format!("the range of `{}`", parameter.name), &range);
                    }
                }
            }
        }
        for candidate in self
            .candidates
            .iter()
            .filter(|it| !it.values.cases().is_empty())
        {
            fact(
                &format!("the list of cases of `{}`", candidate.label),
                &digest_of(cases_text(&candidate.values)),
            );
        }
        fact("the program's version", &self.version);
        facts.extend(facts_of(&self.description));
        facts
    }
}

fn facts_of(about: &Description) -> Facts {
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
