//! The estimate of a share, or of a lead, in a single scenario.
//!
//! A share is a ratio estimator: the sum of the dives' values over the sum of their weights. Its
//! variance comes from linearisation (the delta method). Each observation has an *influence value*,
//! which is its first-order contribution to the error of the estimate:
//!
//! ```text
//! influence = (value − share × weight) / total weight
//! ```
//!
//! The influence values add up to 0, and the sum of their squares estimates the share's variance.
//! The influence values of a sum or a difference of shares are the sums or differences of the
//! shares' own. That is how a lead is paired seed by seed, and how scenarios are combined.
//!
//! An observation here is a *group*: the dives that a [`Tally`](super::Tally) has pooled. In a run
//! of up to 100 rounds, a group holds a single dive.

use super::SUM_SCALE;
use super::bounds::Bounds;

/// The relative rounding error of one dive's result. Results that are this close count as equal.
const ROUNDING_ERROR: f64 = 4.0 * f64::EPSILON;

/// The totals of one candidate's dives in one scenario, over one group of rounds. A long run pools
/// its rounds into groups to save memory.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    /// The sum of the dives' values, divided by [`SUM_SCALE`].
    pub value: f64,
    /// The sum of the trials' weights.
    pub weight: f64,
    /// The number of trials whose weight is above 0.
    pub trials: f64,
    /// The amount by which `value` would rise if every dive below the floor were raised to it.
    pub below_floor: f64,
}

/// A share or a lead in one scenario, with what is needed to give it a confidence interval.
///
/// Its vectors have one element for each group. Its figures are divided by [`SUM_SCALE`].
pub(super) struct Stratum {
    /// The point estimate of the share or the lead.
    pub mean: f64,
    /// For each group of rounds, its first-order contribution to the error of `mean`. It is `None`
    /// for a group that has no dive in this scenario.
    pub influences: Vec<Option<f64>>,
    /// The share or the lead within each group alone, or `None` for a group without weight.
    results: Vec<Option<f64>>,
    /// For each group of rounds, whether its result differs from the most common share or, for a
    /// lead, from 0. [`few_differ`](super::Estimate::few_differ) counts these groups.
    pub differs: Vec<bool>,
    /// The number of trials whose weight is above 0.
    pub trials: f64,
    /// The mode and the range of `results`.
    pub summary: Summary,
    /// How far from `mean` an outcome might lie that the sample does not contain.
    pub unseen: Distances,
    /// How far from `mean` an unseen outcome might lie if the results of the whole suite show no
    /// variation. These distances then replace `unseen`.
    pub unseen_without_spread: Distances,
}

/// Two distances from a point estimate, one in each direction. Neither is negative.
#[derive(Clone, Copy)]
pub(super) struct Distances {
    pub below: f64,
    pub above: f64,
}

impl Distances {
    fn symmetric(distance: f64) -> Self {
        Self {
            below: distance,
            above: distance,
        }
    }
}

/// Descriptive statistics of the shares or leads in one scenario, with one result for each group of
/// rounds.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// The number of groups that have a result.
    pub count: usize,
    /// The most common result.
    mode: f64,
    /// The number of groups whose result is the mode.
    pub mode_count: usize,
    /// The highest result minus the lowest.
    range: f64,
    /// The largest difference between two results that is put down to rounding.
    pub tolerance: f64,
}

impl Summary {
    /// Summarises the `results` of groups that hold `trials` trials in all.
    fn new(results: &[Option<f64>], trials: f64, least_tolerance: f64) -> Self {
        let mut sorted: Vec<f64> = results.iter().flatten().copied().collect();
        sorted.sort_by(f64::total_cmp);
        let lowest = sorted.first().copied().unwrap_or(0.0);
        let highest = sorted.last().copied().unwrap_or(0.0);

        // The rounding error of a sum grows with the square root of the number of its terms.
        let trials_per_group = trials / sorted.len().max(1) as f64;
        let magnitude = highest.max(-lowest);
        let tolerance = least_tolerance.max(ROUNDING_ERROR * trials_per_group.sqrt() * magnitude);

        let longest_tie = sorted
            .chunk_by(|lower, higher| higher - lower <= tolerance)
            .max_by_key(|tie| tie.len());
        Self {
            count: sorted.len(),
            mode: longest_tie.map_or(0.0, |tie| tie[0]),
            mode_count: longest_tie.map_or(0, |tie| tie.len()),
            range: highest - lowest,
            tolerance,
        }
    }

    /// Returns, for each group, whether it was played and has a result other than `usual`. If there
    /// is no usual result, every group that was played differs.
    fn differing_groups(
        self,
        usual: Option<f64>,
        influences: &[Option<f64>],
        results: &[Option<f64>],
    ) -> Vec<bool> {
        let is_usual = |result: Option<f64>| match (result, usual) {
            (Some(result), Some(usual)) => (result - usual).abs() <= self.tolerance,
            _ => false,
        };
        influences
            .iter()
            .zip(results)
            .map(|(influence, &result)| influence.is_some() && !is_usual(result))
            .collect()
    }
}

