//! The declaration of one parameter, and the values that it can take.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Error;
use isnork_text as text;

/// The type of a parameter, with the values that it may take. Both bounds are inclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`low` and `high` explain themselves")]
pub enum Kind {
    /// A real number on a linear scale, where 1 to 2 is as large a step as 10 to 11.
    Real { low: f64, high: f64 },
    /// A positive real number on a logarithmic scale, where 1 to 2 is as large a step as 10 to 20.
    LogReal { low: f64, high: f64 },
    /// An integer on a linear scale.
    Integer { low: i64, high: i64 },
    /// A positive integer on a logarithmic scale.
    LogInteger { low: i64, high: i64 },
    /// A boolean, which is true or false. Messages call it a switch.
    Boolean,
    /// One label from a fixed list. The order of the labels has no meaning.
    Choice { labels: Vec<String> },
}

impl Kind {
    /// Returns the low and the high bound of a numeric parameter, or `None` for a boolean or a
    /// choice.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        match *self {
            Self::Real { low, high } | Self::LogReal { low, high } => Some((low, high)),
            Self::Integer { low, high } | Self::LogInteger { low, high } => {
                Some((low as f64, high as f64))
            }
            Self::Boolean | Self::Choice { .. } => None,
        }
    }

    /// Returns whether the parameter is a number on a logarithmic scale.
    pub fn is_logarithmic(&self) -> bool {
        matches!(self, Self::LogReal { .. } | Self::LogInteger { .. })
    }

    /// Returns whether the parameter is an integer, on either scale.
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Integer { .. } | Self::LogInteger { .. })
    }

    /// Returns a numeric kind with the same scale as this kind, and with new bounds.
    ///
    /// Returns `None` if `low` is above `high`, or unless the bounds are both real or both
    /// integers.
    pub fn between(&self, low: &Value, high: &Value) -> Option<Self> {
        let is_logarithmic_real = matches!(self, Self::LogReal { .. });
        let is_logarithmic_integer = matches!(self, Self::LogInteger { .. });
        match (low, high) {
            (&Value::Real(low), &Value::Real(high)) if low <= high => {
                if is_logarithmic_real {
                    Some(Self::LogReal { low, high })
                } else {
                    Some(Self::Real { low, high })
                }
            }
            (&Value::Integer(low), &Value::Integer(high)) if low <= high => {
                if is_logarithmic_integer {
                    Some(Self::LogInteger { low, high })
                } else {
                    Some(Self::Integer { low, high })
                }
            }
            _ => None,
        }
    }

    /// Returns a neutral value, for a parameter that declares no default.
    ///
    /// For a number, the value is the midpoint of the bounds, or their geometric mean on a
    /// logarithmic scale. For a boolean it is `false`, and for a choice it is the first label.
    pub fn centre(&self) -> Value {
        match *self {
            Self::Real { low, high } => Value::Real(low.midpoint(high)),
            Self::LogReal { low, high } => {
                let geometric_mean = low.sqrt() * high.sqrt();
                // Six significant digits make the value short enough to read in a file.
                let rounded = format!("{geometric_mean:.5e}").parse().unwrap_or(low);
                // `clamp` would panic on reversed bounds, which have not been checked yet.
                Value::Real(rounded.max(low).min(high))
            }
            Self::Integer { low, high } => Value::Integer(low.midpoint(high)),
            Self::LogInteger { low, high } => {
                let geometric_mean = (low as f64 * high as f64).sqrt();
                let rounded = geometric_mean.round() as i64;
                Value::Integer(rounded.max(low).min(high))
            }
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
    /// The value of a [`Kind::Integer`] or [`Kind::LogInteger`] parameter.
    Integer(i64),
    /// The value of a [`Kind::Real`] or [`Kind::LogReal`] parameter.
    Real(f64),
    /// The value of a [`Kind::Boolean`] parameter.
    Boolean(bool),
    /// The chosen label of a [`Kind::Choice`] parameter.
    Choice(String),
}

impl Value {
    /// Returns a real or an integer value as an `f64`, or `None` for a boolean or a choice.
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

/// The declaration of one parameter: its name, type, bounds, default and documentation.
///
/// A declaration is not validated until it is passed to [`Space::new`](crate::Space::new).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// The parameter's name. It may have letters, digits, `_`, `-` and `.`.
    pub name: String,
    /// The parameter's type, with its bounds or its labels.
    #[serde(flatten)]
    pub kind: Kind,
    /// The value that the parameter has unless the user sets another.
    pub default: Value,
    /// The unit of the value, such as `cells`. It may be empty.
    pub unit: String,
    /// A sentence that tells the user what the parameter does. It may be empty.
    pub meaning: String,
    /// Whether the parameter matters so little that the tuner searches it only when the user asks
    /// for it by name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_minor: bool,
    /// The conditions under which the parameter has an effect. Each key names a boolean or choice
    /// parameter, which must have one of the listed values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub active_when: BTreeMap<String, Vec<Value>>,
    /// Where the default is written, if the parameter stands for a constant in a program's source
    /// code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// The location and text of a constant in a program's source code. Reports use it to tell the user
/// which line to edit in order to adopt a tuned value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The file and the line of the constant, such as `src/Diver.java:12`.
    pub place: String,
    /// The source text that sets the constant, such as `SPEED = 0.5f`.
    pub text: String,
    /// A template for the edited source text, with `{}` in place of the value, such as `SPEED =
    /// {}f`.
    pub form: String,
}

impl Parameter {
    /// Declares a parameter of any kind. Constructors such as [`Self::real`] are shorter when the
    /// kind is known.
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

    /// Declares a real parameter, which the tuner searches on a linear scale.
    pub fn real(name: impl Into<String>, bounds: RangeInclusive<f64>, default: f64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(name, Kind::Real { low, high }, Value::Real(default))
    }

    /// Declares a positive real parameter, which the tuner searches on a logarithmic scale.
    pub fn log_real(name: impl Into<String>, bounds: RangeInclusive<f64>, default: f64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(name, Kind::LogReal { low, high }, Value::Real(default))
    }

    /// Declares an integer parameter, which the tuner searches on a linear scale.
    pub fn integer(name: impl Into<String>, bounds: RangeInclusive<i64>, default: i64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(name, Kind::Integer { low, high }, Value::Integer(default))
    }

    /// Declares a positive integer parameter, which the tuner searches on a logarithmic scale.
    pub fn log_integer(name: impl Into<String>, bounds: RangeInclusive<i64>, default: i64) -> Self {
        let (low, high) = bounds.into_inner();
        Self::new(
            name,
            Kind::LogInteger { low, high },
            Value::Integer(default),
        )
    }

    /// Declares a parameter that is true or false.
    pub fn boolean(name: impl Into<String>, default: bool) -> Self {
        Self::new(name, Kind::Boolean, Value::Boolean(default))
    }

    /// Declares a parameter whose value is one of `labels`. The order of the labels has no meaning.
    pub fn choice(name: impl Into<String>, labels: &[&str], default: &str) -> Self {
        let labels = labels.iter().map(|&label| label.to_owned()).collect();
        Self::new(
            name,
            Kind::Choice { labels },
            Value::Choice(default.to_owned()),
        )
    }

    /// Sets the unit that is shown beside the parameter's value, such as `cells`.
    #[must_use]
    pub fn unit(mut self, unit: impl Into<String>) -> Self {
        self.unit = unit.into();
        self
    }

    /// Sets the sentence that tells the user what the parameter does.
    #[must_use]
    pub fn meaning(mut self, meaning: impl Into<String>) -> Self {
        self.meaning = meaning.into();
        self
    }

    /// Marks the parameter as making little difference. The tuner then searches it only when the
    /// user asks for it by name.
    #[must_use]
    pub fn minor(mut self) -> Self {
        self.is_minor = true;
        self
    }

    /// Declares that this parameter has an effect only when the boolean or choice parameter
    /// `parent` has one of `values`.
    #[must_use]
    pub fn active_when(
        mut self,
        parent: &str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        // The parent's type is not known yet, so the values are kept as text. `Space::new` converts
        // them.
        let values = values
            .into_iter()
            .map(|value| Value::Choice(value.to_string()));
        self.active_when.insert(parent.to_owned(), values.collect());
        self
    }

    /// Returns whether `value` has this parameter's type, and is within its bounds or among its
    /// labels.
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

    /// Parses a value for this parameter from text such as `2.5` or `yes`. A value that the
    /// parameter does not [admit](Self::admits) is an error.
    pub fn parse(&self, given: &str) -> Result<Value, Error> {
        let given = given.trim();
        let value = match &self.kind {
            Kind::Real { .. } | Kind::LogReal { .. } => given.parse().ok().map(Value::Real),
            Kind::Integer { .. } | Kind::LogInteger { .. } => {
                text::parse_integer(given).map(Value::Integer)
            }
            Kind::Boolean => text::parse_boolean(given).map(Value::Boolean),
            Kind::Choice { labels } => labels
                .iter()
                .find(|label| label.eq_ignore_ascii_case(given))
                .map(|label| Value::Choice(label.clone())),
        };
        value
            .filter(|value| self.admits(value))
            .ok_or_else(|| self.refuse(given))
    }

    /// Returns where `value` lies on the parameter's scale, from 0 at the low bound to 1 at the
    /// high bound.
    ///
    /// The labels of a choice are spaced evenly in their declared order. The result is 0.5 if the
    /// parameter can take only one value, or if `value` has the wrong type.
    pub fn position(&self, value: &Value) -> f64 {
        if let (Some((low, high)), Some(number)) = (self.kind.bounds(), value.number()) {
            return if self.kind.is_logarithmic() {
                fraction_between(libm::log(low), libm::log(high), libm::log(number))
            } else {
                fraction_between(low, high, number)
            };
        }

        match (&self.kind, value) {
            (Kind::Boolean, &Value::Boolean(is_true)) => f64::from(is_true),
            (Kind::Choice { labels }, Value::Choice(label)) => {
                let index = labels.iter().position(|known| known == label).unwrap_or(0);
                fraction_between(0.0, labels.len() as f64 - 1.0, index as f64)
            }
            _ => 0.5,
        }
    }

    /// Returns an error which says that `given` is not a valid value for this parameter.
    pub(crate) fn refuse(&self, given: &str) -> Error {
        Error::Value {
            name: self.name.clone(),
            given: text::excerpt(given),
            allowed: self.kind.to_string(),
        }
    }

    /// Checks this declaration by itself, apart from other parameters. The error is a message for
    /// the user.
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let has_valid_characters = text::is_name(&self.name.replace('.', "-"));
        let has_stray_dot = self.name.split('.').any(str::is_empty);
        if !has_valid_characters || has_stray_dot {
            return Err(
                "a name starts with a letter, and has only letters, digits, `_`, `-` and single dots",
            );
        }
        if self.name.eq_ignore_ascii_case(text::document::VERSION_KEY) {
            return Err("parameter files use that name themselves");
        }

        let reaches_zero = self.kind.bounds().is_some_and(|(low, _)| low <= 0.0);
        match &self.kind {
            Kind::Real { low, high } | Kind::LogReal { low, high } if !(high - low).is_finite() => {
                Err("its bounds must be finite")
            }
            Kind::Real { low, high } | Kind::LogReal { low, high } if low > high => {
                Err("its low bound is above its high bound")
            }
            Kind::Integer { low, high } | Kind::LogInteger { low, high } if low > high => {
                Err("its low bound is above its high bound")
            }
            Kind::LogReal { .. } | Kind::LogInteger { .. } if reaches_zero => {
                Err("a logarithmic scale needs bounds above 0")
            }
            Kind::Choice { labels } if !are_unambiguous(labels) => {
                Err("its labels must differ by more than case, with no spaces round them")
            }
            Kind::Choice { labels } if labels.is_empty() => Err("it has no `labels`"),
            _ if !self.admits(&self.default) => Err("its default is outside its bounds"),
            _ => Ok(()),
        }
    }
}

/// Returns how far `number` lies from `low` towards `high`, clamped to the range from 0 to 1.
/// Returns 0.5 if the interval has no width.
fn fraction_between(low: f64, high: f64, number: f64) -> f64 {
    if high > low {
        ((number - low) / (high - low)).clamp(0.0, 1.0)
    } else {
        0.5
    }
}

/// Returns whether [`Parameter::parse`], which trims spaces and ignores letter case, can select
/// each of these labels.
fn are_unambiguous(labels: &[String]) -> bool {
    let mut seen = BTreeSet::new();
    labels
        .iter()
        .all(|label| label.trim() == label && seen.insert(label.to_ascii_lowercase()))
}
