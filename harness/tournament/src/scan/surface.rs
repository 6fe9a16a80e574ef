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
    /// Whether every point is known to lie only a [little](crate::Tally::small_difference) behind
    /// the best.
    pub is_flat: bool,
    best: Option<usize>,
    ahead: Option<usize>,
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
    /// Whether no point is clearly ahead of it, and none failed less often. Of points that are truly equal,
    /// all are as good as the best in about 19 scans out of 20.
    pub is_as_good_as_best: bool,
    /// The number of its dives that failed.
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
        let failures =
            |point: &Standing| scenario.map_or(point.failure_count, |at| point.counts[at][1]);
        let first_by = |failing: &dyn Fn(&Standing) -> u64| {
            let ranks = (points.iter().enumerate())
                .filter_map(|(at, point)| Some((at, failing(point), -sign * share(point)?.mean)));
            let first = ranks.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2)));
            first.map(|it| it.0)
        };
        let (best, highest) = (first_by(&failures), first_by(&|_| 0));
        let tally = &standings.tally;
        let behind = |leader: Option<usize>, point: &Standing| {
            tally.lead(points[leader?].index, point.index, sign, scenario)
        };
        let is_behind = |leader: Option<usize>, point: &Standing| {
            let student = leader.and_then(|it| {
                tally.student_lead_in(points[it].index, point.index, sign, scenario)
            });
            behind(leader, point).is_none_or(|gap| gap.low > 0.0)
                && student.is_none_or(|gap| stands_out(gap, points.len()))
        };
        let point = |point: &&Standing| {
            let value = |axis: &Axis| point.candidate.values.get(&axis.parameter.name).cloned();
            Point {
                values: axes.iter().filter_map(value).collect(),
                share: share(point),
                behind_best: behind(best, point),
                is_as_good_as_best: best
                    .is_some_and(|best| failures(point) <= failures(points[best]))
                    && !is_behind(best, point)
                    && !is_behind(highest, point),
                failures: failures(point),
            }
        };
        let terms = &standings.description.terms;
        let small = best.map_or(0.0, |it| {
            tally.small_difference(points[it].index, scenario, terms)
        });
        let is_near = |it: &Point| {
            let gap = it.behind_best.filter(|_| it.is_as_good_as_best);
            gap.is_some_and(|gap| gap.high <= small || gap.identical_on.is_some())
        };
        let results = Vec::from_iter(points.iter().map(point));
        Self {
            is_flat: results.len() > 1 && results.iter().all(is_near),
            ahead: highest.filter(|_| best.is_some_and(|it| !results[it].is_as_good_as_best)),
            points: results,
            best,
        }
    }

    /// A point that failed more often than the [best](Self::best), and whose share is clearly
    /// better all the same.
    pub fn ahead_but_failing(&self) -> Option<&Point> {
        self.ahead.map(|at| &self.points[at])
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
