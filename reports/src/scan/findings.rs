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
    /// The same as a sentence, unless the profile is flat.
    pub detail: Option<String>,
}

impl Findings {
    /// Reads a profile over these axes.
    pub fn new(terms: &Terms, axes: &[Axis], profile: &Profile) -> Self {
        let unit = Unit::of(terms);
        let is_flat =
            profile.points.len() > 1 && profile.points.iter().all(|it| it.is_as_good_as_best);
        let gaps = profile.points.iter().filter_map(|point| point.behind_best);
        let widest = gaps.max_by(|a, b| a.mean.total_cmp(&b.mean));
        let headline = match profile
            .best()
            .and_then(|best| Some((best, best.share?, widest?)))
        {
            None => format!("No point has a {}.", terms.measure),
            Some((_, share, widest)) if is_flat => format!(
                "Flat: none of the {} is clearly worse than the best, {}. The widest gap is {}{}.",
                count(profile.points.len() as u64, "point"),
                unit.level(share.mean),
                unit.distance(widest.mean),
                unit.difference_suffix(),
            ),
            Some((best, share, _)) => {
                let place = axes.iter().zip(&best.values);
                let place = place.map(|(axis, at)| format!("{} = {at}", axis.parameter.name));
                let (level, interval) = (unit.level(share.mean), unit.level_interval(share));
                format!(
                    "Best at {}: {level} ({interval}).",
                    Vec::from_iter(place).join(", ")
                )
            }
        };
        let as_good = Vec::from_iter((0..axes.len()).map(|axis| as_good(profile, axis)));
        let detail = (!is_flat && profile.best().is_some()).then(|| {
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
    figures::as_good(points.map(|it| (&it.values[axis], it.is_as_good_as_best)))
}
