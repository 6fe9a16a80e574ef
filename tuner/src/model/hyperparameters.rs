//! The hyperparameters of the Gaussian process, and the covariances that follow from them.

use super::kernel::{Overlap, Similarities};
use super::matrix::dot;
use super::observations::Block;

/// The number of fields of [`Variances`].
pub(super) const VARIANCES: usize = 9;

/// The quantities of the kernel that are fitted to the observations.
#[derive(Clone, Debug, Default)]
pub(super) struct Hyperparameters {
    /// The inverse squared length scale of each axis. It is near 0 for an axis that has no effect.
    pub relevances: Vec<f64>,
    pub variances: Variances,
    /// For each stratum, the factor on the variances of luck and noise.
    pub noises: Vec<f64>,
}

/// The variance of each component of the covariance. With another `T`, or in a gradient, it holds
/// something about each variance, such as its prior.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Variances<T = f64> {
    /// The variance of the Matérn kernel.
    pub matern: T,
    /// The variance of the additive kernel.
    pub additive: T,
    /// The variance of the weights of the two bowls.
    pub bowls: T,
    /// The variance of effects that similar strata share, relative to those that all strata share.
    pub similar_strata: T,
    /// The variance of effects in a single stratum, relative to those that all strata share.
    pub own_stratum: T,
    /// The variance of the part of a seed's luck that all candidates share.
    pub luck: T,
    /// The variance of the part of a seed's luck that only nearby candidates share.
    pub near_luck: T,
    /// The variance of a single dive's independent noise.
    pub noise: T,
    /// The variance of effects that are too rough for the kernel. More seeds do not reduce it.
    pub nugget: T,
}

impl<T> Variances<T> {
    /// Returns the fields in the order in which the optimiser stores them.
    pub fn into_array(self) -> [T; VARIANCES] {
        [
            self.matern,
            self.additive,
            self.bowls,
            self.similar_strata,
            self.own_stratum,
            self.luck,
            self.near_luck,
            self.noise,
            self.nugget,
        ]
    }

    /// Reverses [`Self::into_array`].
    pub fn from_array(array: [T; VARIANCES]) -> Self {
        let [
            matern,
            additive,
            bowls,
            similar_strata,
            own_stratum,
            luck,
            near_luck,
            noise,
            nugget,
        ] = array;
        Self {
            matern,
            additive,
            bowls,
            similar_strata,
            own_stratum,
            luck,
            near_luck,
            noise,
            nugget,
        }
    }
}

impl Hyperparameters {
    /// Returns the factor on the variances of luck and noise for the values of `block`, each of
    /// which is a mean over the block's seeds.
    pub fn noise(&self, block: &Block) -> f64 {
        self.noises[block.stratum] / block.seeds
    }

    /// Returns the sum of the covariances between one point and some others, each times its weight.
    pub fn weighted(&self, similar: &Similarities, weights: &[f64]) -> f64 {
        let variances = &self.variances;
        let kernels = [
            (variances.matern, &similar.matern),
            (variances.additive, &similar.additive),
            (variances.bowls, &similar.bowls),
        ];
        kernels
            .iter()
            .map(|(variance, kernel)| variance * dot(kernel, weights))
            .sum()
    }

    /// Returns the covariance, within a stratum, between the point for which `similar` was computed
    /// and the point with the index `other`.
    #[inline]
    pub fn between_points(&self, similar: &Similarities, other: usize) -> f64 {
        let variances = &self.variances;
        variances.matern * similar.matern[other]
            + variances.additive * similar.additive[other]
            + variances.bowls * similar.bowls[other]
    }

    /// Returns the covariance between two sets of strata. It is 1 between a stratum and itself.
    pub fn between_strata(&self, overlap: Overlap) -> f64 {
        let Variances {
            similar_strata,
            own_stratum,
            ..
        } = self.variances;
        (overlap.all + similar_strata * overlap.similar + own_stratum * overlap.same)
            / (1.0 + similar_strata + own_stratum)
    }
}
