//! Shares and paired leads, with intervals that allow for rare outcomes.

mod widening;
mod tally;

use serde::{Deserialize, Deserializer, Serialize};

pub use tally::Tally;

/// A figure with its 95% confidence interval, which is infinite if it rests on one seed. The
/// interval need not be symmetric.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub mean: f64,
    /// The interval's lower end.
    #[serde(deserialize_with = "end::<_, -1>")]
    pub low: f64,
    /// The interval's upper end.
    #[serde(deserialize_with = "end::<_, 1>")]
    pub high: f64,
    /// The number of seeds that differ, if they are too few to go by. For a share they differ from
    /// its commonest result. For a lead the two results differ, and the interval then includes 0.
    #[serde(skip)]
    pub few_differ: Option<usize>,
    /// For a lead, the number of dives, if the two had the same result in every one. The interval
    /// then shows only what an unseen dive might do, so reports give these words in its place.
    #[serde(skip)]
    pub identical_on: Option<u64>,
}

/// Sums are kept in this unit, so that none overflows. As a power of two it changes no digit.
pub(crate) const UNIT: f64 = (1_u128 << 64) as f64;

/// JSON has `null` for an infinite end.
fn end<'de, D: Deserializer<'de>, const SIGN: i8>(from: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(f64::from(SIGN) * f64::INFINITY))
}

impl Estimate {
    /// Student's interval, from the variance of the mean and its degrees of freedom.
    pub fn new(mean: f64, variance: f64, freedom: f64) -> Self {
        let margin = if freedom >= 1.0 {
            student_quantile(freedom) * variance.sqrt()
        } else {
            f64::INFINITY
        };
        // Adding 0 turns -0 into 0.
        Self {
            mean: mean + 0.0,
            low: mean - margin + 0.0,
            high: mean + margin + 0.0,
            ..Self::default()
        }
    }

    /// The same in a unit that is `factor` times as small. What would overflow stays finite.
    pub(crate) fn times(self, factor: f64) -> Self {
        let [mean, low, high] = [self.mean, self.low, self.high].map(|it| match it.is_finite() {
            true => (it * factor).clamp(f64::MIN, f64::MAX),
            false => it,
        });
        Self {
            mean,
            low,
            high,
            ..self
        }
    }

    /// Whether the figure differs from 0 by more than noise.
    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// The 97.5% point of Student's t. It uses arithmetic alone, so every processor agrees.
fn student_quantile(freedom: f64) -> f64 {
    const FEW: [f64; 4] = [12.706_205, 4.302_653, 3.182_446, 2.776_445];
    // The expansion round the normal quantile, in powers of 1 / freedom.
    const SERIES: [f64; 5] = [1.959_964, 2.372_272, 2.822_499, 2.555_850, 1.589_534];
    match FEW.get(freedom as usize - 1) {
        Some(&quantile) => quantile,
        None => SERIES
            .iter()
            .rev()
            .fold(0.0, |sum, term| sum / freedom + term),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn quantiles_match_the_tables() {
        for (freedom, quantile) in [(1.0, 12.706), (5.0, 2.571), (10.0, 2.228), (99.0, 1.984)] {
            assert!(
                (super::student_quantile(freedom) - quantile).abs() < 1e-3,
                "{freedom}"
            );
        }
    }
}
