//! Every solver and the surrogate work in the unit cube, which has an axis for each searched parameter.

use isnork_parameters::{Kind, Parameter, Value, Values};

use crate::axis::Axis;
use crate::{Bound, Error, Refusal, Region};

/// A place in the cube.
pub(crate) type Point = Vec<f64>;

/// A real this near to a bound, as a part of its range, is said to be at it.
const NEAR_BOUND: f64 = 0.02;

#[derive(Clone, Debug)]
pub(crate) struct Cube {
    start: Values,
    /// Each parameter as it is searched, or nothing if it is fixed.
    searched: Vec<Option<Parameter>>,
    pub axes: Vec<Axis>,
    has_conditions: bool,
}

impl Cube {
    pub fn new(start: &Values, region: &Region) -> Result<Self, Error> {
        let ranges = region.ranges(start.space())?;
        let mut moved = start.clone();
        for ((declared, value), kind) in start.iter().zip(&ranges) {
            let Some(kind) = kind else { continue };
            let mut parameter = declared.clone();
            parameter.kind = kind.clone();
            if kind.bounds().is_some() && region.starts_at_centre() {
                moved.set_value(&parameter.name, kind.centre())?;
            } else if !parameter.admits(value) {
                let nearest = parameter.position(value);
                moved.set_value(&declared.name, Axis::new(parameter).value(nearest))?;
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
        let searched = Vec::from_iter(searched);
        Self {
            axes: searched.iter().flatten().cloned().map(Axis::new).collect(),
            has_conditions: searched
                .iter()
                .flatten()
                .any(|it| !it.active_when.is_empty()),
            searched,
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

    /// The values of the searched parameters among these.
    pub fn pick<'a>(&'a self, values: &'a Values) -> impl Iterator<Item = &'a Value> {
        let all = self.searched.iter().zip(values.iter());
        all.filter_map(|(searched, (_, value))| searched.as_ref().map(|_| value))
    }

    /// Where the searched parameters have these values. One that is inactive stays at its start.
    pub fn point<'a>(&self, searched: impl Iterator<Item = &'a Value>) -> Point {
        let mut point = Vec::from_iter(
            self.axes
                .iter()
                .zip(searched)
                .map(|(axis, value)| axis.place(value)),
        );
        self.reset_inactive(&mut point);
        point
    }

    pub fn origin(&self) -> Point {
        self.point(self.pick(&self.start))
    }

    /// The nearest point that can be played.
    pub fn snapped(&self, mut point: Point) -> Point {
        for (axis, place) in self.axes.iter().zip(&mut point) {
            *place = match axis.cell_width() {
                0.0 => place.clamp(0.0, 1.0),
                _ => axis.place(&axis.value(*place)),
            };
        }
        self.reset_inactive(&mut point);
        point
    }

    fn reset_inactive(&self, point: &mut Point) {
        if self.has_conditions {
            let values = self.values(point);
            for ((axis, start), place) in self.axes.iter().zip(self.pick(&self.start)).zip(point) {
                if !values.is_active(&axis.parameter) {
                    *place = axis.place(start);
                }
            }
        }
    }

    pub fn values(&self, point: &[f64]) -> Values {
        let value =
            |((axis, start), &place): ((&Axis, &Value), &f64)| match axis.place(start) == place {
                // Rounding must not move what the search has left alone.
                true => start.clone(),
                false => axis.value(place),
            };
        self.with(
            self.axes
                .iter()
                .zip(self.pick(&self.start))
                .zip(point)
                .map(value),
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
        parameter.kind.bounds()?;
        let margin = if parameter.kind.is_whole() {
            0.0
        } else {
            NEAR_BOUND
        };
        match parameter.position(value) {
            position if position <= margin => Some(Bound::Low),
            position if position >= 1.0 - margin => Some(Bound::High),
            _ => None,
        }
    }
}

fn has_room(kind: &Kind) -> bool {
    match kind {
        Kind::Real { low, high } | Kind::LogReal { low, high } => low < high,
        Kind::Integer { low, high } | Kind::LogInteger { low, high } => low < high,
        Kind::Choice { labels } => labels.len() > 1,
        Kind::Boolean => true,
        _ => false,
    }
}
