//! Where other values than the answer's would do better in part of the suite.

use isnork_tournament::Estimate;
use rayon::prelude::*;

use super::curves::{Reader, deepest};
use crate::{Curve, CurvePoint, Level, Trend};

/// Trends are sought for this many parameters, and over this many levels of a setting at most.
const PARAMETERS: usize = 6;
const MOST_LEVELS: usize = 5;

impl Reader<'_> {
    pub fn trends(&self, curves: &[(usize, Curve)]) -> Vec<Trend> {
        let (settings, mut trends) = (&self.tuning.description.scenarios[0].settings, Vec::new());
        for (setting, _) in settings {
            let levels = self.levels(setting);
            let trend = |axis: usize| {
                let levels = Vec::from_iter(
                    levels
                        .iter()
                        .map(|(at, strata)| self.level(axis, *at, strata)),
                );
                let is_clear = levels
                    .iter()
                    .any(|it| Some(&it.best) != self.tuning.best.get(&it.curve.parameter));
                Trend {
                    setting: setting.clone(),
                    levels,
                    is_clear,
                }
            };
            if levels.len() > 1 {
                trends.par_extend(deepest(curves, PARAMETERS).into_par_iter().map(trend));
            }
        }
        trends.sort_by_key(|it| !it.is_clear);
        trends
    }

    /// The strata with each value of a numeric setting, or with each few neighbouring values.
    fn levels(&self, setting: &str) -> Vec<(f64, Vec<usize>)> {
        let scenarios = &self.tuning.description.scenarios;
        let mean = |own: &[usize]| {
            let values = own.iter().map(|&it| scenarios[it].features.get(setting));
            Some(values.sum::<Option<f64>>()? / own.len() as f64)
        };
        let strata = self.model.strata.iter().enumerate();
        let mut strata =
            Vec::from_iter(strata.filter_map(|(index, it)| Some((mean(&it.scenarios)?, index))));
        strata.sort_by(|a, b| a.0.total_cmp(&b.0));
        let equals = Vec::from_iter(strata.chunk_by(|a, b| a.0 == b.0));
        let level = |near: &[&[(f64, usize)]]| {
            let setting = near.iter().map(|it| it[0].0).sum::<f64>() / near.len() as f64;
            (setting, near.concat().into_iter().map(|it| it.1).collect())
        };
        equals
            .chunks(equals.len().div_ceil(MOST_LEVELS).max(1))
            .map(level)
            .collect()
    }

    fn level(&self, axis: usize, setting: f64, strata: &[usize]) -> Level {
        let (curve, sign) = (
            self.within(strata.to_vec()).curve(axis),
            self.tuning.description.goal.sign(),
        );
        let least = |it: &CurvePoint| (sign * it.change.low).min(sign * it.change.high);
        let harms_none = |point: &&CurvePoint| {
            strata.iter().all(|&stratum| {
                let alone = self.within(vec![stratum]);
                let gain = alone.band(
                    alone
                        .predict(&[vec![(axis, &point.value)]])
                        .contrast(&[(0, 1.0), (1, -1.0)]),
                );
                gain.mean >= 0.0
            })
        };
        let surest = curve
            .points
            .iter()
            .max_by(|a, b| least(a).total_cmp(&least(b)));
        let better = surest
            .filter(|it| least(it) > self.small)
            .filter(harms_none)
            .map(|it| &it.value);
        let best = better
            .or(self.tuning.best.get(&curve.parameter))
            .unwrap_or(&curve.points[0].value)
            .clone();
        Level {
            setting,
            best,
            curve,
        }
    }

    /// What cases would gain over the best single set of values, if that is clear.
    pub fn adapting_gain(&self) -> Option<Estimate> {
        let mut whole = self.policy[0].clone();
        whole.point = self
            .model
            .cautious_top(&whole.strata, &[whole.point.clone()], &[]);
        let mut known = self.model.own_tops(&self.policy, &[]);
        known.push(whole.point.clone());
        let tree = self.model.split(whole.clone(), &known);
        Some(self.band(self.model.gain(&tree, &[whole])))
            .filter(|it| tree.len() > 1 && it.low > 0.0)
    }
}
