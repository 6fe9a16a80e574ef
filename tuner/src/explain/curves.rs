//! Curves, which show how the share changes when one parameter moves away from its final value.

use isnork_parameters::Value;
use isnork_tournament::Estimate;
use rayon::prelude::*;

use super::reader::Reader;
use crate::model::argmax;
use crate::{Curve, CurvePoint};

/// The size of the grid of values for a curve. The start value and the final value are added to the
/// grid.
pub(super) const GRID: usize = 13;

/// The curve of a parameter, with the index of the parameter's axis.
pub(super) struct AxisCurve {
    pub axis: usize,
    pub curve: Curve,
}

impl Reader<'_> {
    /// Returns the curve of each parameter that is active in at least one leaf.
    pub fn curves(&self) -> Vec<AxisCurve> {
        let cube = &self.model.cube;
        let activities: Vec<Vec<bool>> = self
            .policy
            .iter()
            .map(|leaf| cube.axis_activity(&leaf.point))
            .collect();
        let is_active = |&axis: &usize| activities.iter().any(|activity| activity[axis]);
        (0..cube.axes.len())
            .into_par_iter()
            .filter(is_active)
            .map(|axis| AxisCurve {
                axis,
                curve: self.curve(axis),
            })
            .collect()
    }

    /// Returns the curve of the parameter whose axis has this index.
    pub fn curve(&self, index: usize) -> Curve {
        let axis = &self.model.cube.axes[index];
        let name = &axis.parameter.name;
        let mut values = axis.grid(GRID);
        values.extend(
            [&self.tuning.start, &self.tuning.best]
                .into_iter()
                .filter_map(|values| values.get(name).cloned()),
        );
        values.sort_by(|a, b| axis.place(a).total_cmp(&axis.place(b)));
        values.dedup();

        let changes: Vec<_> = values.iter().map(|value| vec![(index, value)]).collect();
        let posterior = self.predict(&changes);
        let unchanged = values.len();
        let best = argmax(&posterior.means[..unchanged]);

        let is_kept = |value: &Value| {
            self.policy
                .iter()
                .all(|leaf| leaf.point[index] == axis.place(value))
        };
        let points: Vec<_> = values
            .iter()
            .enumerate()
            .map(|(site, value)| CurvePoint {
                value: value.clone(),
                change: if is_kept(value) {
                    Estimate::default()
                } else {
                    self.change(posterior.difference(site, unchanged))
                },
                is_as_good_as_best: self.band(posterior.difference(best, site)).low <= 0.0,
            })
            .collect();
        Curve {
            parameter: name.clone(),
            is_flat: points
                .iter()
                .all(|point| point.change.high.max(-point.change.low) <= self.small),
            points,
        }
    }
}

/// Returns the axes of the `count` curves along which the share changes most. Curves with a clear
/// effect come before all others.
pub(super) fn deepest(curves: &[AxisCurve], count: usize) -> Vec<usize> {
    let mut ranked: Vec<&AxisCurve> = curves.iter().collect();
    ranked.sort_by(|a, b| {
        let clear_first = a.curve.is_level().cmp(&b.curve.is_level());
        clear_first.then(b.curve.depth().total_cmp(&a.curve.depth()))
    });
    ranked.iter().take(count).map(|found| found.axis).collect()
}
