//! Chooses the values that a scan gives to one parameter.

use isnork_parameters::{Kind, Parameter, Space, Value};

/// The least number of values that a scan tries in a parameter's range, unless the range does not
/// contain that many.
const FEWEST_VALUES: usize = 6;
/// The number of significant digits that is enough to write any `f64` exactly.
const F64_DIGITS: usize = 17;

/// A parameter, and the values that it takes in a scan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Axis {
    /// The parameter that is varied.
    pub parameter: Parameter,
    /// The parameter's values, in the order in which the results list them.
    pub values: Vec<Value>,
}

impl Axis {
    /// Returns an axis that covers the parameter's whole range.
    ///
    /// A numeric parameter gets at most `most` round numbers, evenly spaced from its lower bound to
    /// its upper bound. A choice gets all its labels, and a switch gets both its values.
    pub fn spanning(parameter: &Parameter, most: usize) -> Self {
        Self {
            values: grid(&parameter.kind, most),
            parameter: parameter.clone(),
        }
    }

    /// Parses `NAME`, `NAME=A,B,C` or `NAME=LOW..HIGH`. A range gets at most `most` values.
    pub(super) fn parse(text: &str, space: &Space, most: usize) -> Result<Self, String> {
        let parameter = space
            .find(parameter_name(text))
            .map_err(|error| error.to_string())?;
        let Some((_, given)) = text.split_once('=') else {
            return Self::without_duplicates(parameter, grid(&parameter.kind, most));
        };

        // The label of a choice may contain `..`, so only a number can have a range.
        let is_numeric = parameter.kind.bounds().is_some();
        let values = if is_numeric && given.contains("..") {
            grid(&parse_range(parameter, given)?, most)
        } else {
            parse_list(parameter, given)?
        };
        Self::without_duplicates(parameter, values)
    }

    /// Returns an axis with these values, or an error that names the first repeated value.
    fn without_duplicates(parameter: &Parameter, values: Vec<Value>) -> Result<Self, String> {
        for (index, value) in values.iter().enumerate() {
            if values[..index].contains(value) {
                return Err(format!("`{value}` is listed twice"));
            }
        }
        Ok(Self {
            parameter: parameter.clone(),
            values,
        })
    }
}

/// Returns the `NAME` in a text such as `NAME`, `NAME=A,B,C` or `NAME=LOW..HIGH`.
pub(super) fn parameter_name(text: &str) -> &str {
    text.split_once('=').map_or(text, |(name, _)| name).trim()
}

/// Parses `LOW..HIGH` or `LOW..=HIGH`, and returns the parameter's kind narrowed to that range.
fn parse_range(parameter: &Parameter, range: &str) -> Result<Kind, String> {
    // `1...5` could mean 1 to .5, or 1. to 5.
    let is_ambiguous = range.contains("...") || range.contains(',');
    let (low, high) = match range.split_once("..") {
        Some(ends) if !is_ambiguous => ends,
        _ => return Err("a range has the form LOW..HIGH, such as 0.5..2".to_owned()),
    };
    let low = parse_value(parameter, low)?;
    let high = parse_value(parameter, high.trim_start_matches('='))?;
    let narrowed = parameter.kind.between(&low, &high);
    narrowed.ok_or_else(|| "the range's low end is above its high end".to_owned())
}

/// Parses `A,B,C`, which may end with a comma.
fn parse_list(parameter: &Parameter, list: &str) -> Result<Vec<Value>, String> {
    list.trim()
        .trim_end_matches(',')
        .split(',')
        .map(|text| parse_value(parameter, text))
        .collect()
}

fn parse_value(parameter: &Parameter, text: &str) -> Result<Value, String> {
    parameter.parse(text).map_err(|error| error.to_string())
}

/// Returns the values that cover a kind of parameter, as [`Axis::spanning`] describes.
fn grid(kind: &Kind, most: usize) -> Vec<Value> {
    let reals = |low, high, scale| {
        let numbers = spaced_reals(low, high, most, scale);
        numbers.into_iter().map(Value::Real).collect()
    };
    let mut values: Vec<Value> = match *kind {
        Kind::Real { low, high } => reals(low, high, Scale::Linear),
        Kind::LogReal { low, high } => reals(low, high, Scale::Logarithmic),
        // A logarithmic range of few integers gets every integer, like a linear range.
        Kind::LogInteger { low, high } if high - low >= most as i64 => {
            spaced_reals(low as f64, high as f64, most, Scale::Logarithmic)
                .into_iter()
                .map(|number| Value::Integer((number.round() as i64).clamp(low, high)))
                .collect()
        }
        Kind::Integer { low, high } | Kind::LogInteger { low, high } => {
            spaced_integers(low, high, most)
        }
        Kind::Choice { ref labels } => labels.iter().cloned().map(Value::Choice).collect(),
        _ => vec![Value::Boolean(false), Value::Boolean(true)],
    };
    // Rounding may have made neighbouring values equal.
    values.dedup();
    values
}

/// The scale on which the values of a range are evenly spaced.
#[derive(Clone, Copy)]
enum Scale {
    Linear,
    Logarithmic,
}

impl Scale {
    /// Returns the position of a number on this scale.
    fn position_of(self, number: f64) -> f64 {
        match self {
            Self::Linear => number,
            Self::Logarithmic => libm::log10(number),
        }
    }

