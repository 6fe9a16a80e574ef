//! Describes a scan's results in words, for both the report and the terminal.

use std::cmp::Ordering;

use isnork_parameters::Value;
use isnork_tournament::Terms;
use isnork_tournament::scan::{Axis, Point, Profile};

use crate::figures::{Unit, count};
use crate::good_values::{GoodValues, RatedValue};

/// The conclusions from one [`Profile`] of a scan, as text for the report and the terminal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// A sentence that gives the best point and its result, or says why no point stands out.
    pub headline: String,
    /// For each scanned parameter, the values that are as good as the best, such as `2 to 3.5`. In
    /// a scan of two parameters, the other parameter is held at its best value.
    pub as_good: Vec<String>,
    /// A sentence that lists [`Self::as_good`]. There is none if every point is as good as the
    /// best, or if no point is.
    pub detail: Option<String>,
    /// Whether there were too few dives to tell any of the points apart. No point should then be
    /// marked as being as good as the best, since the differences may be large.
    pub is_inconclusive: bool,
}

impl Findings {
    /// Draws the conclusions from a profile. `axes` are the parameters that were scanned.
    pub fn new(terms: &Terms, axes: &[Axis], profile: &Profile) -> Self {
        let as_good: Vec<_> = (0..axes.len())
            .map(|axis| good_values(profile, axis).describe())
            .collect();
        let has_good_point = profile.best().is_some_and(|best| best.is_as_good_as_best);
        let detail = if has_good_point && !has_no_poor_point(profile) {
            Some(list_good_values(axes, &as_good))
        } else {
            None
        };
        Self {
            headline: headline(terms, axes, profile),
            as_good,
            detail,
            is_inconclusive: has_no_poor_point(profile) && !profile.is_flat,
        }
    }
}

/// Returns whether the profile has several points, and all of them are as good as the best.
fn has_no_poor_point(profile: &Profile) -> bool {
    profile.points.len() > 1 && profile.points.iter().all(|point| point.is_as_good_as_best)
}

fn headline(terms: &Terms, axes: &[Axis], profile: &Profile) -> String {
    let Some(best) = profile.best() else {
        return format!("No point has a {}.", terms.measure);
    };
    if let Some(failing) = profile.ahead_but_failing() {
        return format!(
            "The good points fail. The best result is at {}. Among the points that failed least, \
             even the \
             best is clearly worse. It is at {}.",
            describe_point(terms, axes, failing),
            describe_point(terms, axes, best)
        );
    }

    let points = count(profile.points.len() as u64, "point");
    let widest_gap = widest_possible_gap(profile);
    let gap = Unit::of(terms).distance_with_unit(widest_gap);
    if profile.is_flat && widest_gap == 0.0 {
        format!("Flat: the {points} had identical results.")
    } else if profile.is_flat {
        format!("Flat: none of the {points} is more than {gap} behind the best.")
    } else if has_no_poor_point(profile) {
        let caveat = if widest_gap.is_finite() {
            format!(", but a gap could be as large as {gap}")
        } else {
            String::new()
        };
        format!(
            "Too few {}s to tell: none of the {points} is clearly behind the best{caveat}. Play \
             more seeds.",
            terms.trial
        )
    } else {
        format!("Best at {}.", describe_point(terms, axes, best))
    }
}

/// Returns the most by which any point of a scan may trail the best point. That is the highest
/// upper end among the confidence intervals of the gaps.
fn widest_possible_gap(profile: &Profile) -> f64 {
    profile
        .points
        .iter()
        .filter_map(|point| point.behind_best)
        .filter(|gap| gap.identical_on.is_none())
        .map(|gap| gap.high)
        .fold(0.0, f64::max)
}

/// Describes a point and its result, such as `caution = 3: 84.0% (80.1% to 87.9%)`.
fn describe_point(terms: &Terms, axes: &[Axis], point: &Point) -> String {
    let unit = Unit::of(terms);
    let assignments: Vec<_> = axes
        .iter()
        .zip(&point.values)
        .map(|(axis, value)| format!("{} = {value}", axis.parameter.name))
        .collect();
    let share = point.share.unwrap_or_default();
    let mut text = format!(
        "{}: {} (95% interval {})",
        assignments.join(", "),
        unit.level(share.mean),
        unit.level_interval(share)
    );
    if point.failures > 0 {
        text += &format!(", but {} failed", count(point.failures, &terms.trial));
    }
    text
}

/// Returns a sentence that names each parameter with its good values.
fn list_good_values(axes: &[Axis], as_good: &[String]) -> String {
    let parts: Vec<_> = axes
        .iter()
        .zip(as_good)
        .map(|(axis, values)| format!("{} ({values})", axis.parameter.name))
        .collect();
    let how = if axes.len() > 1 {
        ", changing one parameter at a time"
    } else {
        ""
    };
    format!("As good as the best{how}: {}.", parts.join(" and "))
}

/// Returns the points that differ from the best point only in the parameter with index `axis`. If
/// that parameter is numeric, the points are in ascending order of its value.
pub(super) fn slice_through_best(profile: &Profile, axis: usize) -> Vec<&Point> {
    let mut points = profile.through_best(axis);
    points.sort_by(
        |left, right| match (&left.values[axis], &right.values[axis]) {
            (Value::Real(left), Value::Real(right)) => left.total_cmp(right),
            (Value::Integer(left), Value::Integer(right)) => left.cmp(right),
            _ => Ordering::Equal,
        },
    );
    points
}

/// Returns the values of the parameter with index `axis`, each marked by whether it is as good as
/// the best. Any other parameter is [held at its best value](slice_through_best).
pub(super) fn good_values(profile: &Profile, axis: usize) -> GoodValues<'_> {
    let values = slice_through_best(profile, axis)
        .into_iter()
        .map(|point| RatedValue {
            value: &point.values[axis],
            is_as_good_as_best: point.is_as_good_as_best,
        })
        .collect();
    GoodValues {
        values,
        is_flat: profile.is_flat,
    }
}
