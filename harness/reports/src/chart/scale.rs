//! Linear axes, which map figures to positions and choose round numbers for their ticks.

use isnork_tournament::Estimate;

use super::series::Fill;
use crate::figures::Unit;

/// A scale aims for about this many steps between its ticks.
const WANTED_STEPS: f64 = 5.0;

/// A chart's scale does not extend to shares below this limit, unless no share is positive. A
/// hugely negative share would otherwise squeeze all the other shares together.
const LOWEST_SHARE: f64 = -0.5;

/// A labelled mark on an axis.
pub(crate) struct Tick {
    /// The distance along the axis, from 0 to 100.
    pub(crate) position: f64,
    pub(crate) label: String,
}

/// A linear axis that starts and ends on round numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The value at the low end, as a multiple of `step`.
    first: f64,
    /// The number of steps from the low end to the high end.
    steps: u32,
    /// The difference between neighbouring ticks, which is 1, 2 or 5 times a power of ten.
    step: f64,
    unit: Unit,
    /// Whether the scale shows differences, such as gains, and not results themselves. Differences
    /// are written without a `%` sign.
    is_of_differences: bool,
}

impl Scale {
    /// Returns the shortest scale that contains all the finite `values`.
    pub(crate) fn covering(unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for value in values.into_iter().filter(|value| value.is_finite()) {
            low = low.min(value);
            high = high.max(value);
        }
        if low > high {
            // There are no finite values.
            (low, high) = (0.0, 1.0);
        } else if high - low <= 1e-9 * high.abs() {
            // The values are all equal, so the scale needs some room on each side of them.
            let margin = if high == 0.0 { 0.01 } else { 0.1 * high.abs() };
            (low, high) = (low - margin, high + margin);
        }

        // Dividing before subtracting avoids an overflow.
        let step = round_step(high / WANTED_STEPS - low / WANTED_STEPS);
        let first = (low / step).floor();
        Self {
            first,
            steps: ((high / step).ceil() - first).clamp(1.0, 2.0 * WANTED_STEPS) as u32,
            step,
            unit,
            is_of_differences: false,
        }
    }

    /// Returns a scale for values of a game's measure. If some shares are positive, those below
    /// [`LOWEST_SHARE`] are left off the scale.
    pub(crate) fn for_levels(unit: Unit, values: impl Iterator<Item = f64> + Clone) -> Self {
        let has_outliers =
            unit == Unit::Percent && values.clone().any(|value| value < LOWEST_SHARE);
        if has_outliers && values.clone().any(|value| value > 0.0) {
            // The scale reaches just below 0, so that a marker at its end is not mistaken for 0.
            let clipped = values.map(|value| if value < LOWEST_SHARE { -0.01 } else { value });
            return Self::covering(unit, clipped);
        }
        Self::covering(unit, values)
    }

    /// Returns a scale of differences that contains 0 and all the gains with their intervals.
    pub(crate) fn for_gains(unit: Unit, gains: impl Iterator<Item = Estimate>) -> Self {
        let figures = gains.flat_map(|gain| [gain.low, gain.mean, gain.high]);
        Self::covering(unit, figures.chain([0.0])).of_differences()
    }

    /// Returns a scale from 0 to 100, for a chart whose points already hold their positions.
    pub(crate) fn of_positions() -> Self {
        Self::covering(Unit::Plain, [0.0, 100.0])
    }

    /// Returns the same scale with its figures formatted as differences, which have no `%` sign.
    pub(crate) fn of_differences(self) -> Self {
        Self {
            is_of_differences: true,
            ..self
        }
    }

    /// Returns how far along the scale `value` lies, from 0 to 100. A value that is off the scale
    /// is placed at the nearer end, and NaN at 0.
    pub(crate) fn position(self, value: f64) -> f64 {
        let position = self.unclamped_position(value);
        if position.is_nan() {
            0.0
        } else {
            position.clamp(0.0, 100.0)
        }
    }

    /// Returns whether `value` lies on the scale, allowing for rounding errors at the ends.
    pub(crate) fn contains(self, value: f64) -> bool {
        (-0.01..=100.01).contains(&self.unclamped_position(value))
    }

    /// Returns how to paint the marker for `value`. It is hollow if the value is off the scale.
    pub(super) fn fill(self, value: f64) -> Fill {
        if self.contains(value) {
            Fill::Solid
        } else {
            Fill::Hollow
        }
    }

    fn unclamped_position(self, value: f64) -> f64 {
        100.0 * (value / self.step - self.first) / f64::from(self.steps)
    }

    /// Formats a figure on this scale, either as a value of the measure or as a difference.
    pub(crate) fn figure(self, value: f64) -> String {
        if self.is_of_differences {
            self.unit.difference(value)
        } else {
            self.unit.level(value)
        }
    }

    /// Formats the confidence interval of a figure on this scale.
    pub(crate) fn interval(self, estimate: Estimate) -> String {
        if self.is_of_differences {
            self.unit.difference_interval(estimate)
        } else {
            self.unit.level_interval(estimate)
        }
    }

    /// Returns the values at which the scale has ticks, in ascending order.
    pub(super) fn tick_values(self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(move |index| (self.first + f64::from(index)) * self.step)
    }

    /// Returns the scale's ticks, in ascending order.
    pub(crate) fn ticks(self) -> impl Iterator<Item = Tick> {
        self.tick_values().map(move |value| {
            let mut label = self.unit.tick(value, self.step);
            if self.is_of_differences {
                label = label.replace('%', "");
            }
            let position = self.position(value);
            Tick { position, label }
        })
    }
}

/// Returns the smallest step of 1, 2 or 5 times a power of ten that is at least `least_step`.
fn round_step(least_step: f64) -> f64 {
    let power_of_ten = 10_f64.powf(least_step.log10().floor());
    let multiple = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|multiple| multiple * power_of_ten >= least_step)
        .unwrap_or(10.0);
    power_of_ten * multiple
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_labels(unit: Unit, values: &[f64], expected: &str) {
        let labels: Vec<_> = Scale::for_levels(unit, values.iter().copied())
            .ticks()
            .map(|tick| tick.label)
            .collect();
        assert_eq!(labels.join(" "), expected);
    }

    #[test]
    fn scales_are_round_and_survive_odd_figures() {
        assert_labels(Unit::Plain, &[3.0, 17.0], "0 5 10 15 20");
        assert_labels(
            Unit::Plain,
            &[100.0, f64::INFINITY, f64::NAN],
            "90 95 100 105 110",
        );
        assert_labels(Unit::Plain, &[], "0 0.2 0.4 0.6 0.8 1.0");
        assert_labels(Unit::Percent, &[0.78, -40.0], "−20% 0% 20% 40% 60% 80%");
        assert_labels(
            Unit::Percent,
            &[-2.0, -4.0],
            "−400% −350% −300% −250% −200%",
        );
    }
}
