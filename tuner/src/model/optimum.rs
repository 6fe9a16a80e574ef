//! Finds the best points according to the surrogate.

use rayon::prelude::*;

use super::{Model, Site};
use crate::axis::Axis;
use crate::cube::Point;

/// The number of points in the *elite*, which are the best points that were played recently.
pub(crate) const ELITE: usize = 12;
/// The elite is chosen from this many of the newest observations.
const RECENT: usize = 150;
/// The lower confidence bound lies this many standard deviations below the mean.
const CAUTION: f64 = 0.5;

/// A local search may try this many moves, plus [`MOVES_PER_AXIS`] for each axis.
const BASE_MOVES: usize = 40;
const MOVES_PER_AXIS: usize = 12;
/// The limit on those moves, unless it would allow fewer than two for each axis. The search after
/// the next batch continues from where this one ends.
const MOST_MOVES: usize = 600;
/// The first step along each axis, as a fraction of its range.
const FIRST_STEP: f64 = 0.1;
/// The factor on an axis's step after a move that improves the mean.
const STEP_GROWTH: f64 = 1.5;
/// The factor on an axis's step when no move along it improves the mean.
const STEP_SHRINKAGE: f64 = 0.4;

impl Model {
    /// Returns the recently played points with the highest posterior means in `strata`, best first.
    pub fn elite(&self, strata: &[usize]) -> Vec<Point> {
        let mut mean = self.surrogate.mean(strata);
        let newest_first = self
            .observations
            .blocks
            .iter()
            .rev()
            .flat_map(|block| &block.points);
        let mut ranked = Vec::new();
        for point in newest_first.take(RECENT) {
            let point = self.cube.snapped(point.clone());
            ranked.push((mean(&point), point));
        }
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        ranked.dedup();
        ranked
            .into_iter()
            .take(ELITE)
            .map(|(_, point)| point)
            .collect()
    }

    /// Returns the point with the highest lower confidence bound in `strata`.
    ///
    /// The contenders are the `elite`, the `origins`, the local maxima of the posterior mean that
    /// are reached from the origins, and the points halfway from those maxima to the best known
    /// point. A maximum can lie far from any dive, which is why the mean alone does not decide.
    pub fn cautious_optimum(&self, strata: &[usize], origins: &[Point], elite: &[Point]) -> Point {
        let maxima: Vec<Point> = origins
            .par_iter()
            .map(|origin| self.climb(strata, origin.clone()))
            .collect();
        let known = if elite.is_empty() { origins } else { elite };
        let halfway = |maximum: &Point| {
            let middle = maximum.iter().zip(&known[0]).map(|(a, b)| a.midpoint(*b));
            self.cube.snapped(middle.collect())
        };
        let midpoints: Vec<Point> = maxima.iter().map(halfway).collect();

        let points = [known, origins, &midpoints, &maxima].concat();
        let sites: Vec<Site> = points.iter().map(|point| Site { strata, point }).collect();
        let posterior = self.surrogate.predict(&sites);

        // Each bound is on the gain over the average known point, which cancels the unknown offset.
        let bound = |index: usize| {
            let baseline = (0..known.len()).map(|site| (site, -1.0 / known.len() as f64));
            let terms: Vec<_> = baseline.chain([(index, 1.0)]).collect();
            posterior.contrast(&terms).at_least(CAUTION)
        };
        let bounds: Vec<f64> = (0..points.len()).map(bound).collect();
        points[argmax(&bounds)].clone()
    }

    /// Climbs from `point` towards a local maximum of the posterior mean in `strata`. This is a
    /// compass search, which moves along one axis at a time and adapts a step size for each axis.
    pub fn climb(&self, strata: &[usize], mut point: Point) -> Point {
        let axes = &self.cube.axes;
        let mut mean = self.surrogate.mean(strata);
        let mut best_mean = mean(&point);
        let mut steps = vec![FIRST_STEP; axes.len()];
        let mut moves_left =
            (MOVES_PER_AXIS * axes.len() + BASE_MOVES).min(MOST_MOVES.max(2 * axes.len()));

        for (index, axis) in axes.iter().enumerate().cycle() {
            let from = point[index];
            let places = places_to_try(axis, from, steps[index]);
            steps[index] *= STEP_SHRINKAGE;
            for place in places.into_iter().filter(|&place| place != from) {
                let mut moved = point.clone();
                moved[index] = place;
                let moved = self.cube.snapped(moved);
                let moved_mean = if moved == point {
                    best_mean
                } else {
                    mean(&moved)
                };
                moves_left = moves_left.saturating_sub(1);
                if moved_mean > best_mean {
                    point = moved;
                    best_mean = moved_mean;
                    steps[index] = STEP_GROWTH * (place - from);
                    if axis.categories().is_none() {
                        break;
                    }
                }
            }
            if moves_left == 0 {
                break;
            }
        }
        point
    }
}

/// Returns the coordinates that a compass search tries on `axis`. Those are all labels of a
/// categorical axis, or else one `step` forwards and one backwards from `from`.
fn places_to_try(axis: &Axis, from: f64, step: f64) -> Vec<f64> {
    if let Some(count) = axis.categories() {
        return (0..count)
            .map(|label| (label as f64 + 0.5) / count as f64)
            .collect();
    }
    // A step along an integer axis must be long enough to reach the next value.
    let stride = step.signum() * step.abs().max(axis.cell_width());
    vec![from + stride, from - stride]
}

/// Returns the index of the largest of `values`. A tie goes to the last, and an empty list gives 0.
pub(crate) fn argmax(values: &[f64]) -> usize {
    (0..values.len())
        .max_by(|&a, &b| values[a].total_cmp(&values[b]))
        .unwrap_or(0)
}
