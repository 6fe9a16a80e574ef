//! Opens a folder of format 1, whose checkpoint has only a list of named facts and the command's words.
//!
//! Its parameters are declared from their values and ranges, and its scenarios come from its result
//! files, or from its game if that can be rebuilt.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use isnork_parameters::{Parameter, Space, Values};
use serde::Deserialize;
use serde::de::Error as _;
use serde_json::{Error, Value as Json, json};

use super::results::{self, played_scenarios, terms_and_columns, tuned_scenarios};
use super::{Legacy, unlisted_result_files};
use crate::changes::suite_digest;
use crate::checkpoint::Checkpoint;
use crate::digest::DIGEST_PREFIX;
use crate::journal::Position;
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
    journal: Position,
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
        let mut old = Facts::new();
        for (name, value) in &self.facts {
            if name == VERSION_FACT {
                continue;
            }
            if let Some((entry, _rules)) = name.rsplit_once(" under ")
                && entry.starts_with('`')
                && new.iter().all(|(new_name, _)| new_name != name)
            {
                let cases_fact = format!("the list of cases of {entry}");
                new.retain(|(new_name, _)| *new_name != cases_fact);
            } else {
                old.push((name.clone(), value.clone()));
            }
        }
        (old, new)
    }

    fn setting_names(&self) -> Vec<&str> {
        self.between("setting `", "`")
            .map(|(name, _)| name)
            .collect()
    }

    /// Every combination of the settings' values, the first setting outermost.
    pub fn cross_product(&self) -> Vec<Scenario> {
        const MAX_SCENARIOS: usize = 100_000;

        let mut scenarios = vec![Scenario::new("")];
        for (name, values) in self.between("setting `", "`") {
            let with_each_value = |scenario: Scenario| {
                values
                    .split(", ")
                    .map(move |value| scenario.clone().setting(name, value))
            };
            scenarios = scenarios
                .into_iter()
                .flat_map(with_each_value)
                .take(MAX_SCENARIOS)
                .collect();
        }
        scenarios
    }

    /// Gives `run` the words and the scenarios of its game, if those are the ones that it played. What
    /// they hold unseen, such as a board's contents, may have changed since.
    pub fn complete(&self, run: &mut Run, mut description: Description) -> bool {
        // Put the stored digests in place of the rebuilt ones, so that they cause no mismatch.
        for (name, digest) in description
            .scenarios
            .iter_mut()
            .flat_map(|scenario| &mut scenario.facts)
        {
            let stored: Vec<_> = self
                .facts
                .iter()
                .filter(|(stored_name, _)| stored_name == name)
                .collect();
            if let [(_, stored_digest)] = stored[..] {
                digest.clone_from(stored_digest);
            }
        }

        let is_same_game = description.title == run.description.title;
        let is_same_suite = self
            .fact("the suite")
            .is_ok_and(|stored| stored == suite_digest(&description));
        if !(is_same_game && is_same_suite) {
            return false;
        }

        description.facts = std::mem::take(&mut run.description.facts);
        description.directory = None;
        run.description = description;
        true
    }

    fn fact(&self, name: &str) -> Result<&str, Error> {
        match self.facts.iter().find(|(known, _)| known == name) {
            Some((_, value)) => Ok(value),
            None => Err(Error::custom(format!("it lacks {name}"))),
        }
    }

    /// The facts whose name has this start and end, by the part between.
    fn between<'a>(
        &'a self,
        prefix: &'a str,
        suffix: &'a str,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.facts.iter().filter_map(move |(name, value)| {
            let middle = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
            Some((middle, value.as_str()))
        })
    }

    fn tournament(&self) -> Result<(Json, Vec<Candidate>), Error> {
        let first_seed: u64 = self
            .fact("the first seed")?
            .parse()
            .map_err(Error::custom)?;

        let mut entries = Vec::new();
        for (label, strategy) in self.between("the strategy of `", "`") {
            let suffix = format!("` of `{label}`");
            let parameters = self
                .between("parameter `", &suffix)
                .map(|(name, value)| declare(name, value, ""));
            entries.push(Candidate::new(strategy, default_values(parameters)?).labelled(label));
        }
        Ok((json!({ "first_seed": first_seed }), entries))
    }

    fn tuning(&self) -> Result<(Json, Vec<Candidate>), Error> {
        let mut parameters = Vec::new();
        let mut ranges = Vec::new();
        let starts = self.between("the start value of `", "`");
        for ((name, value), (_, range)) in starts.zip(self.between("the range of `", "`")) {
            let parameter = declare(name, value, range);
            if range == "fixed" {
                ranges.push(None);
            } else {
                ranges.push(Some(parameter.kind.clone()));
            }
            parameters.push(parameter);
        }

        let seed: u64 = self.fact("the seed")?.parse().map_err(Error::custom)?;
        let search = json!({ "seed": seed, "solver": self.fact("the solver")?, "ranges": ranges });
        let start = Candidate::new(self.fact("the strategy")?, default_values(parameters)?);
        Ok((search, vec![start]))
    }

    /// As much as the facts and the result files tell. Without those files it has no scenarios.
    fn description(&self, folder: &Path) -> Result<Description, Error> {
        let goal = if self.fact("the goal")? == "Lower" {
            Goal::Lower
        } else {
            Goal::Raise
        };
        let mut description = Description::new(self.fact("the game")?, goal, []);

        // The game's own facts stand after the goal, and before the first setting or digest.
        description.facts = self
            .facts
            .iter()
            .skip_while(|(name, _)| name != "the goal")
            .skip(1)
            .take_while(|(name, value)| {
                !name.starts_with("setting `") && !value.starts_with(DIGEST_PREFIX)
            })
            .cloned()
            .collect();

        let names = self.setting_names();
        description.scenarios = tuned_scenarios(folder, &names)
            .or_else(|| played_scenarios(folder, &names))
            .unwrap_or_default();
        if let Some((terms, columns)) = terms_and_columns(folder, names.len()) {
            description = description.terms(terms).columns(columns);
        }
        Ok(description)
    }
}

/// A parameter with this default, from the words of its range or else from the default's look.
fn declare(name: &str, value: &str, range: &str) -> Parameter {
    let real = value.parse().ok().filter(|real: &f64| real.is_finite());

    if let Some(labels) = range.strip_prefix("one of ")
        && !value.contains(", ")
    {
        let labels: Vec<&str> = labels.split(", ").collect();
        Parameter::choice(name, &labels, value)
    } else if let Some(bounds) = parse_bounds(range, "a number from ")
        && let Some(real) = real
    {
        Parameter::real(name, bounds, real)
    } else if let Ok(integer) = value.parse() {
        let bounds = parse_bounds(range, "a whole number from ").unwrap_or(integer..=integer);
        Parameter::integer(name, bounds, integer)
    } else if let Some(real) = real {
        Parameter::real(name, real..=real, real)
    } else if let Ok(switch) = value.parse() {
        Parameter::boolean(name, switch)
    } else {
        Parameter::choice(name, &[value], value)
    }
}

/// Parses a `range` that consists of `prefix` and then `LOW to HIGH`.
fn parse_bounds<T: FromStr>(range: &str, prefix: &str) -> Option<RangeInclusive<T>> {
    let (low, high) = range.strip_prefix(prefix)?.split_once(" to ")?;
    Some(low.parse().ok()?..=high.parse().ok()?)
}

fn default_values(parameters: impl IntoIterator<Item = Parameter>) -> Result<Values, Error> {
    Ok(Space::new(parameters).map_err(Error::custom)?.defaults())
}
