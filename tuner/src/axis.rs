//! Maps the values of one parameter to a coordinate from 0 to 1, and back.
//!
//! A discrete parameter divides its axis into cells. Each integer, switch position or label has one
//! cell, and its coordinate is the middle of that cell.

use isnork_parameters::{Kind, Parameter, Value};

/// One end of a parameter's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    /// The lower end.
    Low,
    /// The upper end.
    High,
}

/// Real values are rounded to this many significant digits of their range, which keeps the result
/// files readable.
const DIGITS: i32 = 6;
/// A linear range gets a [mixed scale](Scale::Mixed) if its lower end is positive, and its width is
/// at least this many times that lower end.
const WIDE_RATIO: f64 = 1000.0;
/// The number of bisection steps that convert a coordinate back to a value on the half-linear,
/// half-logarithmic scale. They give about 12 digits.
const BISECTIONS: usize = 40;

/// How the values of a parameter are spread along its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scale {
    Linear,
    Logarithmic,
    /// The mean of the linear and the logarithmic coordinate. A very wide linear range may have its
    /// optimum at any order of magnitude, and a linear scale would hardly ever try the small
    /// values.
    Mixed,
}

/// The mapping between the values of one searched parameter and a coordinate from 0 to 1.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    /// The parameter, with the bounds of the search.
    pub parameter: Parameter,
    /// The width of the range in the parameter's own units. For a discrete parameter, it is the
    /// number of values.
    span: f64,
    /// The parameter's number at coordinate 0. A logarithmic or mixed scale measures other numbers
    /// by their ratio to this one.
    origin: f64,
    scale: Scale,
}

impl Axis {
    pub fn new(parameter: Parameter) -> Self {
        let (span, origin) = match parameter.kind {
            Kind::Integer { low, high } | Kind::LogInteger { low, high } => {
                // The first cell begins half a unit below the bound. A range that begins at 0 is
                // shifted up by 1, so that it has a logarithm.
                let origin = if low == 0 { 0.5 } else { low as f64 - 0.5 };
                (high.abs_diff(low) as f64 + 1.0, origin)
            }
            Kind::Real { low, high } | Kind::LogReal { low, high } => (high - low, low),
            Kind::Choice { ref labels } => (labels.len() as f64, 0.0),
            // A switch has two values.
            _ => (2.0, 0.0),
        };
        let scale = if parameter.kind.is_logarithmic() {
            Scale::Logarithmic
        } else if origin > 0.0 && span >= WIDE_RATIO * origin {
            Scale::Mixed
        } else {
            Scale::Linear
        };
        Self {
            parameter,
            span,
            origin,
            scale,
        }
    }

    /// Returns the number of values of a switch or a choice, or `None` if the parameter is a
    /// number.
    pub fn categories(&self) -> Option<usize> {
        match self.parameter.kind.bounds() {
            Some(_) => None,
            None => Some(self.span as usize),
        }
    }

    /// Returns the fraction of the axis that one value of a discrete parameter takes up on average,
    /// or 0 for a real parameter.
    pub fn cell_width(&self) -> f64 {
        match self.parameter.kind {
            Kind::Real { .. } | Kind::LogReal { .. } => 0.0,
            _ => 1.0 / self.span,
        }
    }

    /// Returns the coordinate of `value`. A value outside the bounds gets a coordinate below 0 or
    /// above 1.
    pub fn place(&self, value: &Value) -> f64 {
        let offset = match (&self.parameter.kind, value) {
            (Kind::Integer { low, .. } | Kind::LogInteger { low, .. }, Value::Integer(whole)) => {
                (i128::from(*whole) - i128::from(*low)) as f64 + 0.5
            }
            (Kind::Real { low, .. } | Kind::LogReal { low, .. }, Value::Real(real)) => real - low,
            (Kind::Choice { labels }, Value::Choice(chosen)) => {
                let index = labels.iter().position(|label| label == chosen);
                index.unwrap_or(labels.len()) as f64 + 0.5
            }
            (_, Value::Boolean(true)) => 1.5,
            _ => 0.5,
        };
        self.place_of_offset(offset)
    }

    /// Returns the value at the coordinate `place`. A coordinate outside the axis gives the nearer
    /// bound, and NaN gives the middle of the axis.
    pub fn value(&self, place: f64) -> Value {
        let place = if place.is_nan() {
            0.5
        } else {
            place.clamp(0.0, 1.0)
        };
        let offset = self.offset_of_place(place);

        match self.parameter.kind {
            Kind::Real { low, .. } | Kind::LogReal { low, .. } if place == 0.0 => Value::Real(low),
            Kind::Real { high, .. } | Kind::LogReal { high, .. } if place == 1.0 => {
                Value::Real(high)
            }
            Kind::Real { low, high } | Kind::LogReal { low, high } => {
                let real = low + offset;
                // Where small values are spread out, they need more decimal places than large ones.
                let magnitude = match self.scale {
                    Scale::Linear => self.span,
                    Scale::Logarithmic | Scale::Mixed => self.span.min(real),
                };
                Value::Real(round(real, magnitude).clamp(low, high))
            }
            Kind::Integer { low, high } | Kind::LogInteger { low, high } => {
                Value::Integer(low.saturating_add_unsigned(offset as u64).min(high))
            }
            Kind::Choice { ref labels } => {
                let index = (offset as usize).min(labels.len() - 1);
                Value::Choice(labels[index].clone())
            }
            _ => Value::Boolean(place >= 0.5),
        }
    }

