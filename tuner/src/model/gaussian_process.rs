//! The default surrogate: exact Gaussian process regression.
//!
//! Let K be the covariance matrix of the observations, y their residuals from the prior mean, and
//! k(a) the covariances between a site a and the observations. The posterior mean at a is the prior
//! mean plus `k(a)ᵀK⁻¹y`. The posterior covariance of a and b is their prior covariance minus
//! `k(a)ᵀK⁻¹k(b)`.

use rayon::prelude::*;

use super::design::Design;
use super::hyperparameters::Hyperparameters;
use super::kernel::{Geometry, Sums};
use super::likelihood::{self, Logarithms};
use super::local_noise::LocalNoise;
use super::matrix::{Cholesky, dot, gram};
use super::observations::Observations;
use super::strata::Stratum;
use super::surrogate::{Mean, Posterior, Site, Surrogate};
use crate::cube::Cube;

/// The number of evaluations of the marginal likelihood in the first fit to any observations.
const FIRST_EVALUATIONS: usize = 20;
/// The number of evaluations in a later fit, which starts from the previous result.
const LATER_EVALUATIONS: usize = 6;

/// A Gaussian process over points and strata, conditioned on the observations of its last fit.
pub(crate) struct GaussianProcess {
    geometry: Geometry,
    /// The hyperparameters in the optimiser's form, from which the next fit starts.
    logarithms: Logarithms,
    hyper: Hyperparameters,
    local_noise: LocalNoise,
    design: Design,
    /// Each stratum's weight in the suite's share.
    weights: Vec<f64>,
    /// The Cholesky factor of K, the covariance matrix of the observations.
    factor: Cholesky,
    /// The vector `K⁻¹y`, where y holds the residuals.
    solved: Vec<f64>,
}

impl GaussianProcess {
    /// Creates a process that has no observations, with its hyperparameters at their prior medians.
    pub fn new(cube: &Cube, strata: &[Stratum]) -> Self {
        let geometry = Geometry::new(cube, strata);
        let logarithms = Logarithms::at_prior_medians(&geometry);
        Self {
            hyper: logarithms.hyperparameters(&geometry),
            geometry,
            logarithms,
            local_noise: LocalNoise::default(),
            design: Design::default(),
            weights: Vec::new(),
            factor: Cholesky::default(),
            solved: Vec::new(),
        }
    }

    /// Returns a weight for every stratum: its weight in the suite if it is among `strata`, and
    /// otherwise 0.
    fn mix(&self, strata: &[usize]) -> Vec<f64> {
        let mut mix = vec![0.0; self.weights.len()];
        for &stratum in strata {
            mix[stratum] = self.weights[stratum];
        }
        mix
    }

    /// Returns, for each observation, the covariance between its stratum and the weighted strata in
    /// `mix`.
    fn strata_covariances(&self, mix: &[f64]) -> Vec<f64> {
        let by_stratum = self.geometry.covariance_by_stratum(&self.hyper, mix);
        self.design
            .members
            .iter()
            .map(|member| by_stratum[self.design.blocks[member.block].stratum])
            .collect()
    }

    /// Returns the prior covariance between a site and each observation. The site is given by its
    /// `point` and by the result of [`Self::strata_covariances`].
    fn covariances(&self, point: &[f64], strata_covariances: &[f64]) -> Vec<f64> {
        let similar = self.geometry.similarities(
            &self.hyper,
            point,
            &self.design.columns,
            strata_covariances.len(),
        );
        strata_covariances
            .iter()
            .enumerate()
            .map(|(index, strata)| strata * self.hyper.between_points(&similar, index))
            .collect()
    }
}

