//! Looks up facts in a tuning run's result that several sections of its report need.

use isnork_parameters::{Case, Value};
use tuner::{Curve, Estimate, Finding, Level, Tuning};

use crate::good_values::{GoodValues, RatedValue};

/// Returns the column heading for the search's answer: `Rejected` if the final test turned the
/// answer down, and otherwise `Tuned`.
pub(super) fn answer_heading(tuning: &Tuning) -> &'static str {
    if tuning.rejected.is_some() {
        "Rejected"
    } else {
        "Tuned"
    }
}

/// Returns the curve that shows how the result changes with one parameter. A parameter has none if
/// it was fixed or inactive, or if the run is unfinished.
pub(super) fn curve<'a>(tuning: &'a Tuning, finding: &Finding) -> Option<&'a Curve> {
    let mut curves = tuning.explanation.curves.iter();
    curves.find(|curve| curve.parameter == finding.parameter.name)
}

/// Returns the values that the cases of [`Tuning::best`] give to a parameter.
fn case_values<'a>(tuning: &'a Tuning, finding: &Finding) -> Vec<&'a Value> {
    let assignments = tuning.best.cases().iter().flat_map(Case::values);
    assignments
        .filter(|(name, _)| *name == finding.parameter.name)
        .map(|(_, value)| value)
        .collect()
}

/// Returns whether a case of [`Tuning::best`] sets the parameter, so that its value depends on the
/// scenario.
pub(super) fn is_set_by_a_case(tuning: &Tuning, finding: &Finding) -> bool {
    !case_values(tuning, finding).is_empty()
}

/// Rates the values on a curve by whether they are as good as the best.
pub(super) fn good_values(curve: &Curve) -> GoodValues<'_> {
    let values = curve.points.iter().map(|point| RatedValue {
        value: &point.value,
        is_as_good_as_best: point.is_as_good_as_best,
    });
    GoodValues {
        values: values.collect(),
        is_flat: curve.is_flat,
    }
}

/// Returns the gain from replacing a parameter's tuned value by the value that is best for `level`,
/// which is the scenarios with one value of a setting, such as `n = 5`. The gain is for those
/// scenarios only. Returns `None` unless its confidence interval lies above 0.
pub(super) fn level_gain(tuning: &Tuning, level: &Level) -> Option<Estimate> {
    let mut points = level.curve.points.iter();
    let mut gain = points.find(|point| point.value == level.best)?.change;

    // A curve holds changes in the measure. Where lower is better, a gain is the negated change.
    let sign = tuning.description.goal.sign();
    let (one_end, other_end) = (sign * gain.low, sign * gain.high);
    gain.mean *= sign;
    gain.low = one_end.min(other_end);
    gain.high = one_end.max(other_end);

    if gain.low > 0.0 { Some(gain) } else { None }
}
