//! Folders of format 1, whose checkpoint has a list of named facts and the command's words.

use std::path::Path;

use isnork_parameters::{Parameter, Space, Values};
use serde::Deserialize;
use serde::de::Error as _;
use serde_json::{Error, Value as Json};

use crate::changes::{Facts, suite_digest};
use crate::checkpoint::Checkpoint;
use crate::digest::DIGEST_PREFIX;
use crate::journal::Mark;
use crate::released_results::{played_scenarios, tuned_scenarios, words};
use crate::{Candidate, Description, Goal, Kind, Run, Scenario, Search};

/// What a [`Run`] has no place for.
#[derive(Clone, Debug)]
pub(crate) struct Released {
    pub arguments: Vec<String>,
    pub facts: Facts,
}

#[derive(Deserialize)]
struct Stored {
    arguments: Vec<String>,
    journal: Mark,
    plan: Plan,
}

#[derive(Deserialize)]
struct Plan {
    kind: String,
    size: u64,
    facts: Facts,
}

pub(crate) fn migrate(json: Json, folder: &Path) -> Result<Checkpoint, Error> {
    let Stored {
        arguments,
        journal,
        plan,
    } = serde_json::from_value(json)?;
    let released = Released {
        arguments,
        facts: plan.facts,
    };
    let (kind, candidates) = match plan.kind.as_str() {
        "tournament" => released.tournament()?,
        _ => released.tuning()?,
    };
    let mut run = Run::new(kind, plan.size, candidates, released.description(folder)?);
    run.version = released.fact("the program's version")?.to_owned();
    run.released = Some(released);
    Ok(Checkpoint::new(journal, run))
}

impl Released {
    /// The stored facts and `new` ones, less those that the two formats word differently: an
    /// entry's values under a second rule set are a fact of the objective there, and cases here.
    pub fn comparable_with(&self, mut new: Facts) -> (Facts, Facts) {
        let mut old = self.facts.clone();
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

    pub fn setting_names(&self) -> Vec<&str> {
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

    /// Whether these are the run's scenarios, apart from what they hold unseen, such as a board's
    /// contents. That is put back as it was.
    pub fn has_scenarios_of(&self, about: &mut Description) -> bool {
        for (name, digest) in about.scenarios.iter_mut().flat_map(|it| &mut it.facts) {
            if let [(_, stored)] = Vec::from_iter(self.facts.iter().filter(|it| it.0 == *name))[..]
            {
                digest.clone_from(stored);
            }
        }
        self.fact("the suite")
            .is_ok_and(|stored| stored == suite_digest(about))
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

    fn tournament(&self) -> Result<(Kind, Vec<Candidate>), Error> {
        let entry = |(label, strategy): (&str, &str)| {
            let end = format!("` of `{label}`");
            let parameters = self
                .between("parameter `", &end)
                .map(|(name, value)| declare(name, value, ""));
            Ok(Candidate::new(strategy, values(parameters)?).labelled(label))
        };
        let entries = self.between("the strategy of `", "`").map(entry);
        let first_seed = self
            .fact("the first seed")?
            .parse()
            .map_err(Error::custom)?;
        Ok((
            Kind::tournament(first_seed),
            entries.collect::<Result<_, Error>>()?,
        ))
    }

    fn tuning(&self) -> Result<(Kind, Vec<Candidate>), Error> {
        let (mut parameters, mut ranges) = (Vec::new(), Vec::new());
        let starts = self.between("the start value of `", "`");
        for ((name, value), (_, range)) in starts.zip(self.between("the range of `", "`")) {
            let parameter = declare(name, value, range);
            ranges.push((range != "fixed").then(|| parameter.kind.clone()));
            parameters.push(parameter);
        }
        let search = Search {
            seed: self.fact("the seed")?.parse().map_err(Error::custom)?,
            solver: self.fact("the solver")?.to_owned(),
            ranges,
            ..Search::default()
        };
        let start = Candidate::new(self.fact("the strategy")?, values(parameters)?);
        Ok((Kind::Tuning(search), vec![start]))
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
