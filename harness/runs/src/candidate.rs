use std::collections::BTreeMap;
use std::path::PathBuf;

use isnork_parameters::Values;
use serde::{Deserialize, Serialize};

/// A strategy with values for its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name in results.
    pub label: String,
    /// The name by which the objective knows the strategy.
    pub strategy: String,
    /// The strategy's parameters.
    #[serde(with = "stored")]
    pub values: Values,
    /// Its working folder, in a game whose players are programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
    /// Whether it is somebody else's work, as a roster's entries are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_submitted: bool,
    /// If its program is confined, the files and folders that it may read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub readable: Option<Vec<PathBuf>>,
    /// Why it cannot start, if it cannot. Each of its dives then fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The game's own switches for it, by name.
    #[serde(flatten)]
    pub switches: BTreeMap<String, bool>,
}

impl Candidate {
    /// A candidate labelled with its strategy's name.
    pub fn new(strategy: impl Into<String>, values: Values) -> Self {
        let strategy = strategy.into();
        Self {
            label: strategy.clone(),
            strategy,
            values,
            folder: None,
            is_submitted: false,
            readable: None,
            problem: None,
            switches: BTreeMap::new(),
        }
    }

    /// Sets the label.
    #[must_use]
    pub fn labelled(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// What tells one program from another: its strategy, its folder, and what it may read.
    pub fn program(&self) -> (&str, &Option<PathBuf>, &Option<Vec<PathBuf>>) {
        (&self.strategy, &self.folder, &self.readable)
    }

    /// The names of its switches that are on.
    pub fn switched_on(&self) -> impl Iterator<Item = &str> {
        self.switches
            .iter()
            .filter(|it| *it.1)
            .map(|it| it.0.as_str())
    }
}

/// Values with their declarations, so that they can be read back without their strategy.
mod stored {
    use isnork_parameters::{StoredValues, Values};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(values: &Values, serializer: S) -> Result<S::Ok, S::Error> {
        StoredValues(values.clone()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Values, D::Error> {
        Ok(StoredValues::deserialize(deserializer)?.0)
    }
}
