//! A candidate is a strategy as it takes part in a run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use isnork_parameters::Values;
use serde::{Deserialize, Serialize};

/// A strategy with values for its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The candidate's name in results.
    pub label: String,
    /// The name by which the objective knows the strategy.
    pub strategy: String,
    /// The values of the strategy's parameters.
    #[serde(with = "stored")]
    pub values: Values,
    /// The candidate's working folder, in a game whose players are programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
    /// Whether the candidate is somebody else's work, as the entries of a roster are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_submitted: bool,
    /// Whether the candidate's program runs with the user's rights, or in a sandbox.
    #[serde(
        rename = "readable",
        default,
        skip_serializing_if = "Trust::is_trusted"
    )]
    pub trust: Trust,
    /// The reason why the candidate cannot start, if there is one. Each of its dives then fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// On-off options that the game defines for each candidate, such as `muted`, by name.
    #[serde(flatten)]
    pub switches: BTreeMap<String, bool>,
}

impl Candidate {
    /// Returns a candidate that is labelled with its strategy's name.
    pub fn new(strategy: impl Into<String>, values: Values) -> Self {
        let strategy = strategy.into();
        Self {
            label: strategy.clone(),
            strategy,
            values,
            folder: None,
            is_submitted: false,
            trust: Trust::Trusted,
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

    /// Returns whether one running program can play both candidates. That needs the same strategy,
    /// the same folder and the same `trust`.
    pub fn is_same_program(&self, other: &Self) -> bool {
        self.strategy == other.strategy && self.folder == other.folder && self.trust == other.trust
    }

    /// Returns the names of the candidate's switches that are on.
    pub fn switched_on(&self) -> impl Iterator<Item = &str> {
        self.switches
            .iter()
            .filter(|(_, is_on)| **is_on)
            .map(|(name, _)| name.as_str())
    }
}

/// The rights with which a candidate's program runs.
///
/// A run's folder stores this as the list of readable paths, which is absent for a trusted program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Option<Vec<PathBuf>>", into = "Option<Vec<PathBuf>>")]
pub enum Trust {
    /// The program has all of the user's rights.
    #[default]
    Trusted,
    /// The program runs in a sandbox.
    Confined {
        /// All of the user's files and folders that the program may read, its own included.
        readable: Vec<PathBuf>,
    },
}

impl Trust {
    /// Returns whether the program runs with all of the user's rights.
    pub fn is_trusted(&self) -> bool {
        *self == Self::Trusted
    }
}

impl From<Option<Vec<PathBuf>>> for Trust {
    fn from(stored: Option<Vec<PathBuf>>) -> Self {
        match stored {
            None => Self::Trusted,
            Some(readable) => Self::Confined { readable },
        }
    }
}

impl From<Trust> for Option<Vec<PathBuf>> {
    fn from(trust: Trust) -> Self {
        match trust {
            Trust::Trusted => None,
            Trust::Confined { readable } => Some(readable),
        }
    }
}

/// Serializes values along with their parameters' declarations, so that they can be read back
/// without the strategy.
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
