//! Fits the kernel's hyperparameters: their posterior mode, by argmin's L-BFGS.

use std::cell::RefCell;

use argmin::core::{CostFunction, Error, Executor, Gradient};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use rayon::prelude::*;

use super::kernel::*;
use super::matrix::{Cholesky, dot};
use super::observations::{Block, LEAST_NOISE};

/// The likelihood is that of independent chunks of about this many observations (a composite
/// likelihood), so that its cost grows only in proportion to their number.
const CHUNK: usize = 200;

/// Each variance's log-normal prior: its median, and the deviation of its logarithm.
const PRIORS: [(f64, f64); VARIANCES] = {
    let mut priors = [(0.0, 0.0); VARIANCES];
    priors[MATERN] = (0.5, 1.5);
    priors[ADDITIVE] = (0.6, 1.5);
    priors[BOWLS] = (0.1, 1.5);
    priors[LIKE_STRATA] = (0.8, 1.0);
    priors[OWN_STRATUM] = (0.4, 1.0);
    priors[LUCK] = (0.5, 2.5);
    priors[NEAR_LUCK] = (0.1, 2.0);
    priors[NOISE] = (0.3, 2.5);
    priors[NUGGET] = (0.005, 1.5);
    priors
};
/// The prior variances of the relevances' logarithms, which stray together and each alone.
const TOGETHER: f64 = 1.0;
const ALONE: f64 = 1.5;

/// The logarithms of the relevances, the variances and the strata's noise, each over its prior median.
#[derive(Clone, Debug)]
pub(super) struct Logarithms(Vec<f64>);

impl Logarithms {
    pub fn usual(geometry: &Geometry) -> Self {
        Self(vec![
            0.0;
            geometry.axes() + VARIANCES + geometry.noises.len()
        ])
    }

    fn parts(&self, geometry: &Geometry) -> [&[f64]; 3] {
        let (axes, rest) = self.0.split_at(geometry.axes());
        [axes, &rest[..VARIANCES], &rest[VARIANCES..]]
    }

    pub fn hyperparameters(&self, geometry: &Geometry) -> Hyperparameters {
        let [axes, variances, noises] = self.parts(geometry);
        let grown = |usual: f64, log: f64| usual * libm::exp(log.clamp(-14.0, 14.0));
        Hyperparameters {
            relevances: axes
                .iter()
                .map(|&it| grown(USUAL_RELEVANCE / axes.len() as f64, it))
                .collect(),
            variances: std::array::from_fn(|index| grown(PRIORS[index].0, variances[index])),
            noises: (geometry.noises.iter().zip(noises))
                .map(|(&measured, &log)| LEAST_NOISE + grown(measured, log))
                .collect(),
        }
    }

    /// Moves towards the mode, with at most this many evaluations.
    pub fn improve(&mut self, geometry: &Geometry, chunks: &[Design], evaluations: usize) {
        let problem = LogPosterior {
            geometry,
            chunks,
            seen: RefCell::default(),
            evaluations,
        };
        let solver = LBFGS::new(MoreThuenteLineSearch::new(), 8);
        // Running out of evaluations is an error to argmin. The best point so far serves.
        let _ = (Executor::new(&problem, solver)
            .configure(|it| it.param(self.0.clone()).max_iters(evaluations as u64))
            .ctrlc(false))
        .run();
        if let Some(best) = problem
            .seen
            .take()
            .into_iter()
            .min_by(|a, b| a.1.total_cmp(&b.1))
        {
            self.0 = best.0;
        }
    }

    /// The negative log prior, and its gradient.
    fn penalty(&self, geometry: &Geometry) -> (f64, Vec<f64>) {
        let [axes, variances, noises] = self.parts(geometry);
        let shared = axes.iter().sum::<f64>() * TOGETHER / (ALONE + axes.len() as f64 * TOGETHER);
        let variances = variances
            .iter()
            .zip(PRIORS)
            .map(|(log, (_, deviation))| log / (deviation * deviation));
        let gradient = Vec::from_iter(
            axes.iter()
                .map(|log| (log - shared) / ALONE)
                .chain(variances)
                .chain(noises.iter().copied()),
        );
        (dot(&gradient, &self.0) / 2.0, gradient)
    }
}

