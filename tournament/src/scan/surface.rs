//! One entry's results at each point, and which points are as good as the best.

use isnork_parameters::Value;

use super::Axis;
use crate::{Estimate, Standing, Standings};

/// One entry's results in a [`Scan`](super::Scan).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// The entry's label.
    pub label: String,
    /// One for each varied parameter.
    pub axes: Vec<Axis>,
    /// Over the whole suite.
    pub overall: Profile,
    /// In each scenario.
    pub by_scenario: Vec<Profile>,
}

/// The results at each point, in one scenario or overall.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The last parameter changes fastest.
    pub points: Vec<Point>,
    best: Option<usize>,
}

/// The result at one point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// One for each axis.
    pub values: Vec<Value>,
    /// Its share, if any of its dives had a weight.
    pub share: Option<Estimate>,
    /// How much better the best point did on the same seeds.
    pub behind_best: Option<Estimate>,
    /// Whether that may be noise, and it failed no more often. Of points that are truly equal,
    /// all are as good as the best in about 19 scans out of 20.
    pub is_as_good_as_best: bool,
    /// The number of its dives that failed, in any scenario.
    pub failures: u64,
}

impl Surface {
    pub(super) fn new(
        label: String,
        names: &[&str],
        points: &[&Standing],
        standings: &Standings,
    ) -> Option<Self> {
        let axis = |name: &&str| {
            let parameter = points[0].candidate.values.space().find(name).ok()?.clone();
            let mut values = Vec::new();
            for point in points {
                let value = point.candidate.values.get(&parameter.name)?;
                values.extend((!values.contains(value)).then(|| value.clone()));
            }
            Some(Axis { parameter, values })
        };
        let axes: Vec<_> = names.iter().map(axis).collect::<Option<_>>()?;
        let profile = |scenario| Profile::new(&axes, points, standings, scenario);
        let scenarios = 0..standings.description.scenarios.len();
        Some(Self {
            label,
            overall: profile(None),
            by_scenario: scenarios.map(Some).map(profile).collect(),
            axes,
        })
    }
}

impl Profile {
    fn new(
        axes: &[Axis],
        points: &[&Standing],
        standings: &Standings,
        scenario: Option<usize>,
    ) -> Self {
        let sign = standings.description.goal.sign();
        let share = |point: &Standing| scenario.map_or(point.share, |at| point.by_scenario[at]);
        let ranks = points
            .iter()
            .enumerate()
            .filter_map(|(at, point)| Some((at, point.failure_count, -sign * share(point)?.mean)));
        let best = ranks
            .min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2)))
            .map(|it| it.0);
        let point = |point: &&Standing| {
            let best = best.map(|at| points[at]);
            let tally = &standings.tally;
            let behind_best = best.and_then(|it| tally.lead(it.index, point.index, sign, scenario));
            let stands_out = best
                .and_then(|it| tally.student_lead_in(it.index, point.index, sign, scenario))
                .is_some_and(|gap| stands_out(gap, points.len()));
            let value = |axis: &Axis| point.candidate.values.get(&axis.parameter.name).cloned();
            Point {
                values: axes.iter().filter_map(value).collect(),
                share: share(point),
                behind_best,
                is_as_good_as_best: best
                    .is_some_and(|best| point.failure_count <= best.failure_count)
                    && behind_best.is_some_and(|gap| gap.low <= 0.0 || !stands_out),
                failures: point.failure_count,
            }
        };
        Self {
            points: points.iter().map(point).collect(),
            best,
        }
    }

    /// The point with the best share, of those that failed least.
    pub fn best(&self) -> Option<&Point> {
        self.best.map(|at| &self.points[at])
    }

    /// The points that differ from the best on this axis alone, and the best itself.
    pub fn through_best(&self, axis: usize) -> Vec<&Point> {
        let is_in_line = |point: &&Point| {
            self.best().is_some_and(|best| {
                (0..best.values.len()).all(|at| at == axis || point.values[at] == best.values[at])
            })
        };
        self.points.iter().filter(is_in_line).collect()
    }
}

/// Whether a lead stands out, given that luck had every pair of `points` in which to make one.
/// This is Bonferroni's correction, on Student's interval: rare outcomes do not grow with the pairs.
fn stands_out(lead: Estimate, points: usize) -> bool {
    const NORMAL_QUANTILE: f64 = 1.959_964;
    let deviations = NORMAL_QUANTILE * lead.mean / (lead.mean - lead.low);
    let pairs = (points * (points - 1) / 2) as f64;
    pairs * libm::erfc(deviations / std::f64::consts::SQRT_2) < 0.05
}
