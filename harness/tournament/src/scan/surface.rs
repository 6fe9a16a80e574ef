//! Arranges one entry's results by point, and finds the points that are as good as the best.

use isnork_parameters::Value;

use super::Axis;
use crate::{Estimate, Standing, Standings};

/// The 97.5% quantile of the normal distribution.
const NORMAL_QUANTILE: f64 = 1.959_964;
/// The accepted chance that a scan of equally good points finds any point to be behind another.
const FAMILYWISE_ERROR_RATE: f64 = 0.05;

/// One entry's results in a [`Scan`](super::Scan).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surface {
    /// The entry's label.
    pub label: String,
    /// The axes of the grid, one for each varied parameter.
    pub axes: Vec<Axis>,
    /// The results in the whole suite.
    pub overall: Profile,
    /// The results in each scenario.
    pub by_scenario: Vec<Profile>,
}

/// The results at every point of the grid, in one scenario or in the whole suite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// The result at each point. The last parameter changes fastest.
    pub points: Vec<Point>,
    /// Whether the varied parameters hardly matter, because every point is known to be at most a
    /// [small difference](crate::Tally::small_difference) behind the best.
    pub is_flat: bool,
    /// The index of the [best point](Self::best).
    best: Option<usize>,
    /// The index of the point that [scores best but fails more often](Self::ahead_but_failing) than
    /// the best point, if there is one.
    ahead_but_failing: Option<usize>,
}

/// The result at one point of the grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// The point's value on each axis.
    pub values: Vec<Value>,
    /// The point's share, or `None` if none of its counted dives had a weight.
    pub share: Option<Estimate>,
    /// How much better the scan's best point did than this point, on the same seeds.
    pub behind_best: Option<Estimate>,
    /// Whether this point failed no more often than the best point, and is clearly behind neither the
    /// best point nor the point with the best share. If all points are truly equal, they all pass this
    /// test in about 19 scans out of 20.
    pub is_as_good_as_best: bool,
    /// The number of the point's dives that failed.
    pub failures: u64,
}

impl Surface {
    /// Arranges the standings of one entry's `points`. Returns `None` if the entry lacks one of the
    /// parameters that `names` lists.
    pub(super) fn new(
        label: String,
        names: &[&str],
        points: &[&Standing],
        standings: &Standings,
    ) -> Option<Self> {
        let axes: Vec<Axis> = names
            .iter()
            .map(|name| recover_axis(name, points))
            .collect::<Option<_>>()?;
        let profile = |scenario| {
            let results = PointResults {
                points,
                standings,
                scenario,
            };
            Profile::new(&axes, &results)
        };
        let scenarios = 0..standings.description.scenarios.len();
        Some(Self {
            label,
            overall: profile(None),
            by_scenario: scenarios.map(|scenario| profile(Some(scenario))).collect(),
            axes,
        })
    }
}

/// Returns the axis of the named parameter, with the values that the points give to it.
fn recover_axis(name: &str, points: &[&Standing]) -> Option<Axis> {
    let parameter = points[0].candidate.values.space().find(name).ok()?.clone();
    let mut values = Vec::new();
    for point in points {
        let value = point.candidate.values.get(&parameter.name)?;
        if !values.contains(value) {
            values.push(value.clone());
        }
    }
    Some(Axis { parameter, values })
}

impl Profile {
    fn new(axes: &[Axis], results: &PointResults) -> Self {
        let best = results.best_of_least_failing();
        let best_share = results.best_by_share();

        let mut points = Vec::new();
        for (index, standing) in results.points.iter().enumerate() {
            let values = &standing.candidate.values;
            let is_as_good_as_best = match (best, best_share) {
                (Some(best), Some(best_share)) => {
                    results.failures(index) <= results.failures(best)
                        && !results.clearly_leads(best, index)
                        && !results.clearly_leads(best_share, index)
                }
                _ => false,
            };
            points.push(Point {
                values: axes
                    .iter()
                    .filter_map(|axis| values.get(&axis.parameter.name).cloned())
                    .collect(),
                share: results.share(index),
                behind_best: best.and_then(|best| results.lead(best, index)),
                is_as_good_as_best,
                failures: results.failures(index),
            });
        }

        let small = best.map_or(0.0, |best| results.small_difference(best));
        let is_near_best = |point: &Point| {
            point.is_as_good_as_best
                && point
                    .behind_best
                    .is_some_and(|gap| gap.high <= small || gap.identical_on.is_some())
        };
        // The best point fails its own test only if a point with more failures clearly leads it.
        let ahead_but_failing = match best {
            Some(best) if !points[best].is_as_good_as_best => best_share,
            _ => None,
        };
        Self {
            is_flat: points.len() > 1 && points.iter().all(is_near_best),
            points,
            best,
            ahead_but_failing,
        }
    }

