//! The change in the share when one parameter leaves the values to use.

use isnork_parameters::Value;
use isnork_tournament::Estimate;
use rayon::prelude::*;

use crate::model::{Leaf, Model, Normal, Posterior};
use crate::{Curve, CurvePoint, Tuning};

/// The most values on a curve.
pub(super) const GRID: usize = 13;

/// A band's deviation is the posterior's times the first, with the second as a part of the gain.
const WIDENING: f64 = 1.3;
const MISFIT: f64 = 0.1;

/// Reads a fitted model round a run's values to use.
pub(super) struct Reader<'a> {
    pub model: &'a Model,
    pub tuning: &'a Tuning,
    pub policy: Vec<Leaf>,
    /// The largest change in the share that counts as none.
    pub small: f64,
    /// The share of the strata in `policy`, for one unit of the model.
    unit: f64,
}

/// Some axes, each with a value.
pub(super) type Change<'a> = Vec<(usize, &'a Value)>;

impl<'a> Reader<'a> {
    pub fn new(model: &'a Model, tuning: &'a Tuning, small: f64) -> Self {
        let (policy, unit) = (model.policy(&tuning.best), model.observations.unit);
        Self {
            model,
            tuning,
            policy,
            small,
            unit,
        }
    }

    /// The same for the mean of some strata, if the values have no cases.
    pub fn within(&self, strata: Vec<usize>) -> Self {
        let size = |strata: &[usize]| {
            strata
                .iter()
                .map(|&it| self.model.strata[it].scenarios.len())
                .sum::<usize>() as f64
        };
        let unit = self.unit * size(&self.policy[0].strata) / size(&strata);
        let policy = vec![Leaf {
            strata,
            ..self.policy[0].clone()
        }];
        Self {
            policy,
            unit,
            ..*self
        }
    }

    /// The posterior of the policy after each of these changes, and last as it is.
    pub fn predict(&self, changes: &[Change]) -> Posterior {
        let cube = &self.model.cube;
        let changed = |change: &Change| {
            let mut policy = self.policy.clone();
            for leaf in &mut policy {
                change
                    .iter()
                    .for_each(|&(axis, value)| leaf.point[axis] = cube.axes[axis].place(value));
                leaf.point = cube.snapped(std::mem::take(&mut leaf.point));
            }
            policy
        };
        let policies = Vec::from_iter(changes.iter().chain([&Vec::new()]).map(changed));
        self.model
            .predict(&Vec::from_iter(policies.iter().map(Vec::as_slice)))
    }

    /// A gain with its 95% band, in shares. The posterior alone is too sure, since real objectives
    /// have cliffs, and are noisier where they are bad.
    pub fn band(&self, gain: Normal) -> Estimate {
        let margin = 1.96 * libm::hypot(WIDENING * gain.deviation, MISFIT * gain.mean);
        let mut band = Estimate::default();
        let figures = [gain.mean, gain.mean - margin, gain.mean + margin];
        [band.mean, band.low, band.high] =
            figures.map(|it| (it * self.unit).clamp(f64::MIN, f64::MAX));
        band
    }

    /// The same in the objective's own direction.
    pub fn change(&self, gain: Normal) -> Estimate {
        self.band(Normal {
            mean: self.tuning.description.goal.sign() * gain.mean + 0.0,
            ..gain
        })
    }

    /// Each active parameter's axis and curve.
    pub fn curves(&self) -> Vec<(usize, Curve)> {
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
            .map(|axis| (axis, self.curve(axis)))
            .collect()
    }

    pub fn curve(&self, index: usize) -> Curve {
        let axis = &self.model.cube.axes[index];
        let name = &axis.parameter.name;
        let mut values = axis.grid(GRID);
        values.extend(
            [&self.tuning.start, &self.tuning.best]
                .into_iter()
                .filter_map(|it| it.get(name).cloned()),
        );
        values.sort_by(|a, b| axis.place(a).total_cmp(&axis.place(b)));
        values.dedup();
        let posterior = self.predict(&Vec::from_iter(values.iter().map(|it| vec![(index, it)])));
        let between = |to: usize, from: usize| posterior.contrast(&[(to, 1.0), (from, -1.0)]);
        let top = (0..values.len())
            .max_by(|&a, &b| posterior.means[a].total_cmp(&posterior.means[b]))
            .unwrap_or(0);
        let is_kept = |value: &Value| {
            self.policy
                .iter()
                .all(|it| it.point[index] == axis.place(value))
        };
        let points = Vec::from_iter(values.iter().enumerate().map(|(at, value)| CurvePoint {
            value: value.clone(),
            change: if is_kept(value) {
                Estimate::default()
            } else {
                self.change(between(at, values.len()))
            },
            is_as_good_as_best: self.band(between(top, at)).low <= 0.0,
        }));
        Curve {
            parameter: name.clone(),
            is_flat: points
                .iter()
                .all(|it| it.change.high.max(-it.change.low) <= self.small),
            points,
        }
    }
}

/// The axes of the deepest few curves, those with a clear depth first.
pub(super) fn deepest(curves: &[(usize, Curve)], count: usize) -> Vec<usize> {
    let mut ranked = Vec::from_iter(curves);
    ranked.sort_by(|(_, a), (_, b)| {
        a.is_level()
            .cmp(&b.is_level())
            .then(b.depth().total_cmp(&a.depth()))
    });
    ranked.iter().take(count).map(|it| it.0).collect()
}
