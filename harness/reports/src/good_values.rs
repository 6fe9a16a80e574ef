//! Describes which values of a parameter are as good as the best, for scans and tuning runs.

use isnork_parameters::Value;

use crate::figures::value;

/// A description lists at most this many values or ranges, and counts the rest.
const MOST_LISTED: usize = 5;

/// One value at which a parameter was measured.
pub(crate) struct RatedValue<'a> {
    pub(crate) value: &'a Value,
    /// Whether this value of the parameter did not do clearly worse than the best value.
    pub(crate) is_as_good_as_best: bool,
}

/// The values at which one parameter was measured, and which of them are as good as the best.
pub(crate) struct GoodValues<'a> {
    /// The values. Numbers are in ascending order.
    pub(crate) values: Vec<RatedValue<'a>>,
    /// Whether the parameter hardly matters, because the results at all its values are known to be
    /// close.
    pub(crate) is_flat: bool,
}

impl GoodValues<'_> {
    /// Returns whether there were too few dives to tell the values apart. No value is then clearly
    /// worse than another, although the differences may be large.
    pub(crate) fn is_inconclusive(&self) -> bool {
        self.has_no_poor_value() && !self.is_flat
    }

    /// Returns whether there are several values, and all of them are as good as the best.
    fn has_no_poor_value(&self) -> bool {
        self.values.len() > 1 && self.values.iter().all(|rated| rated.is_as_good_as_best)
    }

    /// Lists the values that are as good as the best, such as `2 to 3.5, 6`. Neighbouring numbers
    /// are merged into a range.
    pub(crate) fn describe(&self) -> String {
        if self.has_no_poor_value() {
            let text = if self.is_flat {
                "any (flat)"
            } else {
                "cannot tell"
            };
            return text.to_owned();
        }

        let good_runs = self
            .values
            .chunk_by(|left, right| left.is_as_good_as_best == right.is_as_good_as_best)
            .filter(|run| run[0].is_as_good_as_best);
        let mut texts = Vec::new();
        for run in good_runs {
            if let [first, .., last] = run
                && matches!(first.value, Value::Real(_) | Value::Integer(_))
            {
                texts.push(format!("{} to {}", value(first.value), value(last.value)));
            } else {
                texts.extend(run.iter().map(|rated| value(rated.value)));
            }
        }

        if texts.is_empty() {
            return "none".to_owned();
        }
        if texts.len() > MOST_LISTED {
            let unlisted = texts.len() - MOST_LISTED;
            texts.truncate(MOST_LISTED);
            texts.push(format!("{unlisted} more"));
        }
        texts.join(", ")
    }
}
