use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Error, text};

/// What values a parameter takes. Bounds are inclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`low` and `high` explain themselves")]
pub enum Kind {
    /// A real number whose differences matter.
    Real { low: f64, high: f64 },
    /// A positive real number whose ratios matter.
    LogReal { low: f64, high: f64 },
    /// A whole number.
    Integer { low: i64, high: i64 },
    /// True or false.
    Boolean,
    /// One of some labels, which have no order.
    Choice { labels: Vec<String> },
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Real { low, high } | Self::LogReal { low, high } => {
                format!("a number from {low} to {high}")
            }
            Self::Integer { low, high } => format!("a whole number from {low} to {high}"),
            Self::Boolean => "true or false".to_owned(),
            Self::Choice { labels } => format!("one of {}", labels.join(", ")),
        })
    }
}

/// The value of one parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// Of a [`Kind::Integer`].
    Integer(i64),
    /// Of a [`Kind::Real`] or [`Kind::LogReal`].
    Real(f64),
    /// Of a [`Kind::Boolean`].
    Boolean(bool),
    /// Of a [`Kind::Choice`].
    Choice(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Real(real) => real.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::Choice(label) => label.fmt(f),
        }
    }
}

/// One declared parameter. [`Space::new`](crate::Space::new) checks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Letters, digits, `_` and `-`.
    pub name: String,
    /// Its type and bounds.
    #[serde(flatten)]
    pub kind: Kind,
    /// Its value when none is given.
    pub default: Value,
    /// Such as `cells`; may be empty.
    pub unit: String,
    /// What it does, in a sentence; may be empty.
    pub meaning: String,
    /// Whether the tuner leaves it alone unless it is named.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_minor: bool,
}

impl Parameter {
    fn new(name: impl Into<String>, kind: Kind, default: Value) -> Self {
        Self {
            name: name.into(),
            kind,
            default,
            unit: String::new(),
            meaning: String::new(),
            is_minor: false,
        }
    }

    /// A real number, searched on a linear scale.
    pub fn real(name: impl Into<String>, bounds: RangeInclusive<f64>, default: f64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(name, Kind::Real { low, high }, Value::Real(default))
    }

    /// A positive real number, searched on a logarithmic scale.
    pub fn log_real(name: impl Into<String>, bounds: RangeInclusive<f64>, default: f64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(name, Kind::LogReal { low, high }, Value::Real(default))
    }

    /// A whole number.
    pub fn integer(name: impl Into<String>, bounds: RangeInclusive<i64>, default: i64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(name, Kind::Integer { low, high }, Value::Integer(default))
    }

    /// A switch.
    pub fn boolean(name: impl Into<String>, default: bool) -> Self {
        Self::new(name, Kind::Boolean, Value::Boolean(default))
    }

    /// One of some labels, which have no order.
    pub fn choice(name: impl Into<String>, labels: &[&str], default: &str) -> Self {
        let labels = labels.iter().map(|&label| label.to_owned()).collect();
        Self::new(
            name,
            Kind::Choice { labels },
            Value::Choice(default.to_owned()),
        )
    }

    /// Names the unit.
    #[must_use]
    pub fn unit(mut self, unit: impl Into<String>) -> Self {
        self.unit = unit.into();
        self
    }

    /// Says what the parameter does.
    #[must_use]
    pub fn meaning(mut self, meaning: impl Into<String>) -> Self {
        self.meaning = meaning.into();
        self
    }

    /// Marks it as making so little difference that the tuner searches it only when it is named.
    #[must_use]
    pub fn minor(mut self) -> Self {
        self.is_minor = true;
        self
    }

    /// Whether `value` has the right type and lies within the bounds.
    pub fn admits(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (Kind::Real { low, high } | Kind::LogReal { low, high }, Value::Real(real)) => {
                (low..=high).contains(&real)
            }
            (Kind::Integer { low, high }, Value::Integer(whole)) => (low..=high).contains(&whole),
            (Kind::Boolean, Value::Boolean(_)) => true,
            (Kind::Choice { labels }, Value::Choice(label)) => labels.contains(label),
            _ => false,
        }
    }

    /// Reads a value as a person would type it, and checks it.
    pub fn parse(&self, given: &str) -> Result<Value, Error> {
        let given = given.trim();
        let value = match &self.kind {
            Kind::Real { .. } | Kind::LogReal { .. } => given.parse().ok().map(Value::Real),
            Kind::Integer { .. } => text::parse_integer(given).map(Value::Integer),
            Kind::Boolean => text::parse_boolean(given).map(Value::Boolean),
            Kind::Choice { labels } => (labels.iter())
                .find(|label| label.eq_ignore_ascii_case(given))
                .map(|label| Value::Choice(label.clone())),
        };
        value
            .filter(|value| self.admits(value))
            .ok_or_else(|| self.refuse(given))
    }

    /// Where `value` lies on the parameter's own scale, from 0 at the low bound to 1 at the
    /// high. Labels are spaced evenly in their declared order.
    pub fn position(&self, value: &Value) -> f64 {
        let (low, at, high) = match (&self.kind, value) {
            (&Kind::Real { low, high }, &Value::Real(real)) => (low, real, high),
            (&Kind::LogReal { low, high }, &Value::Real(real)) => {
                (libm::log(low), libm::log(real), libm::log(high))
            }
            (&Kind::Integer { low, high }, &Value::Integer(whole)) => {
                (low as f64, whole as f64, high as f64)
            }
            (Kind::Boolean, &Value::Boolean(on)) => (0.0, f64::from(on), 1.0),
            (Kind::Choice { labels }, Value::Choice(label)) => {
                let index = labels.iter().position(|known| known == label).unwrap_or(0);
                (0.0, index as f64, labels.len() as f64 - 1.0)
            }
            _ => return 0.5,
        };
        if high > low {
            ((at - low) / (high - low)).clamp(0.0, 1.0)
        } else {
            0.5
        }
    }

    pub(crate) fn refuse(&self, given: &str) -> Error {
        Error::Value {
            name: self.name.clone(),
            given: text::excerpt(given),
            allowed: self.kind.to_string(),
        }
    }

    /// What is wrong with the declaration, if anything.
    pub(crate) fn flaw(&self) -> Option<&'static str> {
        if !text::is_name(&self.name) {
            return Some("a name starts with a letter, and has only letters, digits, `_` and `-`");
        }
        if self.name.eq_ignore_ascii_case(crate::document::VERSION_KEY) {
            return Some("parameter files use that name themselves");
        }
        match &self.kind {
            Kind::Real { low, high } | Kind::LogReal { low, high } if !(high - low).is_finite() => {
                Some("its bounds must be finite")
            }
            Kind::Real { low, high } | Kind::LogReal { low, high } if low > high => {
                Some("its low bound is above its high bound")
            }
            Kind::Integer { low, high } if low > high => {
                Some("its low bound is above its high bound")
            }
            Kind::LogReal { low, .. } if *low <= 0.0 => {
                Some("a logarithmic scale needs bounds above 0")
            }
            Kind::Choice { labels } if !are_distinct(labels) => {
                Some("its labels must differ by more than case, with no spaces round them")
            }
            _ if !self.admits(&self.default) => Some("its default is outside its bounds"),
            _ => None,
        }
    }
}

fn are_distinct(labels: &[String]) -> bool {
    let mut seen = std::collections::BTreeSet::new();
    labels
        .iter()
        .all(|label| label.trim() == label && seen.insert(label.to_ascii_lowercase()))
}
