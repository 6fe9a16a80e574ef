use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

use isnork_parameters::Features;
use serde::{Deserialize, Serialize};

use crate::digest::digest_of;
use crate::{Candidate, Cause};

/// Which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Higher values are better.
    Raise,
    /// Lower values are better.
    Lower,
}

impl Goal {
    /// The factor, 1 or -1, that makes higher better.
    pub fn sign(self) -> f64 {
        match self {
            Self::Raise => 1.0,
            Self::Lower => -1.0,
        }
    }
}

/// A game's own words, for column headings and reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Terms {
    /// One candidate's play on one seed, such as `dive`. Its plural adds an `s`.
    pub trial: String,
    /// What that yields, such as `score`.
    pub value: String,
    /// The values' sum over the weights' sum, such as `share`.
    pub measure: String,
    /// Whether people read the measure as a percentage.
    pub percent: bool,
    /// A trial's weight, such as `ceiling`, where the game has one.
    pub weight: Option<String>,
}

impl Terms {
    /// The words of a game without weights. Unless [`Self::percent`] says otherwise, a measure that
    /// is called a share is a percentage.
    pub fn new(trial: &str, value: &str, measure: &str) -> Self {
        Self {
            trial: trial.into(),
            value: value.into(),
            measure: measure.into(),
            percent: measure.contains("share"),
            weight: None,
        }
    }

    /// Sets whether people read the measure as a percentage.
    #[must_use]
    pub fn percent(self, percent: bool) -> Self {
        Self { percent, ..self }
    }

    /// Names the weight, which gives it a column.
    #[must_use]
    pub fn weight(mut self, weight: &str) -> Self {
        self.weight = Some(weight.into());
        self
    }
}

/// One set of conditions under which trials are played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scenario {
    /// A short name for people.
    pub label: String,
    /// Names and values. The first scenario's names become CSV columns.
    pub settings: Vec<(String, String)>,
    /// The numbers on which the cases of parameter values depend.
    pub features: Features,
    /// Where the features vary from seed to seed, some of the farthest that they go.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extremes: Vec<Features>,
    /// The names of the things to which [losses](crate::Loss) are put down, such as species.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub items: BTreeMap<u16, String>,
    /// Digests of whatever else defines it.
    pub(crate) facts: Vec<(String, String)>,
}

impl Scenario {
    /// A scenario with no settings yet.
    pub fn new(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            settings: Vec::new(),
            features: Features::new(),
            extremes: Vec::new(),
            items: BTreeMap::new(),
            facts: Vec::new(),
        }
    }

    /// Adds a setting. Give every scenario the same names in the same order. A number is a
    /// feature too.
    #[must_use]
    pub fn setting(mut self, name: &str, value: impl Display) -> Self {
        let value = value.to_string();
        if let Ok(number) = value.parse::<f64>()
            && number.is_finite()
        {
            self = self.feature(name, number);
        }
        self.settings.push((name.into(), value));
        self
    }

    /// Adds a finite number that tells scenarios apart. Give every scenario the same names.
    #[must_use]
    pub fn feature(mut self, name: &str, value: f64) -> Self {
        self.features = self.features.with(name, value);
        self
    }

    /// Adds something that results depend on but do not show, such as a board's contents. A run
    /// does not resume if it has changed.
    #[must_use]
    pub fn fact(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.facts.push((name.into(), digest_of(value.to_string())));
        self
    }
}

/// What an [`Objective`](crate::Objective) says about itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// The game's name.
    pub title: String,
    /// Which way is better.
    pub goal: Goal,
    /// The game's words.
    pub terms: Terms,
    /// The names of the figures in [`Outcome::columns`](crate::Outcome::columns).
    pub columns: Vec<String>,
    /// The units of the value, the weight and the columns, by name, where they have one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub units: BTreeMap<String, String>,
    /// Sentences that define the measure, the columns and the causes of loss, by name. Reports show
    /// them to readers. A run resumes even if they have changed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub meanings: BTreeMap<String, String>,
    /// Sentences that define the scenarios' features and settings, by name. They are kept apart
    /// from [`Self::meanings`] because a feature may have the same name as a column.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub feature_meanings: BTreeMap<String, String>,
    /// The revisions of the strategies that are past their first, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) revisions: BTreeMap<String, u32>,
    /// The suite. Trials name a scenario by its index here.
    pub scenarios: Vec<Scenario>,
    /// Names and values of whatever else results depend on.
    pub facts: Vec<(String, String)>,
    /// The least and the most that a value can be at a weight of 1, where the game knows them.
    /// Intervals keep within them, and allow for a disaster or a windfall that far away.
    #[serde(default)]
    pub bounds: [Option<f64>; 2],
    /// Where higher is better, the least that one scenario's share counts as in the default order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
    /// Why values fall short of their weights, if outcomes say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// What [`Scenario::items`] are, in the plural. A replay's address chooses one by this word.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub item: String,
    /// The folder in which its commands must be run, if they have relative paths.
    pub directory: Option<String>,
    /// Whether the seeds that a run draws must fit in 31 bits.
    #[serde(default)]
    pub short_seeds: bool,
    /// Whether the objective is given candidates with their cases.
    resolves_cases: bool,
}

