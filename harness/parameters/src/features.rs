//! The named numbers that describe a scenario.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The named numbers that describe a scenario, such as the size of the team. The conditions of a
/// [`Case`](crate::Case) test these numbers.
///
/// Features keep the order in which they were added, and serialize as a map from name to number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features(Vec<(String, f64)>);

impl Features {
    /// Creates an empty set of features.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a feature. If a feature already has this name, its value is replaced.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: f64) -> Self {
        let name = name.into();
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, earlier)) => *earlier = value,
            None => self.0.push((name, value)),
        }
        self
    }

    /// Returns the value of the feature with this name, ignoring letter case.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    /// Returns the name and the value of each feature, in the order in which they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f64)> + Clone {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(FeaturesVisitor)
    }
}

/// Deserializes [`Features`] from a map, in the map's order. A `HashMap` or a `BTreeMap` would lose
/// that order.
struct FeaturesVisitor;

impl<'de> Visitor<'de> for FeaturesVisitor {
    type Value = Features;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map of names to numbers")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Features, M::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Features(entries))
    }
}
