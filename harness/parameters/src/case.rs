//! Cases, which override parameter values in the scenarios that meet some conditions.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Features, Value};
use isnork_text as text;

/// The operator with which a [`Condition`] compares a feature with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    /// The feature is less than the number, written `<`.
    Less,
    /// The feature is less than or equal to the number, written `<=`.
    AtMost,
    /// The feature is greater than the number, written `>`.
    Greater,
    /// The feature is greater than or equal to the number, written `>=`.
    AtLeast,
    /// The feature equals the number, written `=`.
    Equal,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Equal => "=",
        })
    }
}

/// A comparison of one of a scenario's [`Features`] with a number. Its text form, for printing and
/// parsing, is like `r < 4.5`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Condition {
    /// The name of the feature to test. It may have letters, digits, `_` and `-`.
    pub feature: String,
    /// The operator, which has the feature on its left and the number on its right.
    pub comparison: Comparison,
    /// The number that the feature is compared with. It must be finite.
    pub number: f64,
}

impl Condition {
    /// Creates a condition from its three parts, in the order in which they are written.
    pub fn new(feature: impl Into<String>, comparison: Comparison, number: f64) -> Self {
        Self {
            feature: feature.into(),
            comparison,
            number,
        }
    }

    /// Returns whether a scenario with these features meets the condition. A scenario that lacks
    /// the feature does not meet it.
    pub fn holds(&self, features: &Features) -> bool {
        let passes = |value| match self.comparison {
            Comparison::Less => value < self.number,
            Comparison::AtMost => value <= self.number,
            Comparison::Greater => value > self.number,
            Comparison::AtLeast => value >= self.number,
            Comparison::Equal => value == self.number,
        };
        features.get(&self.feature).is_some_and(passes)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.feature, self.comparison, self.number)
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let is_sign = |c| "<>=≤≥".contains(c);
        let read = || {
            let (feature, rest) = given.split_at(given.find(is_sign)?);
            let (sign, number) = rest.split_at(rest.find(|c| !is_sign(c))?);
            let comparison = match sign {
                "<" => Comparison::Less,
                "<=" | "≤" => Comparison::AtMost,
                ">" => Comparison::Greater,
                ">=" | "≥" => Comparison::AtLeast,
                "=" | "==" => Comparison::Equal,
                _ => return None,
            };
            let (feature, number) = (feature.trim(), number.trim().trim_matches('\''));
            let (feature, number) = match (feature, &*number.to_lowercase()) {
                // Version 2 of the file format spells this one switch in words too.
                ("rules", "classic") => ("classic", 1.0),
                ("rules", "standard") => ("classic", 0.0),
                _ => {
                    let switch = text::parse_boolean(number).map(f64::from);
                    (feature, number.parse().ok().or(switch)?)
                }
            };
            (text::is_name(feature) && number.is_finite())
                .then(|| Self::new(feature, comparison, number))
        };
        read().ok_or_else(|| {
            Error::Syntax(format!(
                "cannot read the condition `{}`; compare a feature with a number by <, <=, >, >= \
                 or =, and join conditions with `and`",
                text::excerpt(given.trim())
            ))
        })
    }
}

/// Some parameter values, for the scenarios in which some conditions all hold.
///
/// A case is not validated until [`Values::with_case`](crate::Values::with_case) adds it to a set
/// of values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    conditions: Vec<Condition>,
    pub(crate) values: Vec<(String, Value)>,
    remark: Option<String>,
}

impl Case {
    /// Creates a case with these conditions and no values. Add values with [`Self::with_value`].
    pub fn new(conditions: impl IntoIterator<Item = Condition>) -> Self {
        Self {
            conditions: conditions.into_iter().collect(),
            values: Vec::new(),
            remark: None,
        }
    }

    /// Creates a case with no values from the text of its conditions, such as `moving_danger >= 0.4
    /// and r < 5`.
    pub fn parse(when: &str) -> Result<Self, Error> {
        let words: Vec<_> = when.split_whitespace().collect();
        let conditions = words.split(|word| word.eq_ignore_ascii_case("and") || *word == "&&");
        let conditions = conditions.map(|words| words.join(" ").parse());
        conditions.collect::<Result<Vec<_>, _>>().map(Self::new)
    }

    /// Sets the value that the parameter `name` has in this case, replacing any earlier value.
    #[must_use]
    pub fn with_value(mut self, name: impl Into<String>, value: Value) -> Self {
        let name = name.into();
        (self.values).retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(&name));
        self.values.push((name, value));
        self
    }

    /// Adds a one-line explanation, which a parameter file shows as a comment above the case.
    #[must_use]
    pub fn with_remark(mut self, remark: impl AsRef<str>) -> Self {
        let line = remark.as_ref().replace(char::is_control, " ");
        self.remark = Some(line.trim().to_owned()).filter(|line| !line.is_empty());
        self
    }

    /// Returns the conditions that a scenario must all meet for this case to apply.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// Returns the conditions as text, joined with `and`. [`Self::parse`] reads this form.
    pub fn when(&self) -> String {
        let conditions: Vec<_> = self.conditions.iter().map(Condition::to_string).collect();
        conditions.join(" and ")
    }

    /// Returns the name and the value of each parameter that this case sets.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.values.iter().map(|(name, value)| (&**name, value))
    }

    /// Returns the case's one-line explanation, if [`Self::with_remark`] gave it one.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// Returns whether a scenario with these features meets every condition of this case.
    pub fn holds(&self, features: &Features) -> bool {
        self.conditions.iter().all(|test| test.holds(features))
    }
}
