//! The trust region, which is a box around the best point so far. Half of each batch is played in it.
//!
//! The TuRBO method also shapes the box by the model's length scales, and shrinks it after failures.
//! Neither gained anything on the benchmark, so this box has one size.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::axis::Axis;
use crate::cube::{Cube, Point};

/// How far the region reaches from its centre, as a fraction of an axis's range. A categorical axis
/// has no distances, so there this is the probability that a move draws a random label.
const RADIUS: f64 = 0.2;
/// A random point of the region leaves the centre along about this many axes.
const MOVED_AXES: f64 = 20.0;

/// A box around a point. It holds every label of a categorical axis.
pub(super) struct TrustRegion<'a> {
    cube: &'a Cube,
    centre: &'a Point,
}

impl<'a> TrustRegion<'a> {
    /// Creates the region around `centre`.
    pub fn new(cube: &'a Cube, centre: &'a Point) -> Self {
        Self { cube, centre }
    }

    /// Returns whether `point` lies in the region.
    pub fn contains(&self, point: &Point) -> bool {
        self.cube.axes.iter().enumerate().all(|(index, axis)| {
            let gap = (point[index] - self.centre[index]).abs();
            axis.categories().is_some() || gap <= radius(axis)
        })
    }

    /// Draws a random point of the region.
    pub fn draw(&self, generator: &mut ChaCha8Rng) -> Point {
        let axes = &self.cube.axes;
        let chance = (MOVED_AXES / axes.len() as f64).min(1.0);
        let mut point = self.centre.clone();
        for (place, axis) in point.iter_mut().zip(axes) {
            if !generator.random_bool(chance) {
                continue;
            }
            if axis.categories().is_none() {
                let low = (*place - radius(axis)).max(0.0);
                let high = (*place + radius(axis)).min(1.0);
                *place = low + (high - low) * generator.random::<f64>();
            } else if generator.random_bool(RADIUS) {
                *place = generator.random();
            }
        }
        self.cube.snapped(point)
    }
}

/// Returns how far the region reaches along a numeric axis. Along an integer axis, it always holds the
/// neighbouring values.
fn radius(axis: &Axis) -> f64 {
    RADIUS.max(axis.cell_width())
}