    /// Returns the number at a position on this scale.
    fn number_at(self, position: f64) -> f64 {
        match self {
            Self::Linear => position,
            Self::Logarithmic => libm::exp10(position),
        }
    }
}

/// Returns at most `most` evenly spaced integers from `low` to `high`, including both ends.
fn spaced_integers(low: i64, high: i64, most: usize) -> Vec<Value> {
    // The span of two `i64` values may not fit in an `i64`.
    let span = i128::from(high) - i128::from(low);
    let steps = if span < most as i128 {
        span.max(1)
    } else {
        roundest_step_count(span as f64, most) as i128
    };
    (0..=steps)
        .map(|step| {
            // Adding half of the divisor rounds to the nearest integer.
            let offset = (span * step + steps / 2) / steps;
            Value::Integer((i128::from(low) + offset) as i64)
        })
        .collect()
}

/// Returns `low`, `high` and round numbers between them that are about evenly spaced on the scale.
/// There are at most `most` numbers in all.
fn spaced_reals(low: f64, high: f64, most: usize, scale: Scale) -> Vec<f64> {
    let span = scale.position_of(high) - scale.position_of(low);
    let steps = roundest_step_count(span, most);
    let step = span / steps as f64;
    // A value may move by a twentieth of a step to become rounder.
    let tolerance = step / 20.0;

    let mut numbers = vec![low];
    for index in 1..steps {
        let position = scale.position_of(low) + step * index as f64;
        numbers.push(roundest_near(position, tolerance, scale).clamp(low, high));
    }
    numbers.push(high);
    numbers
}

/// Returns the number with the fewest significant digits that lies within `tolerance` of a position
/// on the scale. Zero counts as the roundest number of all.
fn roundest_near(position: f64, tolerance: f64, scale: Scale) -> f64 {
    let exact = scale.number_at(position);
    let roundings = (1..=F64_DIGITS).map(|digits| round_to_digits(exact, digits));
    std::iter::once(0.0)
        .chain(roundings)
        .find(|&number| (scale.position_of(number) - position).abs() <= tolerance)
        .unwrap_or(exact)
}

/// Returns the number of steps into which `span` is divided, for at most `most` values.
///
/// It chooses the count whose step has the fewest significant digits, and the largest count if
/// several are equally round.
fn roundest_step_count(span: f64, most: usize) -> usize {
    let mantissa_length = |steps: usize| {
        // Rounding to 7 digits hides floating-point error, so that 0.6 / 6 counts as 0.1.
        let step = round_to_digits(span / steps as f64, 7);
        format!("{step:e}").find('e')
    };
    // A range has one step fewer than it has values.
    let fewest_steps = FEWEST_VALUES.max(most / 2) - 1;
    (fewest_steps..most)
        .rev()
        .min_by_key(|&steps| mantissa_length(steps))
        .unwrap_or(1)
}

/// Rounds a number to this many significant digits, which must be at least 1.
fn round_to_digits(number: f64, digits: usize) -> f64 {
    let decimals = digits - 1;
    format!("{number:.decimals$e}").parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Parses an axis of at most 9 values, and returns the values with spaces between them.
    fn values(text: &str) -> Result<String, String> {
        let space = Space::new([
            Parameter::real("radius", -9.0..=2000.0, 2.0),
            Parameter::log_real("caution", 0.1..=100.0, 4.0),
            Parameter::integer("margin", 0..=120, 20),
            Parameter::integer("any", i64::MIN..=i64::MAX, 0),
            Parameter::log_integer("size", 1..=1000, 9),
            Parameter::boolean("talk", true),
            Parameter::choice("code", &["a..b", "words"], "words"),
        ]);
        let axis = Axis::parse(text, &space.unwrap(), 9)?;
        let values: Vec<String> = axis.values.iter().map(Value::to_string).collect();
        Ok(values.join(" "))
    }

    #[test]
    fn each_kind_gets_round_values_from_end_to_end() {
        for (text, expected) in [
            ("radius=1.5..5", "1.5 2 2.5 3 3.5 4 4.5 5"),
            ("radius=-0.3..0.3", "-0.3 -0.2 -0.1 0 0.1 0.2 0.3"),
            ("radius=1000..1001", "1000 1000.2 1000.4 1000.6 1000.8 1001"),
            ("radius=2..2", "2"),
            ("caution", "0.1 0.3 1 3 10 30 100"),
            ("margin", "0 20 40 60 80 100 120"),
            ("margin=3..=6", "3 4 5 6"),
            ("margin=4..4", "4"),
            (" Margin = 30, 5,", "30 5"),
            ("size", "1 3 10 30 100 300 1000"),
            ("talk", "false true"),
            ("code", "a..b words"),
            ("code=a..b", "a..b"),
        ] {
            assert_eq!(values(text).as_deref(), Ok(expected));
        }
        assert!(values("any").unwrap().ends_with(&i64::MAX.to_string()));
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("margn", "did you mean `margin`"),
            ("margin=", "a whole number from 0 to 120"),
            ("margin=0..500", "cannot be `500`"),
            ("margin=9..3", "low end is above"),
            ("radius=1...5", "LOW..HIGH"),
            ("radius=1,2,1.0", "`1` is listed twice"),
            ("talk=0..1", "true or false"),
        ] {
            let error = values(text).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