/// Divides the blocks into chunks of about [`CHUNK`] observations, in their order.
pub(super) fn chunks(
    geometry: &Geometry,
    blocks: &[Block],
    noise_factors: &[Vec<f64>],
) -> Vec<Design> {
    let count: usize = blocks.iter().map(|block| block.points.len()).sum();
    let size = blocks.len().div_ceil(count.div_ceil(CHUNK).max(1)).max(1);
    blocks
        .chunks(size)
        .zip(noise_factors.chunks(size))
        .map(|(blocks, factors)| Design::new(geometry, blocks, factors))
        .collect()
}

/// A point, the cost there, and its gradient.
type Evaluation = (Vec<f64>, f64, Vec<f64>);

/// The negative log posterior of the hyperparameters.
struct LogPosterior<'a> {
    geometry: &'a Geometry,
    chunks: &'a [Design],
    seen: RefCell<Vec<Evaluation>>,
    evaluations: usize,
}

impl LogPosterior<'_> {
    fn evaluate(&self, at: &[f64]) -> Result<(f64, Vec<f64>), Error> {
        let mut seen = self.seen.borrow_mut();
        if seen.iter().all(|it| it.0 != at) && seen.len() < self.evaluations {
            let logarithms = Logarithms(at.to_vec());
            let geometry = self.geometry;
            let hyper = logarithms.hyperparameters(geometry);
            let (mut cost, mut gradient) = logarithms.penalty(geometry);
            let parts: Vec<_> = self
                .chunks
                .par_iter()
                .map(|it| likelihood(geometry, &hyper, it))
                .collect();
            for (own_cost, own_gradient) in parts {
                cost += own_cost;
                gradient
                    .iter_mut()
                    .zip(own_gradient)
                    .for_each(|(sum, it)| *sum += it);
            }
            seen.extend(cost.is_finite().then_some((logarithms.0, cost, gradient)));
        }
        let (_, cost, gradient) = seen
            .iter()
            .find(|it| it.0 == at)
            .ok_or_else(|| Error::msg("no more"))?;
        // L-BFGS first steps by the whole gradient, which this makes a step of 1.
        let scale = dot(&seen[0].2, &seen[0].2).sqrt().max(1.0);
        Ok((cost / scale, gradient.iter().map(|it| it / scale).collect()))
    }
}

impl CostFunction for &LogPosterior<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, at: &Vec<f64>) -> Result<f64, Error> {
        Ok(self.evaluate(at)?.0)
    }
}

impl Gradient for &LogPosterior<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, at: &Vec<f64>) -> Result<Vec<f64>, Error> {
        Ok(self.evaluate(at)?.1)
    }
}

