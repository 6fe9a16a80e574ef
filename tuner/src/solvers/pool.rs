//! Draws the pools of random points from which the acquisition rule chooses candidates.
//!
//! There are two kinds of pool, as in the TREGO method. A local pool fills the *trust region*, which
//! is a box around the *incumbent*, the best point so far. A global pool has some points anywhere, so
//! that the search can find a distant optimum. Its other points lie near the incumbent, or near an
//! *anchor*, which is another good point.

use std::cmp::Ordering;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::axis::Axis;
use crate::cube::{Cube, Point};
use crate::normals::normals;

/// How far the trust region reaches from the incumbent, as a fraction of an axis's range.
const TRUST_RADIUS: f64 = 0.25;
/// A point in the trust region leaves the incumbent along about this many axes, as in TuRBO.
const TRUST_AXES: f64 = 20.0;

/// The fraction of a global pool's points that are uniformly distributed.
const UNIFORM: f64 = 0.25;
/// The fraction of the points that step along the difference of two anchors, as in differential
/// evolution. Such steps follow a ridge. All other points take a Gaussian step.
const DIFFERENTIAL: f64 = 0.15;
/// The probability that a step starts from the incumbent rather than from a random anchor.
const FROM_INCUMBENT: f64 = 0.6;
/// The smallest standard deviation of a Gaussian step, as a fraction of an axis's range.
const SMALLEST_STEP: f64 = 0.09;
/// The largest standard deviation of a Gaussian step, as a fraction of an axis's range.
const LARGEST_STEP: f64 = 0.6;
/// Half of the Gaussian steps move only about this many axes.
const FEW_AXES: f64 = 3.0;

/// Where the points of a pool may lie.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    TrustRegion,
    Anywhere,
}

/// Returns how far the trust region reaches along a numeric axis. Along an integer axis, it always
/// holds the neighbouring values.
fn trust_radius(axis: &Axis) -> f64 {
    TRUST_RADIUS.max(axis.cell_width())
}

/// Returns whether `point` lies in the trust region around `centre`. The region holds every label of
/// a categorical axis.
pub(super) fn is_in_trust_region(cube: &Cube, centre: &Point, point: &Point) -> bool {
    let gaps = centre.iter().zip(point).map(|(a, b)| (a - b).abs());
    gaps.zip(&cube.axes)
        .all(|(gap, axis)| axis.categories().is_some() || gap <= trust_radius(axis))
}

/// The good points around which a pool is drawn.
pub(super) struct Neighbourhood<'a> {
    pub cube: &'a Cube,
    pub incumbent: &'a Point,
    pub anchors: &'a [Point],
}

impl Neighbourhood<'_> {
    /// Draws `size` points, and returns them sorted and without repeats.
    pub fn pool(&self, reach: Reach, size: usize, generator: &mut ChaCha8Rng) -> Vec<Point> {
        let draw = |_| match reach {
            Reach::TrustRegion => self.draw_in_trust_region(generator),
            Reach::Anywhere => self.draw_anywhere(generator),
        };
        let mut pool: Vec<Point> = (0..size).map(draw).collect();
        pool.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        pool.dedup();
        pool
    }

    /// Draws one point from the trust region.
    fn draw_in_trust_region(&self, generator: &mut ChaCha8Rng) -> Point {
        let axes = &self.cube.axes;
        let chance = (TRUST_AXES / axes.len() as f64).min(1.0);
        let mut point = self.incumbent.clone();
        for (place, axis) in point.iter_mut().zip(axes) {
            if !generator.random_bool(chance) {
                continue;
            }
            if axis.categories().is_none() {
                let low = (*place - trust_radius(axis)).max(0.0);
                let high = (*place + trust_radius(axis)).min(1.0);
                *place = generator.random_range(low..=high);
            } else if generator.random_bool(TRUST_RADIUS) {
                *place = generator.random();
            }
        }
        self.cube.snapped(point)
    }

    /// Draws one point: uniformly, by a differential step or by a Gaussian step.
    fn draw_anywhere(&self, generator: &mut ChaCha8Rng) -> Point {
        let mut random_anchor = || self.anchors.choose(generator).unwrap_or(self.incumbent);
        let anchor = random_anchor();
        let head = random_anchor();
        let tail = random_anchor();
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
            for (place, (head, tail)) in point.iter_mut().zip(head.iter().zip(tail)) {
                *place += size * (head - tail);
            }
        } else {
            // The standard deviation is log-uniform between its limits.
            let deviation = LARGEST_STEP * libm::pow(SMALLEST_STEP / LARGEST_STEP, size);
            self.gaussian_step(&mut point, deviation, generator);
        }
        self.cube.snapped(point)
    }

    /// Adds normal noise with the standard deviation `deviation` to all axes of `point`, or to a
    /// few. A categorical axis gets a random label instead, with a probability that grows with
    /// `deviation`.
    fn gaussian_step(&self, point: &mut Point, deviation: f64, generator: &mut ChaCha8Rng) {
        let axes = &self.cube.axes;
        let moves_all_axes: bool = generator.random();
        let chance = if moves_all_axes {
            1.0
        } else {
            (FEW_AXES / axes.len() as f64).min(1.0)
        };

        let normals = normals(generator, axes.len());
        for ((place, axis), normal) in point.iter_mut().zip(axes).zip(normals) {
            if !generator.random_bool(chance) {
                continue;
            }
            if axis.categories().is_none() {
                // An integer needs a step that can reach its neighbours.
                *place += deviation.max(axis.cell_width() / 2.0) * normal;
            } else if generator.random_bool((2.0 * deviation).min(1.0)) {
                *place = generator.random();
            }
        }
    }
}
