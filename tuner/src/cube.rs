//! Solvers work in the unit cube. A number or a switch takes one axis of it, and a choice takes
//! one for each label, of which the highest wins.

use isnork_parameters::{Kind, Parameter, Value, Values};

use crate::{Bound, Error, Refusal, Region};

/// A place in the cube. Coordinates outside it count as on its surface.
pub(crate) type Point = Vec<f64>;

/// Reals are rounded to this many digits of their range, which keeps files readable.
const DIGITS: i32 = 6;
/// A real this near to a bound, as a part of its range, is said to be at it.
const NEAR_BOUND: f64 = 0.02;

#[derive(Clone, Debug)]
pub(crate) struct Cube {
    start: Values,
    /// Each parameter as it is searched, or nothing if it is fixed.
    searched: Vec<Option<Parameter>>,
}

impl Cube {
    pub fn new(start: &Values, region: &Region) -> Result<Self, Error> {
        let ranges = region.ranges(start.space())?;
        let mut moved = start.clone();
        for ((declared, value), kind) in start.iter().zip(&ranges) {
            let Some(kind) = kind else { continue };
            let mut parameter = declared.clone();
            parameter.kind = kind.clone();
            let is_number = !matches!(kind, Kind::Boolean | Kind::Choice { .. });
            if is_number && region.starts_at_centre() {
                moved.set_value(&parameter.name, decode(kind, &[0.5]))?;
            } else if !parameter.admits(value) {
                moved.set_value(&parameter.name, decode(kind, &[parameter.position(value)]))?;
            }
        }
        Ok(Self::searching(moved, &ranges))
    }

    /// Searches these ranges, one for each parameter, from a start that lies within them.
    pub fn searching(start: Values, ranges: &[Option<Kind>]) -> Self {
        let searched = start.iter().zip(ranges).map(|((declared, _), kind)| {
            let mut parameter = declared.clone();
            parameter.kind = match (&declared.kind, kind.clone().filter(has_room)?) {
                // A folder of format 1 does not say which ranges are logarithmic.
                (Kind::LogReal { .. }, Kind::Real { low, high }) => Kind::LogReal { low, high },
                (_, kind) => kind,
            };
            Some(parameter)
        });
        Self {
            searched: searched.collect(),
            start,
        }
    }

    /// The values that the search starts from, and has to beat.
    pub fn start(&self) -> &Values {
        &self.start
    }

    pub fn searched(&self) -> &[Option<Parameter>] {
        &self.searched
    }

    /// For each axis, the width of one value if its values are discrete, and 0 otherwise.
    pub fn cell_widths(&self) -> Vec<f64> {
        let widths =
            |parameter: &Parameter| vec![cell_width(&parameter.kind); axes(&parameter.kind)];
        self.searched.iter().flatten().flat_map(widths).collect()
    }

    /// Where the start is. Switches and labels lean only a little its way, so that the search
    /// tries the others as often.
    pub fn origin(&self) -> Point {
        let lean = |is_chosen: bool| if is_chosen { 0.55 } else { 0.45 };
        let mut point = Vec::new();
        for (parameter, (_, value)) in self.searched.iter().zip(self.start.iter()) {
            let Some(parameter) = parameter else { continue };
            match (&parameter.kind, value) {
                (_, &Value::Boolean(is_on)) => point.push(lean(is_on)),
                (Kind::Choice { labels }, Value::Choice(chosen)) => {
                    point.extend(labels.iter().map(|label| lean(label == chosen)));
                }
                (kind, _) => {
                    let width = cell_width(kind);
                    point.push(width / 2.0 + (1.0 - width) * parameter.position(value));
                }
            }
        }
        point
    }

    pub fn values(&self, mut point: &[f64]) -> Values {
        self.with(
            self.searched
                .iter()
                .flatten()
                .map(|Parameter { kind, .. }| {
                    let own;
                    (own, point) = point.split_at(axes(kind));
                    decode(kind, own)
                }),
        )
    }

