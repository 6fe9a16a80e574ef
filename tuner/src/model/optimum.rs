//! The best point that the surrogate knows of.

use rayon::prelude::*;

use super::{Model, Site};
use crate::cube::Point;

/// The newest observations, of which the best few are the elite.
const RECENT: usize = 150;
pub(crate) const ELITE: usize = 12;
/// The lower confidence bound lies this many standard deviations below the mean.
const CAUTION: f64 = 0.5;
const STEPS_PER_AXIS: usize = 12;
/// The most evaluations in a climb. The next batch's climb goes on from where it ends.
const MOST_STEPS: usize = 600;

impl Model {
    /// Of the points that were played lately, the best in these strata, the very best first.
    pub fn elite(&self, strata: &[usize]) -> Vec<Point> {
        let mut mean = self.surrogate.mean(strata);
        let recent = self
            .observations
            .blocks
            .iter()
            .rev()
            .flat_map(|it| &it.points);
        let recent = Vec::from_iter(recent.take(RECENT).map(|it| self.cube.snapped(it.clone())));
        let mut ranked: Vec<_> = recent.into_iter().map(|it| (mean(&it), it)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.dedup();
        ranked.into_iter().take(ELITE).map(|it| it.1).collect()
    }

    /// The point with the best lower confidence bound, among the `elite`, the tops of the mean that
    /// are reached from `origins`, and points between. A top can lie where nobody has played.
    pub fn cautious_top(&self, strata: &[usize], origins: &[Point], elite: &[Point]) -> Point {
        let tops: Vec<_> = origins
            .par_iter()
            .map(|it| self.climb(strata, it.clone()))
            .collect();
        let known = if elite.is_empty() { origins } else { elite };
        let halfway = |top: &Point| {
            self.cube.snapped(
                top.iter()
                    .zip(&known[0])
                    .map(|(a, b)| a.midpoint(*b))
                    .collect(),
            )
        };
        let between = Vec::from_iter(tops.iter().map(halfway));
        let points = [known, origins, &between, &tops].concat();
        let posterior = self.surrogate.predict(&Vec::from_iter(
            points.iter().map(|point| Site { strata, point }),
        ));
        let bound = |index: usize| {
            let usual = (0..known.len()).map(|it| (it, -1.0 / known.len() as f64));
            posterior
                .contrast(&Vec::from_iter(usual.chain([(index, 1.0)])))
                .at_least(CAUTION)
        };
        let bounds = (0..points.len()).map(|index| (bound(index), &points[index]));
        bounds
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(&origins[0], |it| it.1)
            .clone()
    }

    /// Compass search, with a step for each axis.
    pub fn climb(&self, strata: &[usize], mut point: Point) -> Point {
        let (axes, mut mean) = (&self.cube.axes, self.surrogate.mean(strata));
        let (mut height, mut steps) = (mean(&point), vec![0.1; axes.len()]);
        let mut left = (STEPS_PER_AXIS * axes.len() + 40).min(MOST_STEPS.max(2 * axes.len()));
        for index in (0..axes.len()).cycle() {
            let (from, step) = (point[index], &mut steps[index]);
            let places = match axes[index].categories() {
                Some(count) => {
                    Vec::from_iter((0..count).map(|it| (it as f64 + 0.5) / count as f64))
                }
                None => [1.0, -1.0]
                    .map(|it: f64| {
                        from + (it * *step).signum() * f64::abs(*step).max(axes[index].cell_width())
                    })
                    .into(),
            };
            *step *= 0.4;
            for place in places.into_iter().filter(|&it| it != from) {
                let mut moved = point.clone();
                moved[index] = place;
                let moved = self.cube.snapped(moved);
                let there = if moved == point { height } else { mean(&moved) };
                left = left.saturating_sub(1);
                if there > height {
                    (point, height, *step) = (moved, there, 1.5 * (place - from));
                    if axes[index].categories().is_none() {
                        break;
                    }
                }
            }
            if left == 0 {
                break;
            }
        }
        point
    }
}
