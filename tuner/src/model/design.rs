//! The covariance matrix of a list of observations. An observation is the value of one candidate in
//! one block.
//!
//! The covariance has three parts: the kernel, a constant offset for each stratum, and noise. Some
//! of the noise is the luck of the seeds, which the candidates of a block share.

use super::hyperparameters::Hyperparameters;
use super::kernel::{Columns, Geometry, Similarities};
use super::observations::Block;

/// The prior variance of a stratum's constant offset. It is large, so the data decide the offset.
const OFFSET_VARIANCE: f64 = 4.0;

/// Says which candidate of which block an observation is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// The index of the block.
    pub block: usize,
    /// The index of the candidate in the block.
    pub position: usize,
}

/// The terms of the covariance that are the same for all candidates of two blocks.
struct BetweenBlocks {
    /// The covariance between the blocks' strata, which multiplies the kernel.
    strata: f64,
    /// The variance of the offset if the blocks share one, and otherwise 0.
    offset: f64,
}

/// The observations of some blocks as one flat list, which is the training set of a Gaussian
/// process.
#[derive(Clone, Debug, Default)]
pub(super) struct Design {
    pub blocks: Vec<Block>,
    /// The point of each observation.
    pub columns: Columns,
    /// The block and the candidate of each observation.
    pub members: Vec<Member>,
    /// For each observation, the factor on the variance of its own noise.
    pub noise_factors: Vec<f64>,
    /// The value of each observation minus the prior mean at its point.
    pub residuals: Vec<f64>,
}

impl Design {
    /// Flattens `blocks`. `noise_factors` has an entry for each candidate of each block.
    pub fn new(geometry: &Geometry, blocks: &[Block], noise_factors: &[Vec<f64>]) -> Self {
        let points = blocks
            .iter()
            .flat_map(|block| &block.points)
            .map(Vec::as_slice);
        let values = blocks.iter().flat_map(|block| &block.values);
        let members = blocks.iter().enumerate().flat_map(|(index, block)| {
            (0..block.points.len()).map(move |position| Member {
                block: index,
                position,
            })
        });
        Self {
            residuals: values
                .zip(points.clone())
                .map(|(value, point)| value - geometry.prior_mean(point))
                .collect(),
            columns: geometry.columns(points),
            members: members.collect(),
            noise_factors: noise_factors.concat(),
            blocks: blocks.to_vec(),
        }
    }

    /// Returns the point of the observation with this index.
    pub fn point(&self, index: usize) -> &[f64] {
        let Member { block, position } = self.members[index];
        &self.blocks[block].points[position]
    }

    /// Returns row `index` of the lower triangle of the covariance matrix. Also returns the kernels
    /// behind that row, which the gradient of the likelihood needs.
    pub fn covariances(
        &self,
        geometry: &Geometry,
        hyper: &Hyperparameters,
        index: usize,
    ) -> (Vec<f64>, Similarities) {
        let Member { block, position } = self.members[index];
        let variances = &hyper.variances;
        let similar = geometry.similarities(hyper, self.point(index), &self.columns, index + 1);
        let own = &self.blocks[block];

        let between_blocks = |other: &Block| {
            let shares_offset =
                own.stratum == other.stratum && own.is_borrowed == other.is_borrowed;
            BetweenBlocks {
                strata: hyper.between_strata(geometry.overlap(own.stratum, other.stratum)),
                offset: if shares_offset { OFFSET_VARIANCE } else { 0.0 },
            }
        };
        let by_block: Vec<_> = self.blocks[..=block].iter().map(between_blocks).collect();
        let signal = |(other, member): (usize, &Member)| {
            let between = &by_block[member.block];
            between.strata * hyper.between_points(&similar, other) + between.offset
        };
        let mut row: Vec<f64> = self.members[..=index]
            .iter()
            .enumerate()
            .map(signal)
            .collect();

        // The last entries of the row belong to the same block, and so share its luck.
        let noise = hyper.noise(own);
        for (entry, matern) in row.iter_mut().zip(&similar.matern).skip(index - position) {
            *entry += (variances.luck + variances.near_luck * matern) * noise;
        }
        row[index] += variances.noise * noise * self.noise_factors[index] + variances.nugget;
        (row, similar)
    }
}
