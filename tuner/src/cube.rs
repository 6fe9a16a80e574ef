//! Maps parameter values to points of the unit cube, and back.
//!
//! The solvers and the model work in the cube, so they need not know about bounds, scales or types.

use isnork_parameters::{Kind, Parameter, Value, Values};

use crate::axis::Axis;
use crate::{Bound, Error, Refusal, Region};

/// A point of the unit cube, with one coordinate for each searched parameter.
pub(crate) type Point = Vec<f64>;

/// A real value is reported as being at a bound if its distance from the bound is within this
/// fraction of the searched range.
const NEAR_BOUND: f64 = 0.02;

/// The space of a search, as a unit cube with an [`Axis`] for each searched parameter. Parameters
/// that are not searched keep their start values.
#[derive(Clone, Debug)]
pub(crate) struct Cube {
    start: Values,
    /// Each declared parameter with the bounds of the search, or `None` if the parameter is fixed.
    searched: Vec<Option<Parameter>>,
    /// An axis for each searched parameter, in the declared order.
    pub axes: Vec<Axis>,
    /// Whether any searched parameter is active only when another parameter has certain values.
    has_conditions: bool,
}

impl Cube {
    /// Creates the cube that covers `region`. A start value moves to the centre of its range if the
    /// region asks for that, and otherwise to the nearer bound if it lies outside the region.
    pub fn new(start: &Values, region: &Region) -> Result<Self, Error> {
        let ranges = region.ranges(start.space())?;
        let mut moved_start = start.clone();
        for ((declared, value), range) in start.iter().zip(&ranges) {
            let Some(range) = range else { continue };
            let parameter = with_range(declared, range);
            if range.bounds().is_some() && region.starts_at_centre() {
                moved_start.set_value(&declared.name, range.centre())?;
            } else if !parameter.admits(value) {
                let nearest = parameter.position(value);
                moved_start.set_value(&declared.name, Axis::new(parameter).value(nearest))?;
            }
        }
        Ok(Self::searching(moved_start, &ranges))
    }

    /// Creates the cube for these `ranges`, one for each parameter. `start` must lie within them. A
    /// parameter is fixed if its range is `None`, or holds only a single value.
    pub fn searching(start: Values, ranges: &[Option<Kind>]) -> Self {
        let searched: Vec<Option<Parameter>> = start
            .iter()
            .zip(ranges)
            .map(|((declared, _), range)| match range {
                Some(range) if has_several_values(range) => Some(with_range(declared, range)),
                _ => None,
            })
            .collect();
        let axes: Vec<Axis> = searched.iter().flatten().cloned().map(Axis::new).collect();
        let has_conditions = axes
            .iter()
            .any(|axis| !axis.parameter.active_when.is_empty());
        Self {
            start,
            searched,
            axes,
            has_conditions,
        }
    }

    /// Returns the values that the search starts from, and has to beat.
    pub fn start(&self) -> &Values {
        &self.start
    }

    /// Returns each declared parameter with the bounds of the search, or `None` if it is fixed.
    pub fn searched(&self) -> &[Option<Parameter>] {
        &self.searched
    }

    /// Returns the values of the searched parameters, in the order of the axes.
    pub fn pick<'a>(&'a self, values: &'a Values) -> impl Iterator<Item = &'a Value> {
        self.pick_searched(values.iter().map(|(_, value)| value))
    }

