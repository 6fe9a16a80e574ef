//! The range of values that a share or a lead can take.

use super::Estimate;

/// The lower and upper bounds of a figure. A bound is `None` if the game does not have it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub lower: Option<f64>,
    pub upper: Option<f64>,
}

impl Bounds {
    /// Returns whether at least one of the two bounds is known.
    pub fn has_any(self) -> bool {
        self.lower.is_some() || self.upper.is_some()
    }

    /// Returns the bounds of the difference between two figures that each have these bounds.
    pub fn of_difference(self) -> Self {
        let (Some(lower), Some(upper)) = (self.lower, self.upper) else {
            return Self::default();
        };
        let range = upper - lower;
        Self {
            lower: Some(-range),
            upper: Some(range),
        }
    }

    /// Cuts off the parts of an estimate's interval that lie outside the bounds.
    ///
    /// If the point estimate itself lies beyond a bound, the game has declared that bound wrongly,
    /// and the bound is ignored.
    pub fn clip(self, mut estimate: Estimate) -> Estimate {
        let lower = self.lower.filter(|&lower| lower <= estimate.mean);
        let upper = self.upper.filter(|&upper| upper >= estimate.mean);
        estimate.low = estimate.low.max(lower.unwrap_or(f64::NEG_INFINITY));
        estimate.high = estimate.high.min(upper.unwrap_or(f64::INFINITY));
        estimate
    }
}