    /// Returns the point with the best share, if it failed more often than the
    /// [best point](Self::best) and yet is clearly ahead of it.
    pub fn ahead_but_failing(&self) -> Option<&Point> {
        self.ahead_but_failing.map(|index| &self.points[index])
    }

    /// Returns the point with the best share, among the points that failed least often.
    pub fn best(&self) -> Option<&Point> {
        self.best.map(|index| &self.points[index])
    }

    /// Returns the line of points that runs through the best point along this axis. Those points have
    /// the best point's value on every other axis.
    pub fn through_best(&self, axis: usize) -> Vec<&Point> {
        let Some(best) = self.best() else {
            return Vec::new();
        };
        let is_on_line = |point: &Point| {
            (0..best.values.len())
                .all(|other| other == axis || point.values[other] == best.values[other])
        };
        self.points
            .iter()
            .filter(|point| is_on_line(point))
            .collect()
    }
}

/// The results of one entry's points in one scenario or in the whole suite. The methods identify a
/// point by its index in `points`.
struct PointResults<'a> {
    points: &'a [&'a Standing],
    standings: &'a Standings,
    /// The index of the scenario, or `None` for the whole suite.
    scenario: Option<usize>,
}

impl PointResults<'_> {
    fn share(&self, point: usize) -> Option<Estimate> {
        match self.scenario {
            Some(scenario) => self.points[point].by_scenario[scenario],
            None => self.points[point].share,
        }
    }

    fn failures(&self, point: usize) -> u64 {
        match self.scenario {
            Some(scenario) => self.points[point].counts[scenario].failures,
            None => self.points[point].failure_count,
        }
    }

    /// Returns 1 if higher results are better, and -1 if lower results are better.
    fn sign(&self) -> f64 {
        self.standings.description.goal.sign()
    }

    /// Returns the point with the best share, however often it failed.
    fn best_by_share(&self) -> Option<usize> {
        self.best_among(0..self.points.len())
    }

    /// Returns the point with the best share, among those that have a share and failed least often.
    fn best_of_least_failing(&self) -> Option<usize> {
        let with_share = (0..self.points.len()).filter(|&point| self.share(point).is_some());
        let fewest_failures = with_share.clone().map(|point| self.failures(point)).min()?;
        self.best_among(with_share.filter(|&point| self.failures(point) == fewest_failures))
    }

    /// Returns the first of these points that has the best share.
    fn best_among(&self, points: impl Iterator<Item = usize>) -> Option<usize> {
        // The shares are negated because `min_by` returns the first of equal elements, and `max_by`
        // returns the last.
        points
            .filter_map(|point| Some((point, -self.sign() * self.share(point)?.mean)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map(|(point, _)| point)
    }

    /// Returns how much better `leader` did than `point` on the same seeds.
    fn lead(&self, leader: usize, point: usize) -> Option<Estimate> {
        let tally = &self.standings.tally;
        let [leader, point] = [leader, point].map(|point| self.points[point].index);
        tally.lead(leader, point, self.sign(), self.scenario)
    }

    /// Returns whether `leader` is clearly ahead of `point`. Any leader is ahead of a point that has
    /// no share.
    ///
    /// The lead must pass two tests. Its usual interval, which allows for rare outcomes, must lie
    /// above 0. Student's interval must also show the lead after Bonferroni's correction. The usual
    /// interval is not corrected, because the risk of rare outcomes does not grow with the number of
    /// points.
    fn clearly_leads(&self, leader: usize, point: usize) -> bool {
        let usual = self.lead(leader, point);
        let tally = &self.standings.tally;
        let [leader, point] = [leader, point].map(|point| self.points[point].index);
        let student = tally.student_lead_in(leader, point, self.sign(), self.scenario);
        usual.is_none_or(|lead| lead.low > 0.0)
            && student.is_none_or(|lead| passes_bonferroni(lead, self.points.len()))
    }

    /// Returns the largest difference from this point's share that counts as small.
    fn small_difference(&self, point: usize) -> f64 {
        let tally = &self.standings.tally;
        let terms = &self.standings.description.terms;
        tally.small_difference(self.points[point].index, self.scenario, terms)
    }
}

/// Returns whether a lead is significant after Bonferroni's correction. Luck could have produced a
/// lead between any two of the `points`, so the p-value is multiplied by the number of pairs.
fn passes_bonferroni(lead: Estimate, points: usize) -> bool {
    // The half-width of a 95% interval is taken to be 1.96 standard errors.
    let half_width = lead.mean - lead.low;
    let z_score = NORMAL_QUANTILE * lead.mean / half_width;
    let two_sided_p_value = libm::erfc(z_score / std::f64::consts::SQRT_2);
    let pairs = (points * (points - 1) / 2) as f64;
    pairs * two_sided_p_value < FAMILYWISE_ERROR_RATE
}
