//! Converts the checkpoint of a folder of format 1.
//!
//! Such a checkpoint does not describe its run. It has only a list of named facts, and the
//! arguments of the command that started the run. So the parameters' declarations are inferred from
//! the values and ranges among the facts. The scenarios come from the result files, or from the
//! game if the caller can rebuild it.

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

/// The extra data that only folders of format 1 hold, and that a [`Run`] has no place for.
#[derive(Clone, Debug)]
pub struct FormatOne {
    /// The command-line arguments that started the run.
    pub arguments: Vec<String>,
    /// The names and values of the things that the run's results depend on, as the old checkpoint
    /// stores them.
    facts: Facts,
    /// The commands that repeat failed dives. They come from `dives.csv`, since the journal lacks
    /// them.
    commands: HashMap<results::Key, String>,
}

/// The contents of a checkpoint of format 1.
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

    /// Returns the command that repeats this dive, if the dive failed.
    pub(super) fn command(&self, label: &str, scenario: &Scenario, seed: u64) -> Option<String> {
        self.commands
            .get(&results::key(label, scenario, seed))
            .cloned()
    }

    /// Returns the stored facts and the `new` facts, without those that cannot be compared.
    ///
    /// The program's version is left out, since it may change. So are an entry's values under a
    /// second rule set. Format 1 stores those as a fact named `` `LABEL` under RULES ``, whereas
    /// the current format stores them as the entry's cases.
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

    /// Returns the names of the scenarios' settings, in the order of their columns.
    fn setting_names(&self) -> Vec<&str> {
        self.between("setting `", "`")
            .map(|(name, _)| name)
            .collect()
    }

    /// Returns a scenario for every combination of the settings' values, up to a limit of 100,000.
    /// The first setting varies slowest.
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

    /// Replaces the partial description in `run` with the full `description` of its rebuilt game.
    /// If the game or its scenarios differ from those that the run played, returns false and
    /// changes nothing.
    ///
    /// Only the scenarios' settings must match. Their other facts, such as a board's contents, may
    /// have changed since the run.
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

    /// Returns the value of the stored fact with this name.
    fn fact(&self, name: &str) -> Result<&str, Error> {
        match self.facts.iter().find(|(known, _)| known == name) {
            Some((_, value)) => Ok(value),
            None => Err(Error::custom(format!("it lacks {name}"))),
        }
    }

    /// Returns the facts whose names start with `prefix` and end with `suffix`. Each item is the
    /// middle part of the name, and the fact's value.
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

    /// Rebuilds a tournament's plan, as JSON, and its entries.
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

    /// Rebuilds a tuning run's plan, as JSON, and its only candidate, which is the start.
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

    /// Rebuilds as much of the objective's description as the facts and the result files reveal. If
    /// those files are missing, the description has no scenarios.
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

/// Declares a parameter whose default is `value`. Its type and bounds are parsed from `range`,
/// which is a phrase such as `a number from 0 to 1`. If that says nothing, the type is inferred
/// from `value`.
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

/// Returns the default values of these parameters.
fn default_values(parameters: impl IntoIterator<Item = Parameter>) -> Result<Values, Error> {
    Ok(Space::new(parameters).map_err(Error::custom)?.defaults())
}