    /// The start, with these values for the searched parameters. The others keep their cases.
    pub fn with(&self, mut searched: impl Iterator<Item = Value>) -> Values {
        const INSIDE: &str = "searched values lie within their bounds";
        if !self.start.cases().is_empty() {
            let mut values = self.start.clone();
            for (parameter, value) in self.searched.iter().flatten().zip(searched) {
                values.set_value(&parameter.name, value).expect(INSIDE);
            }
            return values;
        }
        let values =
            (self.searched.iter().zip(self.start.iter())).map(|(parameter, (_, fixed))| {
                let own = parameter.as_ref().and_then(|_| searched.next());
                own.unwrap_or_else(|| fixed.clone())
            });
        self.start.space().values(values.collect()).expect(INSIDE)
    }

    /// Checks that `values` lie in the region.
    pub fn check(&self, values: &Values) -> Result<(), Refusal> {
        let (given, own) = (values.space().parameters(), self.start.space().parameters());
        if !std::ptr::eq(given, own) && given != own {
            return Err(Refusal::OtherSpace);
        }
        let ranges = self.searched.iter().zip(self.start.iter());
        for ((searched, (_, fixed)), (parameter, value)) in ranges.zip(values.iter()) {
            if !(searched.as_ref()).map_or(value == fixed, |searched| searched.admits(value)) {
                return Err(Refusal::OutsideRegion {
                    parameter: parameter.name.clone(),
                    value: value.clone(),
                });
            }
        }
        Ok(())
    }

    /// The bound of the search at which this number sits, if any.
    pub fn bound_at(&self, index: usize, value: &Value) -> Option<Bound> {
        let parameter = self.searched[index].as_ref()?;
        let margin = match parameter.kind {
            Kind::Real { .. } | Kind::LogReal { .. } => NEAR_BOUND,
            Kind::Integer { .. } => 0.0,
            _ => return None,
        };
        match parameter.position(value) {
            position if position <= margin => Some(Bound::Low),
            position if position >= 1.0 - margin => Some(Bound::High),
            _ => None,
        }
    }
}

fn axes(kind: &Kind) -> usize {
    if let Kind::Choice { labels } = kind {
        labels.len()
    } else {
        1
    }
}

fn has_room(kind: &Kind) -> bool {
    match kind {
        Kind::Real { low, high } | Kind::LogReal { low, high } => low < high,
        Kind::Integer { low, high } => low < high,
        Kind::Choice { labels } => labels.len() > 1,
        Kind::Boolean => true,
        _ => false,
    }
}

fn cell_width(kind: &Kind) -> f64 {
    match *kind {
        Kind::Integer { low, high } => 1.0 / (high.abs_diff(low) as f64 + 1.0),
        Kind::Boolean | Kind::Choice { .. } => 0.5,
        _ => 0.0,
    }
}

pub(crate) fn decode(kind: &Kind, coordinates: &[f64]) -> Value {
    let x = if coordinates[0].is_nan() {
        0.5
    } else {
        coordinates[0].clamp(0.0, 1.0)
    };
    match *kind {
        Kind::Real { low, .. } | Kind::LogReal { low, .. } if x == 0.0 => Value::Real(low),
        Kind::Real { high, .. } | Kind::LogReal { high, .. } if x == 1.0 => Value::Real(high),
        Kind::Real { low, high } => {
            Value::Real(round(low + x * (high - low), high - low).clamp(low, high))
        }
        Kind::LogReal { low, high } => {
            let exact = libm::exp(libm::log(low) * (1.0 - x) + libm::log(high) * x);
            Value::Real(round(exact, exact.min(high - low)).clamp(low, high))
        }
        Kind::Integer { low, high } => Value::Integer(
            low.saturating_add_unsigned((x / cell_width(kind)) as u64)
                .min(high),
        ),
        Kind::Choice { ref labels } => {
            let highest = coordinates
                .iter()
                .zip(labels)
                .max_by(|a, b| a.0.total_cmp(b.0));
            Value::Choice(highest.map(|(_, label)| label.clone()).unwrap_or_default())
        }
        _ => Value::Boolean(x >= 0.5),
    }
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
