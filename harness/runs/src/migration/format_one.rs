//! Opens a folder of format 1, whose checkpoint has only a list of named facts and the command's words.
//!
//! Its parameters are declared from their values and ranges, and its scenarios come from its result
//! files, or from its game if that can be rebuilt.

use std::collections::HashMap;
use std::path::Path;

use isnork_parameters::{Parameter, Space, Values};
use serde::Deserialize;
use serde::de::Error as _;
use serde_json::{Error, Value as Json, json};

use super::results::{self, played_scenarios, tuned_scenarios, words};
use super::{Legacy, unlisted_result_files};
use crate::changes::suite_digest;
use crate::checkpoint::Checkpoint;
use crate::digest::DIGEST_PREFIX;
use crate::journal::Mark;
use crate::{Candidate, Description, Facts, Goal, Run, SavedRun, Scenario};

/// The name under which format 1 lists the program's version among its facts.
const VERSION_FACT: &str = "the program's version";

/// What a folder of format 1 holds, and a [`Run`] has no place for.
#[derive(Clone, Debug)]
pub struct FormatOne {
    /// The words that started the run.
    pub arguments: Vec<String>,
    facts: Facts,
    /// The commands of failures, which its journal lacks.
    commands: HashMap<results::Key, String>,
}

#[derive(Deserialize)]
struct Stored {
    arguments: Vec<String>,
    journal: Mark,
    plan: StoredPlan,
}

#[derive(Deserialize)]
struct StoredPlan {
    kind: String,
    size: u64,
    facts: Facts,
}

impl FormatOne {
    /// Returns the extra data of a saved run, if its folder is of format 1.
    pub fn of(saved: &SavedRun) -> Option<&Self> {
        saved.checkpoint().legacy.format_one.as_ref()
    }

    /// Converts the checkpoint `json`, with help from the result files in `folder`.
    pub(super) fn convert(json: Json, folder: &Path) -> Result<Checkpoint, Error> {
        let Stored {
            arguments,
            journal,
            plan,
        } = serde_json::from_value(json)?;
        let mut old = Self {
            arguments,
            facts: plan.facts,
            commands: HashMap::new(),
        };
        old.commands = results::commands(folder, old.setting_names().len()).unwrap_or_default();
        let (kind, candidates) = match plan.kind.as_str() {
            "tournament" => old.tournament()?,
            _ => old.tuning()?,
        };
        let run = Run {
            version: old.fact(VERSION_FACT)?.to_owned(),
            kind: [(plan.kind, kind)].into(),
            size: plan.size,
            candidates,
            description: old.description(folder)?,
            setup: None,
            plan: Default::default(),
        };
        Ok(Checkpoint {
            journal,
            legacy: Legacy {
                format_one: Some(old),
            },
            ..Checkpoint::new(run, unlisted_result_files())
        })
    }

    pub(super) fn command(&self, label: &str, scenario: &Scenario, seed: u64) -> Option<String> {
        self.commands
            .get(&results::key(label, scenario, seed))
            .cloned()
    }

    /// The stored facts and `new` ones, less those that the two formats word differently: an
    /// entry's values under a second rule set are a fact of the objective there, and cases here.
    pub(super) fn comparable_with(&self, mut new: Facts) -> (Facts, Facts) {
        let mut old = self.facts.clone();
        old.retain(|(name, _)| name != VERSION_FACT);
        old.retain(|(name, _)| {
            let entry = name
                .rsplit_once(" under ")
                .filter(|(entry, _)| entry.starts_with('`'));
            let entry = entry.filter(|_| new.iter().all(|(known, _)| known != name));
            if let Some((entry, _)) = entry {
                new.retain(|(name, _)| *name != format!("the list of cases of {entry}"));
            }
            entry.is_none()
        });
        (old, new)
    }

    fn setting_names(&self) -> Vec<&str> {
        self.between("setting `", "`")
            .map(|(name, _)| name)
            .collect()
    }

    /// Every combination of the settings' values, the first setting outermost.
    pub fn cross_product(&self) -> Vec<Scenario> {
        const MOST: usize = 100_000;
        self.between("setting `", "`")
            .fold(vec![Scenario::new("")], |partial, (name, values)| {
                let each = |it: Scenario| {
                    values
                        .split(", ")
                        .map(move |value| it.clone().setting(name, value))
                };
                partial.into_iter().flat_map(each).take(MOST).collect()
            })
    }

    /// Gives `run` the words and the scenarios of its game, if those are the ones that it played. What
    /// they hold unseen, such as a board's contents, may have changed since.
    pub fn complete(&self, run: &mut Run, mut about: Description) -> bool {
        for (name, digest) in about.scenarios.iter_mut().flat_map(|it| &mut it.facts) {
            if let [(_, stored)] = Vec::from_iter(self.facts.iter().filter(|it| it.0 == *name))[..]
            {
                digest.clone_from(stored);
            }
        }
        let is_same = about.title == run.description.title
            && self
                .fact("the suite")
                .is_ok_and(|it| it == suite_digest(&about));
        if is_same {
            (about.facts, about.directory) = (std::mem::take(&mut run.description.facts), None);
            run.description = about;
        }
        is_same
    }

