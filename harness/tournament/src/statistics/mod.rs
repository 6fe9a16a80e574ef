//! Shares and paired leads, with confidence intervals that allow for rare outcomes.
//!
//! An estimate is made in four steps, each of which has a file:
//!
//! 1. [`tally`] keeps running sums of the dives' values and weights.
//! 2. [`stratum`] estimates the share in one scenario with a ratio estimator, and finds how much
//!    each seed influences that estimate. A suite is a stratified sample, whose strata are its
//!    scenarios.
//! 3. [`student`] averages the strata, and turns the influence values into Student's interval.
//! 4. [`widening`] widens that interval for small samples, skew and outcomes that were never seen.
//!
//! The same seeds must give the same bytes in every result file, so the order of the floating-point
//! operations in these files matters.

mod bounds;
mod stratum;
mod student;
mod tally;
mod widening;

use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use tally::FloorRule;
pub use tally::Tally;

/// Values are divided by this number, 2⁶⁴, before they are summed, so that no sum can overflow.
/// Dividing by a power of two changes only the exponent, and so adds no rounding error.
pub(crate) const SUM_SCALE: f64 = (1_u128 << 64) as f64;

/// Whether the scenarios of one round are played on the same seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sampling {
    /// All the trials of a round have one seed. Their results may be correlated, so the whole round
    /// is one observation.
    SharedSeeds,
    /// Every trial has a seed of its own, and is an independent observation.
    DistinctSeeds,
}

/// An estimated figure, such as a share or a lead, with its 95% confidence interval.
///
/// The interval need not be symmetric. It is infinite if the estimate rests on one seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The point estimate of the figure.
    pub mean: f64,
    /// The lower end of the confidence interval.
    #[serde(deserialize_with = "deserialize_low")]
    pub low: f64,
    /// The upper end of the confidence interval.
    #[serde(deserialize_with = "deserialize_high")]
    pub high: f64,
    /// The number of seeds that differ, if there are too few of them to trust the interval.
    ///
    /// For a share, a seed differs if its result is not the most common result. For a lead, a seed
    /// differs if the two candidates got different results on it. The interval of a lead that rests
    /// on so few seeds always includes 0.
    #[serde(skip)]
    pub few_differ: Option<usize>,
    /// For a lead, the number of paired dives, if the two candidates had the same result in all of
    /// them. The interval then shows only what an unseen dive might do, so reports print "identical
    /// on all N dives" in its place.
    #[serde(skip)]
    pub identical_on: Option<u64>,
}

/// Reads the lower end of an interval. JSON has no infinity, and stores an infinite end as `null`.
fn deserialize_low<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::NEG_INFINITY))
}

/// Reads the upper end of an interval, where `null` stands for infinity.
fn deserialize_high<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::INFINITY))
}

/// Rounds a predicted count, such as the dives that a test still needs, to two significant digits.
/// Returns `None` if the count is not finite.
pub fn rough_count(count: f64) -> Option<u64> {
    let rounded: f64 = format!("{count:.1e}").parse().ok()?;
    if rounded.is_finite() {
        Some(rounded.ceil() as u64)
    } else {
        None
    }
}

impl Estimate {
    /// Returns `mean` with Student's 95% confidence interval.
    ///
    /// `variance` is the variance of the mean, which is its squared standard error. With less than
    /// one degree of freedom, the interval is infinite.
    pub fn new(mean: f64, variance: f64, degrees_of_freedom: f64) -> Self {
        Self::symmetric(mean, student::half_width(variance, degrees_of_freedom))
    }

    /// Returns `mean` with an interval that extends `half_width` to either side.
    fn symmetric(mean: f64, half_width: f64) -> Self {
        // Adding 0 turns -0 into 0, which would otherwise be printed with its sign.
        Self {
            mean: mean + 0.0,
            low: mean - half_width + 0.0,
            high: mean + half_width + 0.0,
            ..Self::default()
        }
    }

    /// Converts an estimate that was computed from scaled sums back to the game's own units. A
    /// finite number that would overflow becomes the largest finite number of its sign.
    fn unscaled(self) -> Self {
        let unscale = |scaled: f64| {
            if scaled.is_finite() {
                (scaled * SUM_SCALE).clamp(f64::MIN, f64::MAX)
            } else {
                scaled
            }
        };
        Self {
            mean: unscale(self.mean),
            low: unscale(self.low),
            high: unscale(self.high),
            ..self
        }
    }

    /// Returns whether the confidence interval excludes 0, so that the figure's sign is clear.
    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}
