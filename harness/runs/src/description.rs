//! How an objective describes itself: its goal, its scenarios, and its terms for reports.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

use isnork_parameters::Features;
use serde::{Deserialize, Serialize};

use crate::digest::digest_of;
use crate::{Candidate, Cause};

/// Whether a game's values should be as high or as low as possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Higher values are better.
    Raise,
    /// Lower values are better.
    Lower,
}

impl Goal {
    /// Returns 1 or -1. A value that is multiplied by this factor is better when it is higher.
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
    /// The word for one candidate's play on one seed, such as `dive`. Its plural is formed with an
    /// `s`.
    pub trial: String,
    /// The word for the result of one such play, such as `score`.
    pub value: String,
    /// The word for the sum of the values divided by the sum of the weights, such as `share`.
    pub measure: String,
    /// Whether the game's overall measure, such as the share, is shown as a percentage.
    pub percent: bool,
    /// The word for a trial's weight, such as `ceiling`, or `None` in a game without weights.
    pub weight: Option<String>,
}

impl Terms {
    /// Returns a game's words for one play, for its result and for the overall measure, such as
    /// `dive`, `score` and `share`. No weight is named. The measure is shown as a percentage if its
    /// name contains `share`, which [`Self::percent`] can override.
    pub fn new(trial: &str, value: &str, measure: &str) -> Self {
        Self {
            trial: trial.into(),
            value: value.into(),
            measure: measure.into(),
            percent: measure.contains("share"),
            weight: None,
        }
    }

    /// Sets whether the game's overall measure, such as the share, is shown as a percentage.
    #[must_use]
    pub fn percent(self, percent: bool) -> Self {
        Self { percent, ..self }
    }

    /// Sets the word for the figure that a trial's values are measured against, such as `ceiling`.
    /// Result files then have a column for that figure.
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
    /// The scenario's short name in reports.
    pub label: String,
    /// The name and the value of each setting. The first scenario's names become columns of CSV
    /// files.
    pub settings: Vec<(String, String)>,
    /// Named numbers that describe the scenario. The conditions of parameter cases test these
    /// numbers.
    pub features: Features,
    /// If the features vary from seed to seed, some of the most extreme features that a seed can
    /// have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extremes: Vec<Features>,
    /// The names of the things that [losses](crate::Loss) are attributed to, such as species. The
    /// key is the loss's `item`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub items: BTreeMap<u16, String>,
    /// The names and digests of anything else that defines the scenario. See [`Self::fact`].
    pub(crate) facts: Vec<(String, String)>,
}

impl Scenario {
    /// Returns a scenario with this label, and no settings yet.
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

    /// Adds a setting. Give every scenario the same settings in the same order. A setting whose
    /// value is a finite number is also added as a feature.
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

    /// Adds a feature, whose value must be finite. Give every scenario features of the same names.
    #[must_use]
    pub fn feature(mut self, name: &str, value: f64) -> Self {
        self.features = self.features.with(name, value);
        self
    }

    /// Adds something that the results depend on but that is not a setting, such as a board's
    /// contents. Only a digest of `value` is stored. A run does not resume if the value has
    /// changed.
    #[must_use]
    pub fn fact(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.facts.push((name.into(), digest_of(value.to_string())));
        self
    }
}

/// What runs and reports need to know about an [`Objective`](crate::Objective).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// The game's name.
    pub title: String,
    /// Whether higher or lower values are better.
    pub goal: Goal,
    /// The game's own words for its trials and values.
    pub terms: Terms,
    /// The names of the figures in [`Outcome::columns`](crate::Outcome::columns).
    pub columns: Vec<String>,
    /// The unit, such as `points`, of each reported figure that has one. The key is the name of the
    /// value, of the weight or of an extra column.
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
    /// The revision of each strategy, by name. A strategy at revision 1 is not listed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) revisions: BTreeMap<String, u32>,
    /// The scenarios of the suite. A trial names its scenario by the index in this list.
    pub scenarios: Vec<Scenario>,
    /// The names and values of anything else that the results depend on. See [`Self::fact`].
    pub facts: Vec<(String, String)>,
    /// The lowest and the highest possible value at a weight of 1, where the game knows them.
    /// Confidence intervals stay within these bounds, and allow for a rare result as extreme as a
    /// bound.
    #[serde(default)]
    pub bounds: [Option<f64>; 2],
    /// In a game where higher is better, the lowest share that one scenario counts as in the
    /// default ranking. The floor keeps one disastrous scenario from deciding the ranking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
    /// The reasons why a dive's value can fall short of its trial's weight, such as a score of its
    /// ceiling. The list is empty if the game reports no such losses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// The indices of the [`Self::causes`] whose losses no player can avoid if they come at
    /// [moment](crate::Loss::moment) 0. Reports do not choose the dives to watch by such losses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unavoidable_at_start: Vec<u8>,
    /// The plural word for the [`Scenario::items`], such as `species`. A link to a replay uses this
    /// word as the key that selects an item.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub item: String,
    /// The folder in which the objective's commands must be run, if they may hold relative paths.
    pub directory: Option<String>,
    /// Whether the seeds that a run draws must fit in 31 bits.
    #[serde(default)]
    pub short_seeds: bool,
    /// Whether the objective, and not the runner, picks the parameter cases that apply to a dive.
    /// See [`Self::resolving_cases`].
    resolves_cases: bool,
}

impl Description {
    /// Returns a description that uses generic words for trials and values, and has no extra
    /// columns.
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
            unavoidable_at_start: Vec::new(),
            item: String::new(),
            directory: None,
            short_seeds: false,
            resolves_cases: false,
        }
    }

    /// Sets the game's own words for its trials and values.
    #[must_use]
    pub fn terms(mut self, terms: Terms) -> Self {
        self.terms = terms;
        self
    }

    /// Sets the lower of the [`bounds`](Self::bounds). A number that is not finite means no bound.
    #[must_use]
    pub fn at_least(mut self, least: f64) -> Self {
        self.bounds[0] = Some(least).filter(|bound| bound.is_finite());
        self
    }

    /// Sets the upper of the [`bounds`](Self::bounds). A number that is not finite means no bound.
    #[must_use]
    pub fn at_most(mut self, most: f64) -> Self {
        self.bounds[1] = Some(most).filter(|bound| bound.is_finite());
        self
    }

    /// Names the extra figures that each outcome carries.
    ///
    /// The name `cut_off` is special. That column is 1 for a dive that was stopped before its end,
    /// and the results say how many dives were.
    #[must_use]
    pub fn columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns = names.into_iter().map(Into::into).collect();
        self
    }

    /// Sets the revision of a strategy. Revisions count from 1. A run in which the strategy takes
    /// part does not resume under another revision.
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

    /// Adds definitions for reports to show: of the game's measure, its columns or its causes of
    /// loss. Each pair is a name and a sentence.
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

    /// Adds something that the results depend on, such as the version of the rules. A run does not
    /// resume if the value has changed.
    #[must_use]
    pub fn fact(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.facts.push((name.into(), value.to_string()));
        self
    }

    /// Declares that the objective itself picks the parameter cases that apply to each dive. An
    /// objective must do so if its features vary from seed to seed.
    ///
    /// For any other objective, the runner resolves the cases with the scenario's features, and
    /// passes on values without cases.
    #[must_use]
    pub fn resolving_cases(self) -> Self {
        Self {
            resolves_cases: true,
            ..self
        }
    }

    /// Returns the candidates in the form in which the objective receives them in this scenario.
    /// Their cases are resolved, unless the objective [does that itself](Self::resolving_cases).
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

    /// Returns the settings that have the same value in all scenarios.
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
