//! Widens Student's interval for rare outcomes, of which a sample holds too few or none.
//!
//! A good player scores about the same on most seeds, and has a disaster on a few. A sample that
//! misses the disasters has both too high a mean and too small a variance, so Student's interval
//! often misses the true mean.
//!
//! The remedy is the idea behind Wilson's score interval: judge a possible true mean by the variance
//! that the sample would have if that mean were true. Suppose that the true mean lies a distance d
//! from the sample's, because the sample lacks some rare outcomes that each move the mean by j. It
//! then lacks d / j of them, and they would add d × j to the variance of the mean. If Student's
//! half-width is h, the interval therefore ends where
//!
//! ```text
//! d² = h² + z² × j × d        (z = 1.96)
//! ```
//!
//! Each side of the interval has its own j. It is the larger of the size that the sample's skew
//! suggests and, where results tie, the size of an outcome that the game allows but the sample does
//! not show. `docs/intervals.md` has the measured coverage of these intervals.

use super::stratum::{Distances, Stratum};
use super::{Estimate, Sampling, student};

/// The square of the 97.5% quantile of the normal distribution.
const Z_SQUARED: f64 = 3.841_459;
/// The sample's skew is multiplied by this factor, because a sample tends to understate the skew.
const SKEW_FACTOR: f64 = 1.3;
/// The fraction by which each side of an interval grows for the very smallest samples.
const SMALL_SAMPLE_WIDENING: f64 = 0.45;
/// The number of observations at which an interval is widened by half of [`SMALL_SAMPLE_WIDENING`].
/// Larger samples are widened less.
const SMALL_SAMPLE_MIDPOINT: f64 = 24.0;
/// Once this many results differ from their scenario's mode, the sample is taken to show the whole
/// distribution, and there is no allowance for unseen outcomes.
const ENOUGH_NON_MODAL_RESULTS: f64 = 30.0;
/// An interval is marked as unreliable if the results differ on fewer seeds than this. Four seeds
/// would all favour one given candidate by chance 1 time in 16, which is more often than 5%.
const ENOUGH_DIFFERING_SEEDS: usize = 5;

/// Widens Student's interval `student` to allow for a small sample, for skew, and for rare outcomes
/// that the sample lacks. `strata` are the scenarios' estimates, of which `student` is the mean.
pub(super) fn widen(student: Estimate, strata: &[Stratum], sampling: Sampling) -> Estimate {
    let influences = student::influences_on_sum(strata, sampling);
    let half_width = student.high - student.mean;
    let differing = count_differing(strata, sampling);

    let lacks_spread = differing == 0 || half_width <= strata[0].summary.tolerance;
    let unseen = unseen_influence(strata, sampling, |stratum| {
        if lacks_spread {
            stratum.unseen_without_spread
        } else {
            discounted_unless_tied(stratum)
        }
    });
    let skew = skew_influence(&influences) / strata.len() as f64;

    let least = half_width * small_sample_factor(influences.len());
    // If all influence values are 0, `skew` is NaN, which `max` ignores.
    let below = least.max(score_distance(half_width, unseen.below.max(-skew)));
    let above = least.max(score_distance(half_width, unseen.above.max(skew)));

    let few_differ = if differing < ENOUGH_DIFFERING_SEEDS.min(influences.len()) {
        Some(differing)
    } else {
        None
    };
    Estimate {
        mean: student.mean,
        low: student.mean - below,
        high: student.mean + above,
        few_differ,
        identical_on: None,
    }
}

/// Returns the distance from the mean to one end of the score interval, which is the positive root
/// d of d² = h² + z² × j × d. Here h is Student's `half_width`, and j is `rare_influence`, the
/// amount by which one rare outcome moves the mean.
fn score_distance(half_width: f64, rare_influence: f64) -> f64 {
    let shift = Z_SQUARED / 2.0 * rare_influence;
    shift + libm::hypot(shift, half_width)
}

/// Returns the factor by which an interval grows because a small sample cannot show the tails of
/// its distribution. For n observations it is 1 + 0.45 / (1 + (n / 24)⁴).
fn small_sample_factor(observations: usize) -> f64 {
    let ratio = observations as f64 / SMALL_SAMPLE_MIDPOINT;
    let squared = ratio * ratio;
    1.0 + SMALL_SAMPLE_WIDENING / (1.0 + squared * squared)
}

