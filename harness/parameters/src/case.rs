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
        let Some(value) = features.get(&self.feature) else {
            return false;
        };
        match self.comparison {
            Comparison::Less => value < self.number,
            Comparison::AtMost => value <= self.number,
            Comparison::Greater => value > self.number,
            Comparison::AtLeast => value >= self.number,
            Comparison::Equal => value == self.number,
        }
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
        parse_condition(given).ok_or_else(|| {
            Error::Syntax(format!(
                "cannot read the condition `{}`; compare a feature with a number by <, <=, >, >= \
                 or =, and join conditions with `and`",
                text::excerpt(given.trim())
            ))
        })
    }
}

/// Parses a condition such as `r < 4.5`, or returns `None` if the text has another form.
fn parse_condition(given: &str) -> Option<Condition> {
    let is_operator = |c| "<>=≤≥".contains(c);
    let (left, rest) = given.split_at(given.find(is_operator)?);
    let (operator, right) = rest.split_at(rest.find(|c| !is_operator(c))?);

    let comparison = match operator {
        "<" => Comparison::Less,
        "<=" | "≤" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" | "≥" => Comparison::AtLeast,
        "=" | "==" => Comparison::Equal,
        _ => return None,
    };

    let right = right.trim().trim_matches('\'');
    let (feature, number) = match (left.trim(), right.to_lowercase().as_str()) {
        // The file format lets `rules = classic` stand for `classic = 1`, and `rules = standard`
        // for `classic = 0`.
        ("rules", "classic") => ("classic", 1.0),
        ("rules", "standard") => ("classic", 0.0),
        (feature, _) => (feature, parse_number(right)?),
    };

    if !text::is_name(feature) || !number.is_finite() {
        return None;
    }
    Some(Condition::new(feature, comparison, number))
}

/// Parses the number in a condition. A boolean such as `yes` or `no` counts as 1 or 0.
fn parse_number(given: &str) -> Option<f64> {
    match given.parse() {
        Ok(number) => Some(number),
        Err(_) => text::parse_boolean(given).map(f64::from),
    }
}

/// Parameter values that override the base values in the scenarios that meet all of the case's
/// conditions.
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
        let conditions: Vec<Condition> = words
            .split(|word| word.eq_ignore_ascii_case("and") || *word == "&&")
            .map(|condition| condition.join(" ").parse())
            .collect::<Result<_, _>>()?;
        Ok(Self::new(conditions))
    }

    /// Sets the value that the parameter `name` has in this case, replacing any earlier value.
    #[must_use]
    pub fn with_value(mut self, name: impl Into<String>, value: Value) -> Self {
        let name = name.into();
        self.values
            .retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(&name));
        self.values.push((name, value));
        self
    }

    /// Adds a one-line explanation, which a parameter file shows as a comment above the case.
    #[must_use]
    pub fn with_remark(mut self, remark: impl AsRef<str>) -> Self {
        let line = remark.as_ref().replace(char::is_control, " ");
        self.remark = match line.trim() {
            "" => None,
            line => Some(line.to_owned()),
        };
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
        self.values
            .iter()
            .map(|(name, value)| (name.as_str(), value))
    }

    /// Returns the case's one-line explanation, if [`Self::with_remark`] gave it one.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// Returns whether a scenario with these features meets every condition of this case.
    pub fn holds(&self, features: &Features) -> bool {
        self.conditions
            .iter()
            .all(|condition| condition.holds(features))
    }
}
