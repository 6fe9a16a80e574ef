//! One parameter as a coordinate from 0 to 1. Each whole number, switch position or label has a
//! cell of its own on it.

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

/// Reals are rounded to this many digits of their range, which keeps files readable.
const DIGITS: i32 = 6;
/// A linear range that spans this ratio may have its optimum at any order of magnitude, so half of
/// its axis is logarithmic.
const WIDE: f64 = 1000.0;

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    /// The parameter, with the bounds of the search.
    pub parameter: Parameter,
    /// The distance between its bounds, with half a cell beyond each for whole numbers.
    span: f64,
    /// How far the axis starts from the zero of its logarithm.
    origin: f64,
    /// The weight of the logarithmic scale: 0, a half or 1.
    logarithmic: f64,
}

impl Axis {
    pub fn new(parameter: Parameter) -> Self {
        let (span, origin) = match parameter.kind {
            Kind::Integer { low, high } | Kind::LogInteger { low, high } => (
                high.abs_diff(low) as f64 + 1.0,
                if low == 0 { 0.5 } else { low as f64 - 0.5 },
            ),
            Kind::Real { low, high } | Kind::LogReal { low, high } => (high - low, low),
            Kind::Choice { ref labels } => (labels.len() as f64, 0.0),
            _ => (2.0, 0.0),
        };
        let logarithmic = match parameter.kind.is_logarithmic() {
            true => 1.0,
            false if origin > 0.0 && span >= WIDE * origin => 0.5,
            false => 0.0,
        };
        Self {
            parameter,
            span,
            origin,
            logarithmic,
        }
    }

    /// The number of values, if they have no order.
    pub fn categories(&self) -> Option<usize> {
        self.parameter
            .kind
            .bounds()
            .is_none()
            .then_some(self.span as usize)
    }

    /// The mean width of one value, or 0 for a real.
    pub fn cell_width(&self) -> f64 {
        match self.parameter.kind {
            Kind::Real { .. } | Kind::LogReal { .. } => 0.0,
            _ => 1.0 / self.span,
        }
    }

    /// The coordinate of a value. One beyond the bounds lies beyond 0 or 1.
    pub fn place(&self, value: &Value) -> f64 {
        self.scaled(match (&self.parameter.kind, value) {
            (
                &(Kind::Integer { low, .. } | Kind::LogInteger { low, .. }),
                &Value::Integer(whole),
            ) => (i128::from(whole) - i128::from(low)) as f64 + 0.5,
            (&(Kind::Real { low, .. } | Kind::LogReal { low, .. }), &Value::Real(real)) => {
                real - low
            }
            (Kind::Choice { labels }, Value::Choice(chosen)) => {
                labels.iter().take_while(|label| *label != chosen).count() as f64 + 0.5
            }
            _ => f64::from(*value == Value::Boolean(true)) + 0.5,
        })
    }

    /// The value at a coordinate, or at the nearer bound.
    pub fn value(&self, place: f64) -> Value {
        let place = if place.is_nan() {
            0.5
        } else {
            place.clamp(0.0, 1.0)
        };
        let distance = self.unscaled(place);
        match self.parameter.kind {
            Kind::Real { low, high } | Kind::LogReal { low, high } => Value::Real(match place {
                0.0 => low,
                1.0 => high,
                _ if self.logarithmic > 0.0 => {
                    round(low + distance, self.span.min(low + distance)).clamp(low, high)
                }
                _ => round(low + distance, self.span).clamp(low, high),
            }),
            Kind::Integer { low, high } | Kind::LogInteger { low, high } => {
                Value::Integer(low.saturating_add_unsigned(distance as u64).min(high))
            }
            Kind::Choice { ref labels } => {
                Value::Choice(labels[(distance as usize).min(labels.len() - 1)].clone())
            }
            _ => Value::Boolean(place >= 0.5),
        }
    }

    /// The coordinate of a distance from the start of the axis.
    fn scaled(&self, distance: f64) -> f64 {
        if self.logarithmic == 0.0 {
            return distance / self.span;
        }
        let ratio = self.log_ratio(distance) / self.log_ratio(self.span);
        self.logarithmic * ratio + (1.0 - self.logarithmic) * distance / self.span
    }

    fn log_ratio(&self, distance: f64) -> f64 {
        libm::log((self.origin + distance).max(f64::MIN_POSITIVE)) - libm::log(self.origin)
    }

    fn unscaled(&self, place: f64) -> f64 {
        let logarithmic = |place: f64| {
            libm::exp(libm::log(self.origin) + place * self.log_ratio(self.span)) - self.origin
        };
        match self.logarithmic {
            0.0 => place * self.span,
            1.0 => logarithmic(place),
            _ => {
                let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
                    middle if self.scaled(logarithmic(middle)) < place => (middle, high),
                    middle => (low, middle),
                };
                logarithmic((0..40).fold((0.0, 1.0), halve).1)
            }
        }
    }

    /// Values near `value` within the bounds, the roundest first, and last itself.
    pub fn rounder(&self, value: &Value) -> Vec<Value> {
        // A bound is as round as a value gets.
        let number = value
            .number()
            .filter(|_| ![0.0, 1.0].contains(&self.parameter.position(value)));
        let near = number
            .into_iter()
            .flat_map(|number| match self.logarithmic {
                0.0 => roundings(number, self.span),
                _ => roundings(number, self.span.min(3.0 * number)),
            });
        let near = near.map(|it| match self.parameter.kind.is_whole() {
            true => Value::Integer(it as i64),
            false => Value::Real(it),
        });
        near.filter(|it| self.parameter.admits(it))
            .chain([value.clone()])
            .collect()
    }

    /// At most `most` round values that rise from bound to bound, or all of a choice's labels.
    pub fn grid(&self, most: usize) -> Vec<Value> {
        isnork_tournament::scan::Axis::spanning(&self.parameter, most).values
    }
}

/// `real` to ever more decimal places, from about a tenth of `scale` to a millionth.
pub(crate) fn roundings(real: f64, scale: f64) -> impl Iterator<Item = f64> {
    let first = -libm::floor(libm::log10(scale / 3.0)).clamp(-290.0, 290.0) as i32;
    (first..first + 6).map(move |places| {
        let digits = (real * libm::exp10(places.into())).round();
        // Through text, which gives the shortest decimal on every processor.
        format!("{digits}e{}", -places)
            .parse()
            .map_or(real, |it: f64| it + 0.0)
    })
}

/// Rounds to a decimal place about [`DIGITS`] below `scale`.
fn round(real: f64, scale: f64) -> f64 {
    // Powers of ten are exact only this far, and dividing by an exact one gives a short decimal.
    const EXACT_PLACES: i32 = 22;
    let places = DIGITS - 1 - libm::floor(libm::log10(scale)).max(-1e3) as i32;
    if !(0..=EXACT_PLACES).contains(&places) {
        return real;
    }
    let power = (0..places).fold(1.0, |power, _| power * 10.0);
    (real * power).round() / power + 0.0
}

#[test]
fn every_value_has_a_place_that_leads_back_to_it() {
    for (parameter, values) in [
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
        for value in values
            .split(' ')
            .map(|it| axis.parameter.parse(it).unwrap())
        {
            assert_eq!(axis.value(axis.place(&value)), value);
        }
    }
}