/// Counts the independent observations that differ, in the sense of [`Estimate::few_differ`].
fn count_differing(strata: &[Stratum], sampling: Sampling) -> usize {
    match sampling {
        Sampling::SharedSeeds => (0..strata[0].differs.len())
            .filter(|&group| strata.iter().any(|stratum| stratum.differs[group]))
            .count(),
        Sampling::DistinctSeeds => strata
            .iter()
            .flat_map(|stratum| &stratum.differs)
            .filter(|&&differs| differs)
            .count(),
    }
}

/// Estimates the influence value of one outcome in the sample's long tail. The result is negative
/// if the long tail is the lower one.
///
/// The estimate is Σ x³ / Σ x² over the influence values x, times [`SKEW_FACTOR`]. If a few equal
/// outliers dominate the sample, that ratio is the influence value of one of them. If the sample is
/// symmetric, the ratio is 0.
fn skew_influence(influences: &[f64]) -> f64 {
    // Dividing by the largest value keeps the cubes from overflowing or underflowing.
    let largest = influences
        .iter()
        .map(|influence| influence.abs())
        .fold(f64::MIN_POSITIVE, f64::max);
    let scaled = influences.iter().map(|influence| influence / largest);
    let sum_of_cubes: f64 = scaled.clone().map(|x| x * x * x).sum();
    let sum_of_squares: f64 = scaled.map(|x| x * x).sum();
    SKEW_FACTOR * (sum_of_cubes / sum_of_squares) * largest
}

/// Returns how far from a scenario's estimate an unseen outcome might lie, scaled by the square of
/// the fraction of results that equal the most common result. Many equal results suggest a player
/// that has one usual result and rare exceptions.
fn discounted_unless_tied(stratum: &Stratum) -> Distances {
    // The first occurrence of the mode is no tie, so the fraction is 0 if all results are distinct.
    let ties = stratum.summary.mode_count.saturating_sub(1);
    let possible_ties = stratum.summary.count.max(2) - 1;
    let fraction = ties as f64 / possible_ties as f64;
    Distances {
        below: stratum.unseen.below * fraction * fraction,
        above: stratum.unseen.above * fraction * fraction,
    }
}

/// Returns how far one unseen disaster or windfall would move the mean of the strata.
/// `distances_in` gives the size of such an outcome in one stratum.
///
/// If all n results are equal, this leads to Wilson's interval for no events in n trials. That
/// allows an event a chance of z² / (n + z²), which is close to the rule of three's 3 / n.
fn unseen_influence(
    strata: &[Stratum],
    sampling: Sampling,
    distances_in: impl Fn(&Stratum) -> Distances,
) -> Distances {
    let below = mean_over(strata, |stratum| distances_in(stratum).below);
    let above = mean_over(strata, |stratum| distances_in(stratum).above);

    // The allowance fades out as the sample shows more results other than the usual one.
    let non_modal: usize = strata
        .iter()
        .map(|stratum| stratum.summary.count - stratum.summary.mode_count)
        .sum();
    let fade = (1.0 - non_modal as f64 / ENOUGH_NON_MODAL_RESULTS).max(0.0);

    let trials = mean_over(strata, |stratum| stratum.trials);
    let scenarios = strata.len() as f64;
    let effective_sample_size = match sampling {
        // A bad seed may strike one scenario or all of them, so a round is worth between one trial
        // and one for each scenario. The square root is the geometric mean of those two extremes.
        Sampling::SharedSeeds => (trials + Z_SQUARED) * scenarios.sqrt(),
        Sampling::DistinctSeeds => trials * scenarios + Z_SQUARED,
    };
    Distances {
        below: fade * below / effective_sample_size,
        above: fade * above / effective_sample_size,
    }
}

/// Returns the mean of one figure over all the strata.
fn mean_over(strata: &[Stratum], figure: impl Fn(&Stratum) -> f64) -> f64 {
    strata.iter().map(figure).sum::<f64>() / strata.len() as f64
}