    fn fact(&self, name: &str) -> Result<&str, Error> {
        let found = self.facts.iter().find(|(known, _)| known == name);
        found
            .map(|(_, value)| value.as_str())
            .ok_or_else(|| Error::custom(format!("it lacks {name}")))
    }

    /// The facts whose name has this start and end, by the part between.
    fn between<'a>(
        &'a self,
        start: &'a str,
        end: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.facts.iter().filter_map(move |(name, value)| {
            Some((name.strip_prefix(start)?.strip_suffix(end)?, value.as_str()))
        })
    }

    fn tournament(&self) -> Result<(Json, Vec<Candidate>), Error> {
        let entry = |(label, strategy): (&str, &str)| {
            let end = format!("` of `{label}`");
            let parameters = self
                .between("parameter `", &end)
                .map(|(name, value)| declare(name, value, ""));
            Ok(Candidate::new(strategy, values(parameters)?).labelled(label))
        };
        let entries = self.between("the strategy of `", "`").map(entry);
        let first_seed: u64 = self
            .fact("the first seed")?
            .parse()
            .map_err(Error::custom)?;
        Ok((
            json!({ "first_seed": first_seed }),
            entries.collect::<Result<_, Error>>()?,
        ))
    }

    fn tuning(&self) -> Result<(Json, Vec<Candidate>), Error> {
        let (mut parameters, mut ranges) = (Vec::new(), Vec::new());
        let starts = self.between("the start value of `", "`");
        for ((name, value), (_, range)) in starts.zip(self.between("the range of `", "`")) {
            let parameter = declare(name, value, range);
            ranges.push((range != "fixed").then(|| parameter.kind.clone()));
            parameters.push(parameter);
        }
        let seed: u64 = self.fact("the seed")?.parse().map_err(Error::custom)?;
        let search = json!({ "seed": seed, "solver": self.fact("the solver")?, "ranges": ranges });
        let start = Candidate::new(self.fact("the strategy")?, values(parameters)?);
        Ok((search, vec![start]))
    }

    /// As much as the facts and the result files tell. Without those files it has no scenarios.
    fn description(&self, folder: &Path) -> Result<Description, Error> {
        let goal = if self.fact("the goal")? == "Lower" {
            Goal::Lower
        } else {
            Goal::Raise
        };
        let mut about = Description::new(self.fact("the game")?, goal, []);
        let own = self
            .facts
            .iter()
            .skip_while(|(name, _)| name != "the goal")
            .skip(1);
        let own = own.take_while(|(name, value)| {
            !name.starts_with("setting `") && !value.starts_with(DIGEST_PREFIX)
        });
        about.facts = own.cloned().collect();
        let names = self.setting_names();
        about.scenarios = tuned_scenarios(folder, &names)
            .or_else(|| played_scenarios(folder, &names))
            .unwrap_or_default();
        if let Some((terms, columns)) = words(folder, names.len()) {
            about = about.terms(terms).columns(columns);
        }
        Ok(about)
    }
}

/// A parameter with this default, from the words of its range or else from the default's look.
fn declare(name: &str, value: &str, range: &str) -> Parameter {
    fn bounds<T: std::str::FromStr>(
        range: &str,
        start: &str,
    ) -> Option<std::ops::RangeInclusive<T>> {
        let (low, high) = range.strip_prefix(start)?.split_once(" to ")?;
        Some(low.parse().ok()?..=high.parse().ok()?)
    }
    let real = value.parse().ok().filter(|real: &f64| real.is_finite());
    if let Some(labels) = range
        .strip_prefix("one of ")
        .filter(|_| !value.contains(", "))
    {
        Parameter::choice(name, &Vec::from_iter(labels.split(", ")), value)
    } else if let Some((bounds, real)) = bounds(range, "a number from ").zip(real) {
        Parameter::real(name, bounds, real)
    } else if let Ok(whole) = value.parse() {
        Parameter::integer(
            name,
            bounds(range, "a whole number from ").unwrap_or(whole..=whole),
            whole,
        )
    } else if let Some(real) = real {
        Parameter::real(name, real..=real, real)
    } else if let Ok(switch) = value.parse() {
        Parameter::boolean(name, switch)
    } else {
        Parameter::choice(name, &[value], value)
    }
}

fn values(parameters: impl IntoIterator<Item = Parameter>) -> Result<Values, Error> {
    Ok(Space::new(parameters).map_err(Error::custom)?.defaults())
}