impl Description {
    /// A description with neutral words and no extra columns.
    pub fn new(
        title: impl Into<String>,
        goal: Goal,
        scenarios: impl IntoIterator<Item = Scenario>,
    ) -> Self {
        Self {
            title: title.into(),
            goal,
            terms: Terms::new("evaluation", "value", "mean value"),
            columns: Vec::new(),
            units: BTreeMap::new(),
            meanings: BTreeMap::new(),
            feature_meanings: BTreeMap::new(),
            revisions: BTreeMap::new(),
            scenarios: scenarios.into_iter().collect(),
            facts: Vec::new(),
            bounds: [None; 2],
            floor: None,
            causes: Vec::new(),
            item: String::new(),
            directory: None,
            short_seeds: false,
            resolves_cases: false,
        }
    }

    /// Sets the game's words.
    #[must_use]
    pub fn terms(mut self, terms: Terms) -> Self {
        self.terms = terms;
        self
    }

    /// Sets the lower of the [`bounds`](Self::bounds).
    #[must_use]
    pub fn at_least(mut self, least: f64) -> Self {
        self.bounds[0] = Some(least).filter(|bound| bound.is_finite());
        self
    }

    /// Sets the upper of the [`bounds`](Self::bounds).
    #[must_use]
    pub fn at_most(mut self, most: f64) -> Self {
        self.bounds[1] = Some(most).filter(|bound| bound.is_finite());
        self
    }

    /// Names the extra figures that each outcome carries. One called `cut_off` is 1 for a dive that
    /// was stopped before its end, and results say how many were.
    #[must_use]
    pub fn columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns = names.into_iter().map(Into::into).collect();
        self
    }

    /// Says which revision of a strategy plays, from 1. A run in which it takes part does not
    /// resume under another.
    #[must_use]
    pub fn revision(mut self, strategy: &str, revision: u32) -> Self {
        if revision != 1 {
            self.revisions.insert(strategy.into(), revision);
        }
        self
    }

    /// Gives the figures with these names a unit, such as `points`.
    #[must_use]
    pub fn unit(mut self, unit: &str, names: &[&str]) -> Self {
        for &name in names {
            self.units.insert(name.into(), unit.into());
        }
        self
    }

    /// Defines the measure, columns or causes of loss. Each pair is a name and a sentence.
    #[must_use]
    pub fn meanings(mut self, meanings: &[(&str, &str)]) -> Self {
        for &(name, meaning) in meanings {
            self.meanings.insert(name.into(), meaning.into());
        }
        self
    }

    /// Defines features or settings of the scenarios. Each pair is a name and a sentence.
    #[must_use]
    pub fn feature_meanings(mut self, meanings: &[(&str, &str)]) -> Self {
        for &(name, meaning) in meanings {
            self.feature_meanings.insert(name.into(), meaning.into());
        }
        self
    }

    /// Adds something that results depend on. A run does not resume if it has changed.
    #[must_use]
    pub fn fact(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.facts.push((name.into(), value.to_string()));
        self
    }

    /// Says that the objective resolves candidates' cases itself, as it must if its features vary
    /// from seed to seed. Any other is given flat values, for the scenario's features.
    #[must_use]
    pub fn resolving_cases(self) -> Self {
        Self {
            resolves_cases: true,
            ..self
        }
    }

    /// The candidates as the objective is given them in this scenario.
    pub fn resolve<'a>(
        &self,
        candidates: &'a [Candidate],
        scenario: usize,
    ) -> Cow<'a, [Candidate]> {
        let has_cases = |candidate: &Candidate| !candidate.values.cases().is_empty();
        if self.resolves_cases || !candidates.iter().any(has_cases) {
            return candidates.into();
        }

        let features = &self.scenarios[scenario].features;
        let resolve = |candidate: &Candidate| Candidate {
            values: candidate.values.resolve(features),
            ..candidate.clone()
        };
        candidates.iter().map(resolve).collect()
    }

    /// The settings that have one value in all scenarios.
    pub fn common_settings(&self) -> impl Iterator<Item = &(String, String)> {
        let first = self.scenarios.first().into_iter();
        first
            .flat_map(|scenario| &scenario.settings)
            .filter(|setting| {
                self.scenarios
                    .iter()
                    .all(|scenario| scenario.settings.contains(setting))
            })
    }
}