impl Surrogate for GaussianProcess {
    fn fit(&mut self, observations: &Observations) {
        let evaluations = if self.solved.is_empty() {
            FIRST_EVALUATIONS
        } else {
            LATER_EVALUATIONS
        };
        self.geometry.noises.clone_from(&observations.noises);
        let (geometry, blocks) = (&self.geometry, &observations.blocks);
        if !blocks.is_empty() {
            // The hyperparameters are fitted under the local noise of the previous fit.
            let factors = self.local_noise.factors(geometry, &self.hyper, blocks);
            let chunks = likelihood::chunks(geometry, blocks, &factors);
            self.logarithms.improve(geometry, &chunks, evaluations);
            self.hyper = self.logarithms.hyperparameters(geometry);
            self.local_noise = LocalNoise::measure(geometry, &self.hyper, &chunks);
        }
        let factors = self.local_noise.factors(geometry, &self.hyper, blocks);
        self.geometry.shape_bowls(&self.hyper.relevances);
        self.weights.clone_from(&observations.weights);

        self.design = Design::new(&self.geometry, blocks, &factors);
        // Free the old factor first, so that two large matrices are never held at once.
        self.factor = Cholesky::default();
        let row = |index: usize| {
            let (row, _) = self.design.covariances(&self.geometry, &self.hyper, index);
            row
        };
        let rows = (0..self.design.members.len()).into_par_iter().map(row);
        self.factor = Cholesky::new(rows.collect());
        self.solved = self.factor.solve(self.design.residuals.clone());
    }

    fn mean(&self, strata: &[usize]) -> Box<Mean<'_>> {
        let mix = self.mix(strata);
        let total_weight: f64 = mix.iter().sum();
        // The sums are kept between calls, which makes a step along one axis cheap.
        let mut sums = Sums::default();
        let weights: Vec<_> = self
            .strata_covariances(&mix)
            .iter()
            .zip(&self.solved)
            .map(|(covariance, solved)| covariance * solved)
            .collect();
        let (geometry, columns) = (&self.geometry, &self.design.columns);
        Box::new(move |point| {
            geometry.move_to(&mut sums, &self.hyper, point, columns, weights.len());
            let similar = geometry.finish(sums.clone(), columns);
            total_weight * geometry.prior_mean(point) + self.hyper.weighted(&similar, &weights)
        })
    }

    fn predict(&self, sites: &[Site]) -> Posterior {
        // Many sites have the same strata, so the terms between strata are computed once per group.
        let mut groups: Vec<_> = sites.iter().map(|site| site.strata).collect();
        groups.sort_unstable();
        groups.dedup();
        let group_of: Vec<_> = sites
            .iter()
            .map(|site| groups.partition_point(|&group| group < site.strata))
            .collect();
        let mixes: Vec<_> = groups.iter().map(|strata| self.mix(strata)).collect();
        let by_group: Vec<_> = mixes
            .iter()
            .map(|mix| self.strata_covariances(mix))
            .collect();
        let overlaps: Vec<_> = mixes
            .iter()
            .map(|mix| self.geometry.overlaps(mix, mixes.iter().map(Vec::as_slice)))
            .collect();

        let grouped_sites = || sites.par_iter().zip(&group_of);
        let mut rows: Vec<_> = grouped_sites()
            .map(|(site, &group)| self.covariances(site.point, &by_group[group]))
            .collect();
        let prior = |site: &Site, group: usize| {
            mixes[group].iter().sum::<f64>() * self.geometry.prior_mean(site.point)
        };
        let means = grouped_sites()
            .zip(&rows)
            .map(|((site, &group), row)| prior(site, group) + dot(row, &self.solved))
            .collect();

        // With K = LLᵀ, the term k(a)ᵀK⁻¹k(b) is the dot product of L⁻¹k(a) and L⁻¹k(b).
        self.factor.whiten(&mut rows);
        let mut covariance = gram(&rows);
        let columns = self.geometry.columns(sites.iter().map(|site| site.point));
        grouped_sites()
            .zip(&mut covariance)
            .for_each(|((site, &group), row)| {
                let similar =
                    self.geometry
                        .similarities(&self.hyper, site.point, &columns, row.len());
                for (other, entry) in row.iter_mut().enumerate() {
                    let strata = self.hyper.between_strata(overlaps[group][group_of[other]]);
                    *entry = strata * self.hyper.between_points(&similar, other) - *entry;
                }
            });
        Posterior { means, covariance }
    }
}
