use crate::figures::Unit;
use isnork_tournament::Estimate;

const WANTED_STEPS: f64 = 5.0;

/// A share can be hugely negative. Below this it is left off the scale, or it would flatten the rest.
const LOWEST_SHARE: f64 = -0.5;

/// A linear axis that starts and ends on round figures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    first: f64,
    steps: u32,
    step: f64,
    unit: Unit,
    is_of_differences: bool,
}

impl Scale {
    /// The shortest scale that holds the finite `values`.
    pub(crate) fn covering(unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (mut low, mut high) = finite
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.0, 1.0));
        if high - low <= 1e-9 * high.abs() {
            let margin = if high == 0.0 { 0.01 } else { 0.1 * high.abs() };
            (low, high) = (low - margin, high + margin);
        }
        let least_step = high / WANTED_STEPS - low / WANTED_STEPS;
        let decade = 10_f64.powf(least_step.log10().floor());
        let step = decade
            * [1.0, 2.0, 5.0]
                .into_iter()
                .find(|round| round * decade >= least_step)
                .unwrap_or(10.0);
        let first = (low / step).floor();
        Self {
            first,
            steps: ((high / step).ceil() - first).clamp(1.0, 2.0 * WANTED_STEPS) as u32,
            step,
            unit,
            is_of_differences: false,
        }
    }

    /// As [`Self::covering`], for levels of a game's measure.
    pub(crate) fn for_levels(unit: Unit, values: impl Iterator<Item = f64> + Clone) -> Self {
        let has_outliers =
            unit == Unit::Percent && values.clone().any(|value| value < LOWEST_SHARE);
        if has_outliers && values.clone().any(|value| value > 0.0) {
            // Just below 0, so that a marker at the scale's end is not taken for 0.
            return Self::covering(
                unit,
                values.map(|value| if value < LOWEST_SHARE { -0.01 } else { value }),
            );
        }
        Self::covering(unit, values)
    }

    /// The same scale for differences, which between percentages are plain numbers.
    pub(crate) fn of_differences(self) -> Self {
        Self {
            is_of_differences: true,
            ..self
        }
    }

    /// How far along `value` lies, from 0 to 100. What is off the scale stands at its end.
    pub(crate) fn position(self, value: f64) -> f64 {
        let position = self.unbounded(value);
        if position.is_nan() {
            0.0
        } else {
            position.clamp(0.0, 100.0)
        }
    }

    pub(crate) fn holds(self, value: f64) -> bool {
        (-0.01..=100.01).contains(&self.unbounded(value))
    }

    fn unbounded(self, value: f64) -> f64 {
        100.0 * (value / self.step - self.first) / f64::from(self.steps)
    }

    /// A level or a difference, whichever the scale is of.
    pub(crate) fn figure(self, value: f64) -> String {
        if self.is_of_differences {
            self.unit.difference(value)
        } else {
            self.unit.level(value)
        }
    }

    pub(crate) fn interval(self, estimate: Estimate) -> String {
        if self.is_of_differences {
            self.unit.difference_interval(estimate)
        } else {
            self.unit.level_interval(estimate)
        }
    }

    pub(super) fn round_figures(self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(move |index| (self.first + f64::from(index)) * self.step)
    }

    /// Each round figure's position and label.
    pub(crate) fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        self.round_figures().map(move |value| {
            let label = self.unit.tick(value, self.step);
            (
                self.position(value),
                if self.is_of_differences {
                    label.replace('%', "")
                } else {
                    label
                },
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(unit: Unit, values: &[f64], expected: &str) {
        let labels: Vec<_> = Scale::for_levels(unit, values.iter().copied())
            .ticks()
            .map(|tick| tick.1)
            .collect();
        assert_eq!(labels.join(" "), expected);
    }

    #[test]
    fn scales_are_round_and_survive_odd_figures() {
        check(Unit::Plain, &[3.0, 17.0], "0 5 10 15 20");
        check(
            Unit::Plain,
            &[100.0, f64::INFINITY, f64::NAN],
            "90 95 100 105 110",
        );
        check(Unit::Plain, &[], "0 0.2 0.4 0.6 0.8 1.0");
        check(Unit::Percent, &[0.78, -40.0], "−20% 0% 20% 40% 60% 80%");
        check(
            Unit::Percent,
            &[-2.0, -4.0],
            "−400% −350% −300% −250% −200%",
        );
    }
}
