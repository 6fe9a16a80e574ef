//! Finds trends, where a parameter's best value depends on a setting of the scenarios.

use isnork_tournament::Estimate;
use rayon::prelude::*;

use super::curves::{AxisCurve, deepest};
use super::reader::Reader;
use crate::{CurvePoint, Level, Trend};

/// Trends are sought for this many parameters, which are those with the largest effects.
const PARAMETERS: usize = 6;
/// The most levels into which the values of a setting are grouped.
const MOST_LEVELS: usize = 5;

/// Strata that have the same value of a setting, or neighbouring values.
struct Group {
    /// The mean of the distinct values that the setting has in the group.
    setting: f64,
    strata: Vec<usize>,
}

impl Reader<'_> {
    /// Returns a trend for each pair of an important parameter and a numeric setting that varies.
    /// The clear trends come first.
    pub fn trends(&self, curves: &[AxisCurve]) -> Vec<Trend> {
        let mut trends = Vec::new();
        for (setting, _) in &self.tuning.description.scenarios[0].settings {
            let groups = self.groups(setting);
            let trend = |axis: usize| {
                let levels: Vec<Level> =
                    groups.iter().map(|group| self.level(axis, group)).collect();
                let is_clear = levels
                    .iter()
                    .any(|level| Some(&level.best) != self.tuning.best.get(&level.curve.parameter));
                Trend {
                    setting: setting.clone(),
                    levels,
                    is_clear,
                }
            };
            if groups.len() > 1 {
                trends.par_extend(deepest(curves, PARAMETERS).into_par_iter().map(trend));
            }
        }
        trends.sort_by_key(|trend| !trend.is_clear);
        trends
    }

    /// Groups the strata by their value of `setting`, in rising order. The list is empty if the
    /// setting is not numeric.
    fn groups(&self, setting: &str) -> Vec<Group> {
        let scenarios = &self.tuning.description.scenarios;
        let mut by_stratum = Vec::new();
        for (index, stratum) in self.model.strata.iter().enumerate() {
            let total: Option<f64> = stratum
                .scenarios
                .iter()
                .map(|&scenario| scenarios[scenario].features.get(setting))
                .sum();
            if let Some(total) = total {
                by_stratum.push(Group {
                    setting: total / stratum.scenarios.len() as f64,
                    strata: vec![index],
                });
            }
        }
        by_stratum.sort_by(|a, b| a.setting.total_cmp(&b.setting));

        let by_value: Vec<&[Group]> = by_stratum.chunk_by(|a, b| a.setting == b.setting).collect();
        let merge = |neighbours: &[&[Group]]| {
            let total: f64 = neighbours.iter().map(|equal| equal[0].setting).sum();
            let members = neighbours.iter().copied().flatten();
            Group {
                setting: total / neighbours.len() as f64,
                strata: members.flat_map(|group| &group.strata).copied().collect(),
            }
        };
        let values_per_group = by_value.len().div_ceil(MOST_LEVELS).max(1);
        by_value.chunks(values_per_group).map(merge).collect()
    }

    /// Returns the curve of `axis` within `group`, and the best value there. That is the final
    /// value, unless another is clearly better for the group and is predicted to harm none of its
    /// strata.
    fn level(&self, axis: usize, group: &Group) -> Level {
        let curve = self.within(group.strata.clone()).curve(axis);
        let sign = self.tuning.description.goal.sign();
        let least_gain =
            |point: &CurvePoint| (sign * point.change.low).min(sign * point.change.high);
        let harms_none = |point: &CurvePoint| {
            group.strata.iter().all(|&stratum| {
                let alone = self.within(vec![stratum]);
                let posterior = alone.predict(&[vec![(axis, &point.value)]]);
                alone.band(posterior.difference(0, 1)).mean >= 0.0
            })
        };

        let surest = curve
            .points
            .iter()
            .max_by(|a, b| least_gain(a).total_cmp(&least_gain(b)));
        let best = match surest {
            Some(point) if least_gain(point) > self.small && harms_none(point) => &point.value,
            _ => self
                .tuning
                .best
                .get(&curve.parameter)
                .unwrap_or(&curve.points[0].value),
        };
        Level {
            setting: group.setting,
            best: best.clone(),
            curve,
        }
    }

    /// Returns what values with cases would gain over the best single set of values. Returns `None`
    /// unless the whole confidence interval of that gain is above 0.
    pub fn adapting_gain(&self) -> Option<Estimate> {
        let model = self.model;
        let mut whole = self.policy[0].clone();
        whole.point = model.cautious_optimum(&whole.strata, &[whole.point.clone()], &[]);
        let mut known = model.stratum_optima(&self.policy, &[]);
        known.push(whole.point.clone());

        let tree = model.split(whole.clone(), &known);
        let gain = self.band(model.gain(&tree, &[whole]));
        if tree.len() > 1 && gain.low > 0.0 {
            Some(gain)
        } else {
            None
        }
    }
}