    /// Converts an offset from the beginning of the range, in the parameter's units, to a
    /// coordinate.
    fn place_of_offset(&self, offset: f64) -> f64 {
        let log_weight = match self.scale {
            Scale::Linear => return offset / self.span,
            Scale::Mixed => 0.5,
            Scale::Logarithmic => 1.0,
        };
        let log_place = self.log_ratio(offset) / self.log_ratio(self.span);
        log_weight * log_place + (1.0 - log_weight) * offset / self.span
    }

    /// Returns the logarithm of `(origin + offset) / origin`, where `origin` is the parameter's
    /// number at coordinate 0.
    fn log_ratio(&self, offset: f64) -> f64 {
        libm::log((self.origin + offset).max(f64::MIN_POSITIVE)) - libm::log(self.origin)
    }

    /// Converts a coordinate to an offset. This is the inverse of [`Self::place_of_offset`].
    fn offset_of_place(&self, place: f64) -> f64 {
        let log_offset = |place: f64| {
            libm::exp(libm::log(self.origin) + place * self.log_ratio(self.span)) - self.origin
        };
        match self.scale {
            Scale::Linear => place * self.span,
            Scale::Logarithmic => log_offset(place),
            Scale::Mixed => {
                // The mixed scale has no simple inverse, so the offset is found by bisection. That
                // is done on the logarithmic scale, where small offsets are as precise as large
                // ones.
                let (mut low, mut high) = (0.0_f64, 1.0_f64);
                for _ in 0..BISECTIONS {
                    let middle = low.midpoint(high);
                    if self.place_of_offset(log_offset(middle)) < place {
                        low = middle;
                    } else {
                        high = middle;
                    }
                }
                log_offset(high)
            }
        }
    }

    /// Returns rounded versions of `value` that lie within the bounds, with the roundest first. The
    /// list ends with `value` itself. A value that is not a number, or is a bound, is not rounded.
    pub fn rounder(&self, value: &Value) -> Vec<Value> {
        let mut values = Vec::new();
        if let Some(number) = value.number()
            && ![0.0, 1.0].contains(&self.parameter.position(value))
        {
            let magnitude = match self.scale {
                Scale::Linear => self.span,
                Scale::Logarithmic | Scale::Mixed => self.span.min(3.0 * number),
            };
            for rounded in roundings(number, magnitude) {
                let rounded = if self.parameter.kind.is_whole() {
                    Value::Integer(rounded as i64)
                } else {
                    Value::Real(rounded)
                };
                if self.parameter.admits(&rounded) {
                    values.push(rounded);
                }
            }
        }
        values.push(value.clone());
        values
    }

    /// Returns at most `most` round values that rise from the lower bound to the upper one. For a
    /// choice, returns all of its labels.
    pub fn grid(&self, most: usize) -> Vec<Value> {
        isnork_tournament::scan::Axis::spanning(&self.parameter, most).values
    }
}

/// Returns six roundings of `real`, each with one more decimal place than the one before. The first
/// is to a step of about a tenth of `scale`, and the last to about a millionth.
pub(crate) fn roundings(real: f64, scale: f64) -> impl Iterator<Item = f64> {
    // The limit keeps the powers of ten well within the range of `f64`.
    let fewest_places = -libm::floor(libm::log10(scale / 3.0)).clamp(-290.0, 290.0) as i32;
    (fewest_places..fewest_places + 6).map(move |places| {
        let digits = (real * libm::exp10(places.into())).round();
        // Parsing text gives the `f64` that prints as this short decimal, which scaling by an
        // inexact power of ten might miss. Adding 0 turns -0 into 0.
        match format!("{digits}e{}", -places).parse::<f64>() {
            Ok(rounded) => rounded + 0.0,
            Err(_) => real,
        }
    })
}

/// Rounds `real` to as many decimal places as would give `magnitude` [`DIGITS`] significant digits.
/// If `magnitude` is very large or very small, returns `real` unchanged.
fn round(real: f64, magnitude: f64) -> f64 {
    // An `f64` holds powers of ten exactly only up to this one, and only dividing by an exact power
    // gives a short decimal.
    const EXACT_PLACES: i32 = 22;

    let places = DIGITS - 1 - libm::floor(libm::log10(magnitude)).max(-1e3) as i32;
    if !(0..=EXACT_PLACES).contains(&places) {
        return real;
    }
    let mut power = 1.0;
    for _ in 0..places {
        power *= 10.0;
    }
    // Adding 0 turns -0 into 0.
    (real * power).round() / power + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_has_a_place_that_leads_back_to_it() {
        for (parameter, texts) in [
            (Parameter::integer("a", -3..=3, 0), "-3 0 3"),
            (
                Parameter::integer("a", 0..=100_000, 0),
                "0 1 30 99999 100000",
            ),
            (Parameter::log_integer("a", 1..=1000, 1), "1 2 999 1000"),
            (
                Parameter::real("a", 1e-6..=10.0, 1.0),
                "0.000001 0.00025 7.5 10",
            ),
            (Parameter::log_real("a", 0.1..=100.0, 1.0), "0.1 3 100"),
            (Parameter::choice("a", &["x", "y", "z"], "x"), "x y z"),
            (Parameter::boolean("a", true), "false true"),
        ] {
            let axis = Axis::new(parameter);
            for text in texts.split(' ') {
                let value = axis.parameter.parse(text).unwrap();
                assert_eq!(axis.value(axis.place(&value)), value);
            }
        }
    }
}
