//! The trust region, which is a box around the best point so far. Half of each batch is played in it.
//!
//! The box is shaped as in the TuRBO method: it is long along an axis that has little effect. Its
//! volume is fixed, since under noise a run of failures is no sign that a smaller box would do better.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::cube::{Cube, Point};
use crate::model::Model;

/// How far the region reaches along a typical axis, as a fraction of that axis's range.
const RADIUS: f64 = 0.2;
/// A random point of the region leaves the centre along about this many axes.
const MOVED_AXES: f64 = 20.0;

/// A box around a point. It holds every label of a categorical axis.
pub(super) struct TrustRegion<'a> {
    cube: &'a Cube,
    centre: &'a Point,
    /// How far the region reaches from its centre along each axis.
    radii: Vec<f64>,
}

impl<'a> TrustRegion<'a> {
    /// Creates the region around `centre`, in the shape that the `model`'s length scales give.
    pub fn new(model: &'a Model, centre: &'a Point) -> Self {
        let axes = &model.cube.axes;
        let scales = model
            .surrogate
            .length_scales()
            .filter(|scales| scales.len() == axes.len())
            .unwrap_or_else(|| vec![1.0; axes.len()]);
        let log_sum: f64 = scales.iter().copied().map(libm::log).sum();
        let geometric_mean = libm::exp(log_sum / axes.len() as f64);

        // Along an integer axis, the region always holds the neighbouring values.
        let radii = axes
            .iter()
            .zip(scales)
            .map(|(axis, scale)| (RADIUS * scale / geometric_mean).max(axis.cell_width()))
            .collect();
        Self {
            cube: &model.cube,
            centre,
            radii,
        }
    }

    /// Returns whether `point` lies in the region.
    pub fn contains(&self, point: &Point) -> bool {
        self.cube.axes.iter().enumerate().all(|(index, axis)| {
            let gap = (point[index] - self.centre[index]).abs();
            axis.categories().is_some() || gap <= self.radii[index]
        })
    }

    /// Draws a random point of the region.
    pub fn draw(&self, generator: &mut ChaCha8Rng) -> Point {
        let axes = &self.cube.axes;
        let chance = (MOVED_AXES / axes.len() as f64).min(1.0);
        let mut point = self.centre.clone();
        for ((place, axis), &radius) in point.iter_mut().zip(axes).zip(&self.radii) {
            if !generator.random_bool(chance) {
                continue;
            }
            if axis.categories().is_none() {
                let (low, high) = ((*place - radius).max(0.0), (*place + radius).min(1.0));
                *place = low + (high - low) * generator.random::<f64>();
            } else if generator.random_bool(RADIUS) {
                *place = generator.random();
            }
        }
        self.cube.snapped(point)
    }
}
