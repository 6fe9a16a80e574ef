//! The values that a scan gives one parameter.

use isnork_parameters::{Kind, Parameter, Space, Value};

/// A parameter, and the values that it takes in a scan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Axis {
    /// The parameter.
    pub parameter: Parameter,
    /// Its values, in the order of the results.
    pub values: Vec<Value>,
}

/// The fewest values on a range that has as many.
const FEWEST: usize = 6;

impl Axis {
    /// Every label, or at most `most` round numbers that rise evenly from bound to bound.
    pub fn spanning(parameter: &Parameter, most: usize) -> Self {
        Self {
            values: grid(&parameter.kind, most),
            parameter: parameter.clone(),
        }
    }

    /// Reads `NAME`, `NAME=A,B,C` or `NAME=LOW..HIGH`. A range gets at most `most` values.
    pub(super) fn parse(text: &str, space: &Space, most: usize) -> Result<Self, String> {
        let parameter = space.find(name_in(text)).map_err(|it| it.to_string())?;
        let parse = |given: &str| parameter.parse(given).map_err(|it| it.to_string());
        let values = match (text.split_once('='), &parameter.kind) {
            (None, kind) => grid(kind, most),
            (Some((_, range)), kind) if kind.bounds().is_some() && range.contains("..") => {
                // `1...5` could be 1 to .5 or 1. to 5.
                let is_plain = !range.contains("...") && !range.contains(',');
                let ends = range.split_once("..").filter(|_| is_plain);
                let (low, high) = ends.ok_or("a range has the form LOW..HIGH, such as 0.5..2")?;
                let narrowed = kind.between(&parse(low)?, &parse(high.trim_start_matches('='))?);
                grid(
                    &narrowed.ok_or("the range's low end is above its high end")?,
                    most,
                )
            }
            (Some((_, list)), _) => (list.trim().trim_end_matches(',').split(','))
                .map(parse)
                .collect::<Result<_, _>>()?,
        };
        if let Some(twin) = (1..values.len()).find(|&at| values[..at].contains(&values[at])) {
            return Err(format!("`{}` is listed twice", values[twin]));
        }
        let parameter = parameter.clone();
        Ok(Self { parameter, values })
    }
}

pub(super) fn name_in(text: &str) -> &str {
    text.split_once('=').map_or(text, |parts| parts.0).trim()
}

/// Every label, or numbers from bound to bound that are evenly spaced on the kind's scale.
fn grid(kind: &Kind, most: usize) -> Vec<Value> {
    let mut values: Vec<_> = match *kind {
        Kind::Real { low, high } => reals(low, high, most, |x| x, |x| x),
        Kind::LogReal { low, high } => reals(low, high, most, libm::log10, libm::exp10),
        Kind::LogInteger { low, high } if high - low >= most as i64 => {
            let reals = reals(low as f64, high as f64, most, libm::log10, libm::exp10);
            let wholes = reals
                .iter()
                .filter_map(Value::number)
                .map(|it| it.round() as i64);
            wholes
                .map(|it| Value::Integer(it.clamp(low, high)))
                .collect()
        }
        Kind::Integer { low, high } | Kind::LogInteger { low, high } => {
            let span = i128::from(high) - i128::from(low);
            let steps = match span < most as i128 {
                true => span.max(1),
                false => roundest_steps(span as f64, most) as i128,
            };
            let at = |step| i128::from(low) + (span * step + steps / 2) / steps;
            (0..=steps)
                .map(|step| Value::Integer(at(step) as i64))
                .collect()
        }
        Kind::Choice { ref labels } => labels.iter().cloned().map(Value::Choice).collect(),
        _ => [false, true].map(Value::Boolean).into(),
    };
    values.dedup();
    values
}

fn reals(
    low: f64,
    high: f64,
    most: usize,
    to_scale: fn(f64) -> f64,
    back: fn(f64) -> f64,
) -> Vec<Value> {
    let span = to_scale(high) - to_scale(low);
    let steps = roundest_steps(span, most);
    let step = span / steps as f64;
    let inner = (1..steps).map(|index| {
        let at = to_scale(low) + step * index as f64;
        let roundings = (0..17).map(|digits| rounded(back(at), digits));
        let mut shortest_first = [0.0].into_iter().chain(roundings);
        let near = shortest_first.find(|&x| (to_scale(x) - at).abs() <= step / 20.0);
        near.unwrap_or(back(at)).clamp(low, high)
    });
    [low]
        .into_iter()
        .chain(inner)
        .chain([high])
        .map(Value::Real)
        .collect()
}

/// The number of steps whose length has the fewest digits, and of those the most.
fn roundest_steps(span: f64, most: usize) -> usize {
    let digits = |steps: &usize| format!("{:e}", rounded(span / *steps as f64, 6)).find('e');
    let fewest = FEWEST.max(most / 2);
    (fewest - 1..most).rev().min_by_key(digits).unwrap_or(1)
}

/// With this many digits after the first.
fn rounded(x: f64, digits: usize) -> f64 {
    format!("{x:.digits$e}").parse().unwrap_or(x)
}

#[cfg(test)]
mod tests {
    use super::*;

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
        Ok(Vec::from_iter(axis.values.iter().map(Value::to_string)).join(" "))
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
