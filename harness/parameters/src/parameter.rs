use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Error;
use isnork_text as text;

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
    /// A positive whole number whose ratios matter.
    LogInteger { low: i64, high: i64 },
    /// True or false.
    Boolean,
    /// One of some labels, which have no order.
    Choice { labels: Vec<String> },
}

impl Kind {
    /// The bounds of a number.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        match *self {
            Self::Real { low, high } | Self::LogReal { low, high } => Some((low, high)),
            Self::Integer { low, high } | Self::LogInteger { low, high } => {
                Some((low as f64, high as f64))
            }
            Self::Boolean | Self::Choice { .. } => None,
        }
    }

    /// Whether it is a number whose ratios matter.
    pub fn is_logarithmic(&self) -> bool {
        matches!(self, Self::LogReal { .. } | Self::LogInteger { .. })
    }

    /// Whether it is a whole number.
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Integer { .. } | Self::LogInteger { .. })
    }

    /// The same kind of number between other bounds, unless they are upside down.
    pub fn between(&self, low: &Value, high: &Value) -> Option<Self> {
        match (self, low, high) {
            (_, &Value::Real(low), &Value::Real(high)) if low <= high => Some(match self {
                Self::LogReal { .. } => Self::LogReal { low, high },
                _ => Self::Real { low, high },
            }),
            (_, &Value::Integer(low), &Value::Integer(high)) if low <= high => Some(match self {
                Self::LogInteger { .. } => Self::LogInteger { low, high },
                _ => Self::Integer { low, high },
            }),
            _ => None,
        }
    }

    /// The middle of a number's own scale, `false`, or the first label.
    pub fn centre(&self) -> Value {
        match *self {
            Self::Real { low, high } => Value::Real(low.midpoint(high)),
            Self::LogReal { low, high } => {
                let short = format!("{:.5e}", low.sqrt() * high.sqrt())
                    .parse()
                    .unwrap_or(low);
                Value::Real(short.max(low).min(high))
            }
            Self::Integer { low, high } => Value::Integer(low.midpoint(high)),
            Self::LogInteger { low, high } => Value::Integer(
                ((low as f64 * high as f64).sqrt().round() as i64)
                    .max(low)
                    .min(high),
            ),
            Self::Boolean => Value::Boolean(false),
            Self::Choice { ref labels } => {
                Value::Choice(labels.first().cloned().unwrap_or_default())
            }
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Real { low, high } | Self::LogReal { low, high } => {
                format!("a number from {low} to {high}")
            }
            Self::Integer { low, high } | Self::LogInteger { low, high } => {
                format!("a whole number from {low} to {high}")
            }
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
    /// Of a [`Kind::Integer`] or [`Kind::LogInteger`].
    Integer(i64),
    /// Of a [`Kind::Real`] or [`Kind::LogReal`].
    Real(f64),
    /// Of a [`Kind::Boolean`].
    Boolean(bool),
    /// Of a [`Kind::Choice`].
    Choice(String),
}

impl Value {
    /// A number, real or whole.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Real(real) => Some(real),
            Self::Integer(whole) => Some(whole as f64),
            _ => None,
        }
    }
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
    /// Letters, digits, `_`, `-` and `.`.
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
    /// It counts only where each of these switches or choices has one of its listed values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub active_when: BTreeMap<String, Vec<Value>>,
    /// Where its default is written, if it stands for a constant in a program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// A constant in a program's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Such as `src/Diver.java:12`.
    pub place: String,
    /// What stands there, such as `SPEED = 0.5f`.
    pub text: String,
    /// The same, with `{}` for the value.
    pub form: String,
}

impl Parameter {
    /// A parameter of any kind.
    pub fn new(name: impl Into<String>, kind: Kind, default: Value) -> Self {
        Self {
            name: name.into(),
            kind,
            default,
            unit: String::new(),
            meaning: String::new(),
            is_minor: false,
            active_when: BTreeMap::new(),
            origin: None,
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

    /// A positive whole number, searched on a logarithmic scale.
    pub fn log_integer(name: impl Into<String>, bounds: RangeInclusive<i64>, default: i64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(
            name,
            Kind::LogInteger { low, high },
            Value::Integer(default),
        )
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

    /// Makes it count only where the switch or choice `parent` has one of these values.
    #[must_use]
    pub fn active_when(
        mut self,
        parent: &str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        // The space gives each the type of its parent.
        let values = values.into_iter().map(|it| Value::Choice(it.to_string()));
        self.active_when.insert(parent.to_owned(), values.collect());
        self
    }

    /// Whether `value` has the right type and lies within the bounds.
    pub fn admits(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (Kind::Real { low, high } | Kind::LogReal { low, high }, Value::Real(real)) => {
                (low..=high).contains(&real)
            }
            (
                Kind::Integer { low, high } | Kind::LogInteger { low, high },
                Value::Integer(whole),
            ) => (low..=high).contains(&whole),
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
            Kind::Integer { .. } | Kind::LogInteger { .. } => {
                text::parse_integer(given).map(Value::Integer)
            }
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
            (kind, value) if let Some(((low, high), at)) = kind.bounds().zip(value.number()) => {
                let scaled = |x| {
                    if kind.is_logarithmic() {
                        libm::log(x)
                    } else {
                        x
                    }
                };
                (scaled(low), scaled(at), scaled(high))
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
        if !text::is_name(&self.name.replace('.', "-")) || self.name.split('.').any(str::is_empty) {
            return Some(
                "a name starts with a letter, and has only letters, digits, `_`, `-` and single dots",
            );
        }
        if self
            .name
            .eq_ignore_ascii_case(isnork_text::document::VERSION_KEY)
        {
            return Some("parameter files use that name themselves");
        }
        match &self.kind {
            Kind::Real { low, high } | Kind::LogReal { low, high } if !(high - low).is_finite() => {
                Some("its bounds must be finite")
            }
            Kind::Real { low, high } | Kind::LogReal { low, high } if low > high => {
                Some("its low bound is above its high bound")
            }
            Kind::Integer { low, high } | Kind::LogInteger { low, high } if low > high => {
                Some("its low bound is above its high bound")
            }
            kind if kind.is_logarithmic() && kind.bounds().is_some_and(|it| it.0 <= 0.0) => {
                Some("a logarithmic scale needs bounds above 0")
            }
            Kind::Choice { labels } if !are_distinct(labels) => {
                Some("its labels must differ by more than case, with no spaces round them")
            }
            Kind::Choice { labels } if labels.is_empty() => Some("it has no `labels`"),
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