/// The negative log marginal likelihood, and its gradient by the logarithms.
fn likelihood(geometry: &Geometry, hyper: &Hyperparameters, design: &Design) -> (f64, Vec<f64>) {
    let rows = (0..design.members.len()).map(|index| design.covariances(geometry, hyper, index));
    let (covariance, similarities): (Vec<_>, Vec<_>) = rows.unzip();
    let factor = Cholesky::new(covariance);
    let solved = factor.solve(design.residuals.clone());
    let (mut by_axis, mut by_variance) = (vec![0.0; geometry.axes()], [0.0; VARIANCES]);
    let (variances, mut by_block) = (&hyper.variances, vec![0.0; design.blocks.len()]);
    let strata_total = 1.0 + variances[LIKE_STRATA] + variances[OWN_STRATUM];
    for (index, (inverse, similar)) in factor.inverse().iter().zip(&similarities).enumerate() {
        let block = design.members[index].0;
        let own = &design.blocks[block];
        let noise = hyper.noise(own);
        let overlaps: Vec<_> = design.blocks[..=block]
            .iter()
            .map(|other| geometry.overlap(own.stratum, other.stratum))
            .collect();
        let strata = Vec::from_iter(overlaps.iter().map(|&it| hyper.between_strata(it)));
        let (mut squares, mut additive) =
            (Vec::with_capacity(index + 1), Vec::with_capacity(index + 1));
        for (other, inverse) in inverse.iter().enumerate() {
            // The derivative by this entry of the covariance, and by its mirror image.
            let weight =
                (inverse - solved[index] * solved[other]) * if other == index { 0.5 } else { 1.0 };
            let other_block = design.members[other].0;
            let (strata, [_, like, same]) = (strata[other_block], overlaps[other_block]);
            let (signal, mut shared) = (weight * strata, 0.0);
            if other_block == block {
                shared = weight * noise;
                by_block[block] +=
                    weight * (variances[LUCK] + variances[NEAR_LUCK] * similar.matern[other]);
            }
            let points = weight * hyper.between_points(similar, other);
            by_variance[MATERN] += signal * similar.matern[other];
            by_variance[ADDITIVE] += signal * similar.additive[other];
            by_variance[BOWLS] += signal * similar.bowls[other];
            by_variance[LIKE_STRATA] += points * (like - strata);
            by_variance[OWN_STRATUM] += points * (same - strata);
            by_variance[LUCK] += shared;
            by_variance[NEAR_LUCK] += shared * similar.matern[other];
            if other == index {
                by_variance[NOISE] += shared * design.noise_factors[index];
                by_block[block] += weight * variances[NOISE] * design.noise_factors[index];
                by_variance[NUGGET] += weight;
            }
            squares.push(
                (signal * variances[MATERN] + shared * variances[NEAR_LUCK]) * similar.slope[other],
            );
            additive.push(signal * variances[ADDITIVE]);
        }
        geometry.add_gradient(
            hyper,
            design.point(index),
            &design.columns,
            [&squares, &additive],
            &mut by_axis,
        );
    }
    by_variance[LIKE_STRATA] /= strata_total;
    by_variance[OWN_STRATUM] /= strata_total;
    by_axis.extend(
        by_variance
            .iter()
            .zip(variances)
            .map(|(slope, variance)| slope * variance),
    );
    by_axis.extend(hyper.noises.iter().enumerate().map(|(stratum, noise)| {
        let blocks = design.blocks.iter().zip(&by_block);
        (noise - LEAST_NOISE)
            * blocks
                .filter(|(block, _)| block.stratum == stratum)
                .map(|(block, slope)| slope / block.seeds)
                .sum::<f64>()
    }));
    (
        (dot(&solved, &design.residuals) + factor.log_determinant()) / 2.0,
        by_axis,
    )
}

#[test]
fn the_gradient_matches_finite_differences() {
    use isnork_parameters::{Parameter, Space};
    use isnork_tournament::{Description, Goal, Scenario};

    let space = Space::new([
        Parameter::real("a", 0.0..=1.0, 0.2),
        Parameter::boolean("b", true),
    ]);
    let cube = crate::cube::Cube::new(&space.unwrap().defaults(), &crate::Region::all()).unwrap();
    let scenarios = [1, 2].map(|it| Scenario::new("").setting("size", it));
    let geometry = Geometry::new(
        &cube,
        &super::strata::of(&Description::new("", Goal::Raise, scenarios), &[]),
    );
    let block = |index: u8| {
        let wave = |phase: u8| libm::sin(f64::from(7 * index + phase)).abs();
        let points =
            Vec::from_iter((0..3).map(|it| cube.snapped(vec![wave(it), wave(2 * it + 3)])));
        Block {
            values: vec![wave(9), -wave(11), wave(12)],
            points,
            seeds: 1.0 + f64::from(index),
            stratum: usize::from(index % 2),
            is_borrowed: index == 0,
        }
    };
    let design = Design::new(
        &geometry,
        &Vec::from_iter((0..5).map(block)),
        &vec![vec![0.5, 1.0, 3.0]; 5],
    );
    let at = |index: usize, step: f64| {
        let mut logarithms = Logarithms::usual(&geometry);
        logarithms.0[index] = step;
        likelihood(&geometry, &logarithms.hyperparameters(&geometry), &design)
    };
    for (index, slope) in at(0, 0.0).1.into_iter().enumerate() {
        let measured = (at(index, 1e-4).0 - at(index, -1e-4).0) / 2e-4;
        assert!(
            (slope - measured).abs() < 1e-5,
            "{index}: {slope} {measured}"
        );
    }
}
