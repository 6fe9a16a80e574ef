//! Exact Gaussian process regression.

use rayon::prelude::*;

use super::kernel::{Design, Geometry, Hyperparameters, Sums};
use super::likelihood::{self, Logarithms};
use super::local_noise::LocalNoise;
use super::matrix::{Cholesky, dot, gram};
use super::observations::Observations;
use super::strata::Stratum;
use super::surrogate::{Mean, Posterior, Site, Surrogate};
use crate::cube::Cube;

/// The evaluations of the likelihood in a first fit, and in a later one, which starts near its mode.
const EVALUATIONS: [usize; 2] = [20, 6];

pub(crate) struct GaussianProcess {
    geometry: Geometry,
    logarithms: Logarithms,
    hyper: Hyperparameters,
    local_noise: LocalNoise,
    design: Design,
    /// Each stratum's weight in the suite's share.
    weights: Vec<f64>,
    factor: Cholesky,
    /// The inverse covariance times the residuals.
    solved: Vec<f64>,
}

impl GaussianProcess {
    pub fn new(cube: &Cube, strata: &[Stratum]) -> Self {
        let geometry = Geometry::new(cube, strata);
        let logarithms = Logarithms::usual(&geometry);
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

    fn mix(&self, strata: &[usize]) -> Vec<f64> {
        let mut mix = vec![0.0; self.weights.len()];
        strata.iter().for_each(|&it| mix[it] = self.weights[it]);
        mix
    }

    /// For each observation, the covariance between its strata and these.
    fn sharing(&self, mix: &[f64]) -> Vec<f64> {
        let by_stratum = self.geometry.covariance_by_stratum(&self.hyper, mix);
        self.design
            .members
            .iter()
            .map(|member| by_stratum[self.design.blocks[member.0].stratum])
            .collect()
    }

    fn covariances(&self, point: &[f64], sharing: &[f64]) -> Vec<f64> {
        let similar =
            self.geometry
                .similarities(&self.hyper, point, &self.design.columns, sharing.len());
        (sharing.iter().enumerate())
            .map(|(index, it)| it * self.hyper.between_points(&similar, index))
            .collect()
    }
}

impl Surrogate for GaussianProcess {
    fn fit(&mut self, observations: &Observations) {
        let evaluations = EVALUATIONS[usize::from(!self.solved.is_empty())];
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
        (self.design, self.factor) = (
            Design::new(&self.geometry, blocks, &factors),
            Cholesky::default(),
        );
        let rows = (0..self.design.members.len()).into_par_iter();
        self.factor = Cholesky::new(
            rows.map(|it| self.design.covariances(&self.geometry, &self.hyper, it).0)
                .collect(),
        );
        self.solved = self.factor.solve(self.design.residuals.clone());
    }

    fn mean(&self, strata: &[usize]) -> Box<Mean<'_>> {
        let mix = self.mix(strata);
        let (weight, mut sums) = (mix.iter().sum::<f64>(), Sums::default());
        let weights = Vec::from_iter(
            self.sharing(&mix)
                .iter()
                .zip(&self.solved)
                .map(|(a, b)| a * b),
        );
        let (geometry, columns) = (&self.geometry, &self.design.columns);
        Box::new(move |point| {
            geometry.move_to(&mut sums, &self.hyper, point, columns, weights.len());
            weight * geometry.prior_mean(point)
                + self
                    .hyper
                    .weighted(&geometry.finish(sums.clone(), columns), &weights)
        })
    }

    fn predict(&self, sites: &[Site]) -> Posterior {
        let mut groups = Vec::from_iter(sites.iter().map(|it| it.strata));
        groups.sort_unstable();
        groups.dedup();
        let group_of = Vec::from_iter(
            sites
                .iter()
                .map(|site| groups.partition_point(|&it| it < site.strata)),
        );
        let mixes = Vec::from_iter(groups.iter().map(|it| self.mix(it)));
        let sharings = Vec::from_iter(mixes.iter().map(|it| self.sharing(it)));
        let overlaps = Vec::from_iter(
            mixes
                .iter()
                .map(|it| self.geometry.overlaps(it, mixes.iter().map(Vec::as_slice))),
        );

        let each = || sites.par_iter().zip(&group_of);
        let mut rows: Vec<_> = each()
            .map(|(site, &group)| self.covariances(site.point, &sharings[group]))
            .collect();
        let prior = |site: &Site, group: usize| {
            mixes[group].iter().sum::<f64>() * self.geometry.prior_mean(site.point)
        };
        let means = each()
            .zip(&rows)
            .map(|((site, &group), row)| prior(site, group) + dot(row, &self.solved))
            .collect();
        self.factor.whiten(&mut rows);
        let (columns, mut covariance) = (
            self.geometry.columns(sites.iter().map(|it| it.point)),
            gram(&rows),
        );
        each()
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
