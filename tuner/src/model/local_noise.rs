//! Estimates how the noise varies from place to place in the search space.
//!
//! Careless values often give far noisier results than good ones. A model with one level of noise
//! would then trust lucky dives in the noisy region, and overlook small effects in the quiet one.
//! This is the "most likely heteroscedastic" approach: the model's leave-one-out errors are
//! smoothed over neighbouring points, and the next fit takes the result as each observation's
//! noise.

use rayon::prelude::*;

use super::design::Design;
use super::hyperparameters::Hyperparameters;
use super::kernel::{Columns, Geometry};
use super::matrix::{Cholesky, dot};
use super::observations::Block;

/// The weight, in neighbours, of the assumption that a point has the average noise.
const PRIOR_WEIGHT: f64 = 1.0;

/// The sizes of a model's errors, and the points at which it made them.
#[derive(Default)]
pub(super) struct LocalNoise {
    points: Columns,
    /// The absolute leave-one-out error of each observation, as a multiple of the average error.
    errors: Vec<f64>,
}

impl LocalNoise {
    /// Measures how far each observation lies from what the others in its chunk predict.
    pub fn measure(geometry: &Geometry, hyper: &Hyperparameters, chunks: &[Design]) -> Self {
        let mut errors: Vec<f64> = chunks
            .par_iter()
            .flat_map_iter(|chunk| leave_one_out_errors(geometry, hyper, chunk))
            .collect();
        let average = errors.iter().sum::<f64>() / errors.len() as f64;
        if !average.is_normal() {
            return Self::default();
        }
        for error in &mut errors {
            *error /= average;
        }
        let blocks = chunks.iter().flat_map(|chunk| &chunk.blocks);
        let points = blocks.flat_map(|block| &block.points).map(Vec::as_slice);
        Self {
            points: geometry.columns(points),
            errors,
        }
    }

    /// Returns, for each candidate of each block, the factor on the variance of its own noise.
    pub fn factors(
        &self,
        geometry: &Geometry,
        hyper: &Hyperparameters,
        blocks: &[Block],
    ) -> Vec<Vec<f64>> {
        let factor = |point: &Vec<f64>| {
            if self.errors.is_empty() {
                return 1.0;
            }
            // The fourth power of the kernel reaches half as far as the kernel does.
            let mut weights = geometry
                .similarities(hyper, point, &self.points, self.errors.len())
                .matern;
            for weight in &mut weights {
                let square = *weight * *weight;
                *weight = square * square;
            }
            let total = weights.iter().sum::<f64>() + PRIOR_WEIGHT;
            let error = (dot(&weights, &self.errors) + PRIOR_WEIGHT) / total;
            error * error
        };
        blocks
            .par_iter()
            .map(|block| block.points.iter().map(factor).collect())
            .collect()
    }
}

/// Returns each observation's absolute leave-one-out error, in units of its block's noise.
fn leave_one_out_errors(geometry: &Geometry, hyper: &Hyperparameters, chunk: &Design) -> Vec<f64> {
    let rows = (0..chunk.members.len()).map(|index| chunk.covariances(geometry, hyper, index).0);
    let factor = Cholesky::new(rows.collect());
    let solved = factor.solve(chunk.residuals.clone());
    // With K the covariance and y the residuals, the error of observation i is (K⁻¹y)ᵢ / (K⁻¹)ᵢᵢ.
    let inverse = factor.inverse();
    (0..solved.len())
        .map(|index| {
            let block = &chunk.blocks[chunk.members[index].block];
            (solved[index] / inverse[index][index]).abs() / hyper.noise(block).sqrt()
        })
        .collect()
}
