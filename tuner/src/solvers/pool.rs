//! Draws the pools of random points from which the acquisition rule chooses candidates.
//!
//! There are two kinds of pool, as in the TREGO method. A local pool fills the
//! [trust region](super::trust_region) around the *incumbent*, which is the best point so far. A
//! global pool has some points anywhere, so that the search can find a distant optimum. Its other
//! points lie near the incumbent, or near an *anchor*, which is another good point.
//!
//! If the objective has no noise, the local pool takes small steps from the anchors instead of filling
//! the trust region.

use std::cmp::Ordering;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::cube::{Cube, Point};
use crate::normals::normals;

/// The fraction of a global pool's points that are uniformly distributed.
const UNIFORM: f64 = 0.25;
/// The fraction of the points that step along the difference of two anchors, as in differential
/// evolution. Such steps follow a ridge.
const DIFFERENTIAL: f64 = 0.15;
/// The fraction of the points that move anywhere along one axis. Such steps show which parameters have
/// no effect, so that those can stay at their start values. All other points take a Gaussian step.
const ONE_AXIS: f64 = 0.2;
/// The probability that a step starts from the incumbent rather than from a random anchor.
const FROM_INCUMBENT: f64 = 0.6;
/// The smallest standard deviation of a Gaussian step, as a fraction of an axis's range.
const SMALLEST_STEP: f64 = 0.09;
/// The largest standard deviation of a Gaussian step, as a fraction of an axis's range.
const LARGEST_STEP: f64 = 0.6;

/// Draws `size` points with `draw`, and returns them sorted and without repeats.
pub(super) fn pool(size: usize, draw: impl FnMut() -> Point) -> Vec<Point> {
    let mut pool: Vec<Point> = std::iter::repeat_with(draw).take(size).collect();
    pool.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    pool.dedup();
    pool
}

/// The good points around which a global pool is drawn.
pub(super) struct Neighbourhood<'a> {
    pub cube: &'a Cube,
    pub incumbent: &'a Point,
    pub anchors: &'a [Point],
}

impl Neighbourhood<'_> {
    /// Draws one point: uniformly, or by a differential step, a step along one axis or a Gaussian step.
    pub fn draw(&self, generator: &mut ChaCha8Rng) -> Point {
        let [anchor, head, tail] = self.random_anchors(generator);
        let origin = if generator.random_bool(FROM_INCUMBENT) {
            self.incumbent
        } else {
            anchor
        };
        let kind: f64 = generator.random();
        let size: f64 = generator.random();

        let mut point = origin.clone();
        if kind < UNIFORM {
            point.fill_with(|| generator.random());
        } else if kind < UNIFORM + DIFFERENTIAL && head != tail {
            differential_step(&mut point, head, tail, size);
        } else if kind > 1.0 - ONE_AXIS {
            let axis = generator.random_range(0..point.len());
            point[axis] = generator.random();
        } else {
            // The standard deviation is log-uniform between its limits.
            let deviation = LARGEST_STEP * libm::pow(SMALLEST_STEP / LARGEST_STEP, size);
            self.gaussian_step(&mut point, deviation, generator);
        }
        self.cube.snapped(point)
    }

    /// Draws a differential step from one of the anchors. These steps shrink as the anchors converge.
    pub fn draw_fine_step(&self, generator: &mut ChaCha8Rng) -> Point {
        let [origin, head, tail] = self.random_anchors(generator);
        let mut point = origin.clone();
        differential_step(&mut point, head, tail, generator.random());
        self.cube.snapped(point)
    }

    /// Returns three anchors at random, which need not differ.
    fn random_anchors(&self, generator: &mut ChaCha8Rng) -> [&Point; 3] {
        std::array::from_fn(|_| self.anchors.choose(generator).unwrap_or(self.incumbent))
    }

    /// Adds normal noise with the standard deviation `deviation` to `point`. A categorical axis gets a
    /// random label instead, with a probability that grows with `deviation`.
    fn gaussian_step(&self, point: &mut Point, deviation: f64, generator: &mut ChaCha8Rng) {
        let axes = &self.cube.axes;
        let normals = normals(generator, axes.len());
        for ((place, axis), normal) in point.iter_mut().zip(axes).zip(normals) {
            if axis.categories().is_none() {
                // An integer needs a step that can reach its neighbours.
                *place += deviation.max(axis.cell_width() / 2.0) * normal;
            } else if generator.random_bool((2.0 * deviation).min(1.0)) {
                *place = generator.random();
            }
        }
    }
}

/// Moves `point` by `size` times the difference between `head` and `tail`.
fn differential_step(point: &mut Point, head: &Point, tail: &Point, size: f64) {
    for (place, (head, tail)) in point.iter_mut().zip(head.iter().zip(tail)) {
        *place += size * (head - tail);
    }
}