impl Stratum {
    /// Estimates a share from the sums of each group. Returns `None` if no group has any weight.
    pub fn share(groups: impl Iterator<Item = Sums> + Clone, bounds: Bounds) -> Option<Self> {
        let total_weight: f64 = groups.clone().map(|group| group.weight).sum();
        let has_weight = total_weight > 0.0;
        if !has_weight {
            return None;
        }
        let total_value: f64 = groups.clone().map(|group| group.value).sum();
        let trials: f64 = groups.clone().map(|group| group.trials).sum();
        let mean = total_value / total_weight;

        let influence = |group: Sums| {
            // A dive without weight can still have a value, such as a penalty.
            if group.weight > 0.0 || group.value != 0.0 {
                Some((group.value - mean * group.weight) / total_weight)
            } else {
                None
            }
        };
        let result = |group: Sums| {
            if group.weight > 0.0 {
                Some(group.value / group.weight)
            } else {
                None
            }
        };
        let influences: Vec<_> = groups.clone().map(influence).collect();
        let results: Vec<_> = groups.map(result).collect();

        let summary = Summary::new(&results, trials, 0.0);
        let usual = if summary.mode_count >= 2 {
            Some(summary.mode)
        } else {
            None
        };
        let unseen = unseen_distances(mean, summary, bounds);
        Some(Self {
            differs: summary.differing_groups(usual, &influences, &results),
            mean,
            influences,
            results,
            trials,
            summary,
            unseen,
            unseen_without_spread: unseen,
        })
    }

    /// Returns this share minus the `other` share, paired group by group. `bounds` are the bounds of
    /// a share.
    pub fn minus(&self, other: &Self, bounds: Bounds) -> Self {
        let influences: Vec<_> = self
            .influences
            .iter()
            .zip(&other.influences)
            .map(|pair| match pair {
                (None, None) => None,
                (own, rival) => Some(own.unwrap_or(0.0) - rival.unwrap_or(0.0)),
            })
            .collect();
        let results: Vec<_> = self
            .results
            .iter()
            .zip(&other.results)
            .map(|(&own, &rival)| Some(own? - rival?))
            .collect();
        let shares_tolerance = self.summary.tolerance.max(other.summary.tolerance);
        let summary = Summary::new(&results, self.trials, shares_tolerance);

        // An unseen seed may move the lead by its whole range so far. It may also reverse the usual
        // lead, which is a move of twice that lead.
        let from_lead = summary.range.max(2.0 * summary.mode.abs());
        // The lead also falls if this candidate has a disaster or the other has a windfall, and it
        // rises in the opposite cases.
        let from_shares = Distances {
            below: from_lead.max(self.unseen.below).max(other.unseen.above),
            above: from_lead.max(self.unseen.above).max(other.unseen.below),
        };

        // In a game without bounds, the shares may include a large constant offset, beside which any
        // lead would look like noise. Their size is then used only if nothing else gives a scale.
        let usually_tie = summary.mode.abs() <= shares_tolerance;
        let (unseen, unseen_without_spread) = if bounds.has_any() {
            (from_shares, from_shares)
        } else if usually_tie {
            let widest_range = from_lead.max(self.summary.range).max(other.summary.range);
            (Distances::symmetric(widest_range), from_shares)
        } else {
            let distances = Distances::symmetric(from_lead);
            (distances, distances)
        };

        Self {
            mean: self.mean - other.mean,
            differs: summary.differing_groups(Some(0.0), &influences, &results),
            influences,
            results,
            trials: self.trials.min(other.trials),
            summary,
            unseen,
            unseen_without_spread,
        }
    }

    /// Returns each group of rounds' contribution to the error of the estimate (its influence
    /// value), leaving out the groups that have no dive in this scenario.
    pub fn played_influences(&self) -> impl Iterator<Item = f64> {
        self.influences.iter().flatten().copied()
    }

    /// Estimates the standard deviation of a single dive, as the standard error of the mean times
    /// the square root of the number of trials.
    pub fn standard_deviation(&self) -> f64 {
        // `hypot` gives the root of a sum of squares without overflow or underflow.
        let standard_error = self.played_influences().fold(0.0, libm::hypot);
        standard_error * self.trials.sqrt()
    }
}

/// Returns how far from `share` the result of an unseen disaster or windfall might lie.
///
/// On a side where the game has a bound, that is the distance to the bound. On a side without a
/// bound, it is the largest of the share, the range of the results and the other bound, in size.
fn unseen_distances(share: f64, summary: Summary, bounds: Bounds) -> Distances {
    let mut scale = summary.range.abs().max(0.0);
    for bound in [bounds.lower, bounds.upper].into_iter().flatten() {
        scale = bound.abs().max(scale);
    }
    // In a game without bounds, the share may include a large constant offset. Its size is then used
    // only if the results have no spread.
    if bounds.has_any() || summary.range <= summary.tolerance {
        scale = share.abs().max(scale);
    }
    // If every figure is 0, the only scale left is 1 in the game's own units.
    if scale == 0.0 {
        scale = 1.0 / SUM_SCALE;
    }

    let distance_to = |bound: Option<f64>| bound.map_or(scale, |bound| (bound - share).abs());
    Distances {
        below: distance_to(bounds.lower),
        above: distance_to(bounds.upper),
    }
}
