//! What a scan shows, in words.

use crate::figures::{self, Unit, count};
use isnork_parameters::Value;
use isnork_tournament::Terms;
use isnork_tournament::scan::{Axis, Point, Profile};

/// What one [`Profile`] of a scan shows, for the page and the terminal alike.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Findings {
    /// The best point and its figure, or that the profile is flat.
    pub headline: String,
    /// For each parameter, the values that are as good as the best while the other stays put.
    pub as_good: Vec<String>,
    /// The same as a sentence, unless all are.
    pub detail: Option<String>,
}

impl Findings {
    /// Reads a profile over these axes.
    pub fn new(terms: &Terms, axes: &[Axis], profile: &Profile) -> Self {
        let unit = Unit::of(terms);
        let is_level =
            profile.points.len() > 1 && profile.points.iter().all(|it| it.is_as_good_as_best);
        let gaps = profile.points.iter().filter_map(|point| point.behind_best);
        let widest = gaps
            .filter(|it| it.identical_on.is_none())
            .map(|it| it.high);
        let widest = widest.fold(0.0, f64::max);
        let gap = unit.distance(widest) + unit.difference_suffix();
        let place = |point: &Point| {
            let place = axes.iter().zip(&point.values);
            let place = place.map(|(axis, at)| format!("{} = {at}", axis.parameter.name));
            let share = point.share.unwrap_or_default();
            let (level, interval) = (unit.level(share.mean), unit.level_interval(share));
            let failures = match point.failures {
                0 => String::new(),
                failures => format!(", but {} failed", count(failures, &terms.trial)),
            };
            format!(
                "{}: {level} ({interval}){failures}",
                Vec::from_iter(place).join(", ")
            )
        };
        let points = count(profile.points.len() as u64, "point");
        let headline = match (profile.best(), profile.ahead_but_failing()) {
            (None, _) => format!("No point has a {}.", terms.measure),
            (Some(best), Some(ahead)) => format!(
                "The good points fail. The top is at {}. The best of those that failed least is clearly worse, at {}.",
                place(ahead),
                place(best)
            ),
            _ if profile.is_flat && widest == 0.0 => {
                format!("Flat: the {points} played identically.")
            }
            _ if profile.is_flat => {
                format!("Flat: none of the {points} is more than {gap} behind the best.")
            }
            _ if is_level => format!(
                "Too few {}s to tell: none of the {points} is clearly behind the best{}. Play more seeds.",
                terms.trial,
                if widest.is_finite() {
                    format!(", but one may be by {gap}")
                } else {
                    String::new()
                },
            ),
            (Some(best), _) => format!("Best at {}.", place(best)),
        };
        let as_good = Vec::from_iter((0..axes.len()).map(|axis| as_good(profile, axis)));
        let detail =
            (!is_level && profile.best().is_some_and(|it| it.is_as_good_as_best)).then(|| {
                let parts = axes.iter().zip(&as_good);
                let parts = parts.map(|(axis, values)| format!("{} {values}", axis.parameter.name));
                let how = if axes.len() > 1 {
                    ", moving one at a time"
                } else {
                    ""
                };
                format!(
                    "As good as the best{how}: {}.",
                    Vec::from_iter(parts).join("; ")
                )
            });
        Self {
            headline,
            as_good,
            detail,
        }
    }
}

/// The points along one axis through the best, with numbers in rising order.
pub(super) fn line(profile: &Profile, axis: usize) -> Vec<&Point> {
    let mut points = profile.through_best(axis);
    points.sort_by(|a, b| match (&a.values[axis], &b.values[axis]) {
        (Value::Real(a), Value::Real(b)) => a.total_cmp(b),
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        _ => std::cmp::Ordering::Equal,
    });
    points
}

fn as_good(profile: &Profile, axis: usize) -> String {
    let points = line(profile, axis).into_iter();
    figures::as_good(
        points.map(|it| (&it.values[axis], it.is_as_good_as_best)),
        profile.is_flat,
    )
}