    /// Takes a value for every declared parameter, and returns those of the searched parameters.
    pub fn pick_searched<'a>(
        &'a self,
        values: impl Iterator<Item = &'a Value>,
    ) -> impl Iterator<Item = &'a Value> {
        values
            .zip(&self.searched)
            .filter(|(_, searched)| searched.is_some())
            .map(|(value, _)| value)
    }

    /// Returns the point at which the searched parameters have these values. An inactive parameter
    /// gets the coordinate of its start value.
    pub fn point<'a>(&self, searched: impl Iterator<Item = &'a Value>) -> Point {
        let mut point: Point = self
            .axes
            .iter()
            .zip(searched)
            .map(|(axis, value)| axis.place(value))
            .collect();
        self.reset_inactive(&mut point);
        point
    }

    /// Returns the point of the start values.
    pub fn origin(&self) -> Point {
        self.point(self.pick(&self.start))
    }

    /// Returns the point nearest to `point` that stands for valid parameter values. Each coordinate
    /// is clamped to the range 0 to 1, and that of a discrete parameter moves to the middle of its
    /// value's interval.
    pub fn snapped(&self, mut point: Point) -> Point {
        for (axis, place) in self.axes.iter().zip(&mut point) {
            *place = if axis.cell_width() == 0.0 {
                place.clamp(0.0, 1.0)
            } else {
                axis.place(&axis.value(*place))
            };
        }
        self.reset_inactive(&mut point);
        point
    }

    /// Moves each inactive parameter back to its start value. Candidates that differ only in
    /// parameters without any effect then share one point.
    fn reset_inactive(&self, point: &mut Point) {
        if !self.has_conditions {
            return;
        }
        let activity = self.axis_activity(point);
        for (((axis, start), place), is_active) in self.axes_with_start().zip(point).zip(activity) {
            if !is_active {
                *place = axis.place(start);
            }
        }
    }

    /// Returns, for each axis, whether its parameter is active at `point`. A parameter is inactive
    /// if it has no effect, given the value of another parameter.
    pub fn axis_activity(&self, point: &[f64]) -> Vec<bool> {
        let activity = self.values(point).activity();
        self.searched
            .iter()
            .zip(activity)
            .filter(|(searched, _)| searched.is_some())
            .map(|(_, is_active)| is_active)
            .collect()
    }

    /// Returns each axis with the start value of its parameter.
    fn axes_with_start(&self) -> impl Iterator<Item = (&Axis, &Value)> {
        self.axes.iter().zip(self.pick(&self.start))
    }

    /// Returns the values of all parameters at `point`.
    pub fn values(&self, point: &[f64]) -> Values {
        let searched = self
            .axes_with_start()
            .zip(point)
            .map(|((axis, start), &place)| {
                // `Axis::value` rounds, which must not change a value that the search has left
                // alone.
                if axis.place(start) == place {
                    start.clone()
                } else {
                    axis.value(place)
                }
            });
        self.with(searched)
    }

    /// Returns a copy of the start values in which the searched parameters have the values in
    /// `searched`. The fixed parameters keep any cases (overrides for some scenarios) that they
    /// have.
    ///
    /// # Panics
    ///
    /// Panics if a value lies outside the declared bounds of its parameter.
    pub fn with(&self, mut searched: impl Iterator<Item = Value>) -> Values {
        const INSIDE: &str = "searched values lie within their bounds";

        if !self.start.cases().is_empty() {
            let mut values = self.start.clone();
            for (parameter, value) in self.searched.iter().flatten().zip(searched) {
                values.set_value(&parameter.name, value).expect(INSIDE);
            }
            return values;
        }

        // Without cases, building all values at once saves a search for each parameter's name.
        let mut values = Vec::with_capacity(self.searched.len());
        for (parameter, (_, start)) in self.searched.iter().zip(self.start.iter()) {
            if parameter.is_some()
                && let Some(value) = searched.next()
            {
                values.push(value);
            } else {
                values.push(start.clone());
            }
        }
        self.start.space().values(values).expect(INSIDE)
    }

    /// Checks that `values` lie in the region of the search. Each searched parameter must be within
    /// its bounds, and each fixed parameter must have its start value.
    pub fn check(&self, values: &Values) -> Result<(), Refusal> {
        let given = values.space().parameters();
        let own = self.start.space().parameters();
        // The values nearly always share the start's space, and addresses are quick to compare.
        if !std::ptr::eq(given, own) && given != own {
            return Err(Refusal::OtherSpace);
        }

        let ranges = self.searched.iter().zip(self.start.iter());
        for ((searched, (_, start)), (parameter, value)) in ranges.zip(values.iter()) {
            let is_allowed = match searched {
                Some(searched) => searched.admits(value),
                None => value == start,
            };
            if !is_allowed {
                return Err(Refusal::OutsideRegion {
                    parameter: parameter.name.clone(),
                    value: value.clone(),
                });
            }
        }
        Ok(())
    }

    /// Returns the bound of the search at which `value` lies, for the declared parameter with this
    /// `index`. Returns `None` if the value is at neither bound, or is not a searched number.
    pub fn bound_at(&self, index: usize, value: &Value) -> Option<Bound> {
        let parameter = self.searched[index].as_ref()?;
        // Switches and choices have no bounds.
        parameter.kind.bounds()?;

        let margin = if parameter.kind.is_whole() {
            0.0
        } else {
            NEAR_BOUND
        };
        let position = parameter.position(value);
        if position <= margin {
            Some(Bound::Low)
        } else if position >= 1.0 - margin {
            Some(Bound::High)
        } else {
            None
        }
    }
}

/// Returns a copy of the `declared` parameter that has `range` in place of its declared range.
fn with_range(declared: &Parameter, range: &Kind) -> Parameter {
    let mut parameter = declared.clone();
    parameter.kind = range.clone();
    parameter
}

/// Returns whether a range holds more than one value, so that there is something to search.
fn has_several_values(range: &Kind) -> bool {
    match range {
        Kind::Real { low, high } | Kind::LogReal { low, high } => low < high,
        Kind::Integer { low, high } | Kind::LogInteger { low, high } => low < high,
        Kind::Choice { labels } => labels.len() > 1,
        Kind::Boolean => true,
        _ => false,
    }
}
