//! Fits the hyperparameters of the Gaussian process.
//!
//! The fit maximises the marginal likelihood times a log-normal prior, with argmin's L-BFGS. It
//! works on the logarithms of the hyperparameters, which keeps them positive.

use std::cell::RefCell;

use argmin::core::{CostFunction, Error, Executor, Gradient};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use rayon::prelude::*;

use super::design::Design;
use super::hyperparameters::{Hyperparameters, VARIANCES, Variances};
use super::kernel::{Geometry, Overlap, Sensitivities, USUAL_RELEVANCE};
use super::matrix::{Cholesky, dot};
use super::observations::{Block, LEAST_NOISE};

/// The approximate number of observations in a chunk. The likelihood treats the chunks as
/// independent (a composite likelihood), so its cost is linear in the number of observations.
const CHUNK: usize = 150;

/// A log-normal prior distribution.
#[derive(Clone, Copy)]
struct Prior {
    median: f64,
    /// The standard deviation of the logarithm.
    deviation: f64,
}

/// The prior of each variance. The observations are standardised, so these suit any objective.
const PRIORS: Variances<Prior> = Variances {
    matern: Prior {
        median: 0.5,
        deviation: 1.5,
    },
    additive: Prior {
        median: 0.6,
        deviation: 1.5,
    },
    bowls: Prior {
        median: 0.1,
        deviation: 1.5,
    },
    similar_strata: Prior {
        median: 0.8,
        deviation: 1.0,
    },
    own_stratum: Prior {
        median: 0.4,
        deviation: 1.0,
    },
    luck: Prior {
        median: 0.5,
        deviation: 2.5,
    },
    near_luck: Prior {
        median: 0.1,
        deviation: 2.0,
    },
    noise: Prior {
        median: 0.3,
        deviation: 2.5,
    },
    nugget: Prior {
        median: 0.005,
        deviation: 1.5,
    },
};
/// The prior variance of a term that is common to all log relevances. It lets the whole objective
/// be smoother or rougher than expected.
const COMMON_VARIANCE: f64 = 1.0;
/// The prior variance of each log relevance around that common term.
const AXIS_VARIANCE: f64 = 1.5;
/// The largest size of a logarithm, which keeps a wild step of the optimiser from overflowing.
const LOG_LIMIT: f64 = 14.0;
/// The number of past steps from which L-BFGS estimates the curvature.
const LBFGS_MEMORY: usize = 8;

/// The three sections of [`Logarithms`].
struct Parts<'a> {
    axes: &'a [f64],
    variances: &'a [f64],
    noises: &'a [f64],
}

/// The value of a function to minimise, and its gradient with respect to the [`Logarithms`].
struct Cost {
    value: f64,
    gradient: Vec<f64>,
}

/// The hyperparameters as the vector that the optimiser moves: first the relevances, then the
/// variances, then the noise of each stratum. Each entry is the logarithm of a hyperparameter
/// divided by its prior median.
#[derive(Clone, Debug)]
pub(super) struct Logarithms(Vec<f64>);

impl Logarithms {
    /// Returns the vector in which every hyperparameter is at its prior median.
    pub fn at_prior_medians(geometry: &Geometry) -> Self {
        Self(vec![
            0.0;
            geometry.axes() + VARIANCES + geometry.noises.len()
        ])
    }

    fn parts(&self, geometry: &Geometry) -> Parts<'_> {
        let (axes, rest) = self.0.split_at(geometry.axes());
        let (variances, noises) = rest.split_at(VARIANCES);
        Parts {
            axes,
            variances,
            noises,
        }
    }

    /// Returns the hyperparameters that this vector stands for.
    pub fn hyperparameters(&self, geometry: &Geometry) -> Hyperparameters {
        let Parts {
            axes,
            variances,
            noises,
        } = self.parts(geometry);
        let from_log = |median: f64, log: f64| median * libm::exp(log.clamp(-LOG_LIMIT, LOG_LIMIT));
        let priors = PRIORS.into_array();
        Hyperparameters {
            relevances: axes
                .iter()
                .map(|&log| from_log(USUAL_RELEVANCE / axes.len() as f64, log))
                .collect(),
            variances: Variances::from_array(std::array::from_fn(|index| {
                from_log(priors[index].median, variances[index])
            })),
            noises: geometry
                .noises
                .iter()
                .zip(noises)
                .map(|(&measured, &log)| LEAST_NOISE + from_log(measured, log))
                .collect(),
        }
    }

    /// Moves this vector towards the posterior mode, with at most `evaluations` evaluations of the
    /// likelihood.
    pub fn improve(&mut self, geometry: &Geometry, chunks: &[Design], evaluations: usize) {
        let problem = LogPosterior {
            geometry,
            chunks,
            seen: RefCell::default(),
            evaluations,
        };
        let solver = LBFGS::new(MoreThuenteLineSearch::new(), LBFGS_MEMORY);
        // Running out of evaluations ends argmin with an error, so its result is ignored in favour
        // of the best evaluation so far.
        let _ = Executor::new(&problem, solver)
            .configure(|state| state.param(self.0.clone()).max_iters(evaluations as u64))
            .ctrlc(false)
            .run();

        let seen = problem.seen.take().into_iter();
        if let Some(best) = seen.min_by(|a, b| a.cost.value.total_cmp(&b.cost.value)) {
            *self = best.at;
        }
    }

    /// Returns the negative log prior density, up to a constant.
    fn prior_cost(&self, geometry: &Geometry) -> Cost {
        let Parts {
            axes,
            variances,
            noises,
        } = self.parts(geometry);
        // The prior of the logarithms x is normal, so the gradient is Σ⁻¹x and the cost is xᵀΣ⁻¹x /
        // 2. For the relevances, Σ⁻¹ subtracts the estimate of their common term. The log noises
        // have a variance of 1.
        let shared = axes.iter().sum::<f64>() * COMMON_VARIANCE
            / (AXIS_VARIANCE + axes.len() as f64 * COMMON_VARIANCE);
        let variances = variances
            .iter()
            .zip(PRIORS.into_array())
            .map(|(log, prior)| log / (prior.deviation * prior.deviation));
        let gradient: Vec<_> = axes
            .iter()
            .map(|log| (log - shared) / AXIS_VARIANCE)
            .chain(variances)
            .chain(noises.iter().copied())
            .collect();
        Cost {
            value: dot(&gradient, &self.0) / 2.0,
            gradient,
        }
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

/// The cost of one vector that the optimiser has tried.
struct Evaluation {
    at: Logarithms,
    cost: Cost,
}

/// The negative log posterior of the hyperparameters.
struct LogPosterior<'a> {
    geometry: &'a Geometry,
    chunks: &'a [Design],
    /// The evaluations so far. They are cached, since argmin asks for a cost and its gradient
    /// separately.
    seen: RefCell<Vec<Evaluation>>,
    /// The most evaluations that are allowed.
    evaluations: usize,
}

impl LogPosterior<'_> {
    /// Computes the cost of the prior plus that of every chunk.
    fn total_cost(&self, at: &Logarithms) -> Cost {
        let geometry = self.geometry;
        let hyper = at.hyperparameters(geometry);
        let by_chunk: Vec<Cost> = self
            .chunks
            .par_iter()
            .map(|chunk| likelihood_cost(geometry, &hyper, chunk))
            .collect();

        let mut total = at.prior_cost(geometry);
        for cost in by_chunk {
            total.value += cost.value;
            for (sum, slope) in total.gradient.iter_mut().zip(cost.gradient) {
                *sum += slope;
            }
        }
        total
    }

    /// Returns the scaled cost at the logarithms `at`, from the cache if possible. Fails if the
    /// evaluations are used up, or if the cost is not finite.
    fn evaluate(&self, at: &[f64]) -> Result<Cost, Error> {
        let mut seen = self.seen.borrow_mut();
        let is_new = seen.iter().all(|evaluation| evaluation.at.0 != at);
        if is_new && seen.len() < self.evaluations {
            let at = Logarithms(at.to_vec());
            let cost = self.total_cost(&at);
            if cost.value.is_finite() {
                seen.push(Evaluation { at, cost });
            }
        }
        let Some(Evaluation { cost, .. }) = seen.iter().find(|evaluation| evaluation.at.0 == at)
        else {
            return Err(Error::msg("the cost cannot be evaluated"));
        };

        // The first step of L-BFGS is the whole gradient. Scaling limits that step to a length of
        // 1.
        let first_gradient = &seen[0].cost.gradient;
        let scale = dot(first_gradient, first_gradient).sqrt().max(1.0);
        Ok(Cost {
            value: cost.value / scale,
            gradient: cost.gradient.iter().map(|slope| slope / scale).collect(),
        })
    }
}

impl CostFunction for &LogPosterior<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, at: &Vec<f64>) -> Result<f64, Error> {
        Ok(self.evaluate(at)?.value)
    }
}

impl Gradient for &LogPosterior<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, at: &Vec<f64>) -> Result<Vec<f64>, Error> {
        Ok(self.evaluate(at)?.gradient)
    }
}

/// Returns the negative log marginal likelihood of `design`, up to a constant.
///
/// With K the covariance matrix and y the residuals, the cost is `(yᵀK⁻¹y + log det K) / 2`. With
/// `α = K⁻¹y`, its derivative with respect to K is `(K⁻¹ - ααᵀ) / 2`. The gradient follows by the
/// chain rule through each entry of [`Design::covariances`].
fn likelihood_cost(geometry: &Geometry, hyper: &Hyperparameters, design: &Design) -> Cost {
    let rows = (0..design.members.len()).map(|index| design.covariances(geometry, hyper, index));
    let (covariance, similarities): (Vec<_>, Vec<_>) = rows.unzip();
    let factor = Cholesky::new(covariance);
    let solved = factor.solve(design.residuals.clone());
    let variances = &hyper.variances;

    // These accumulate the derivatives with respect to the log relevances, the variances, and the
    // noise factor of each block.
    let mut by_axis = vec![0.0; geometry.axes()];
    let mut by_variance = Variances::<f64>::default();
    let mut by_block = vec![0.0; design.blocks.len()];
    let strata_total = 1.0 + variances.similar_strata + variances.own_stratum;
    for (index, (inverse, similar)) in factor.inverse().iter().zip(&similarities).enumerate() {
        let block = design.members[index].block;
        let own = &design.blocks[block];
        let noise = hyper.noise(own);
        let overlaps: Vec<_> = design.blocks[..=block]
            .iter()
            .map(|other| geometry.overlap(own.stratum, other.stratum))
            .collect();
        let strata: Vec<_> = overlaps
            .iter()
            .map(|&overlap| hyper.between_strata(overlap))
            .collect();
        let mut sensitivities = Sensitivities {
            squares: Vec::with_capacity(index + 1),
            additive: Vec::with_capacity(index + 1),
        };

        for (other, inverse) in inverse.iter().enumerate() {
            // The derivative with respect to this entry of K. An entry off the diagonal counts
            // twice, since it also stands for its mirror image.
            let weight =
                (inverse - solved[index] * solved[other]) * if other == index { 0.5 } else { 1.0 };
            let other_block = design.members[other].block;
            let strata = strata[other_block];
            let Overlap {
                similar: similarity,
                same,
                ..
            } = overlaps[other_block];
            let signal = weight * strata;
            // Luck and noise only affect entries within one block.
            let mut shared = 0.0;
            if other_block == block {
                shared = weight * noise;
                by_block[block] +=
                    weight * (variances.luck + variances.near_luck * similar.matern[other]);
            }
            let points = weight * hyper.between_points(similar, other);
            by_variance.matern += signal * similar.matern[other];
            by_variance.additive += signal * similar.additive[other];
            by_variance.bowls += signal * similar.bowls[other];
            by_variance.similar_strata += points * (similarity - strata);
            by_variance.own_stratum += points * (same - strata);
            by_variance.luck += shared;
            by_variance.near_luck += shared * similar.matern[other];
            if other == index {
                by_variance.noise += shared * design.noise_factors[index];
                by_block[block] += weight * variances.noise * design.noise_factors[index];
                by_variance.nugget += weight;
            }
            sensitivities.squares.push(
                (signal * variances.matern + shared * variances.near_luck) * similar.slope[other],
            );
            sensitivities.additive.push(signal * variances.additive);
        }
        geometry.add_gradient(
            hyper,
            design.point(index),
            &design.columns,
            &sensitivities,
            &mut by_axis,
        );
    }
    by_variance.similar_strata /= strata_total;
    by_variance.own_stratum /= strata_total;

    // The derivative with respect to log x is x times the derivative with respect to x.
    let mut gradient = by_axis;
    for (slope, variance) in by_variance
        .into_array()
        .into_iter()
        .zip(variances.into_array())
    {
        gradient.push(slope * variance);
    }
    for (stratum, noise) in hyper.noises.iter().enumerate() {
        let slope: f64 = design
            .blocks
            .iter()
            .zip(&by_block)
            .filter(|(block, _)| block.stratum == stratum)
            .map(|(block, slope)| slope / block.seeds)
            .sum();
        gradient.push((noise - LEAST_NOISE) * slope);
    }

    Cost {
        value: (dot(&solved, &design.residuals) + factor.log_determinant()) / 2.0,
        gradient,
    }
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
    let scenarios = [1, 2].map(|size| Scenario::new("").setting("size", size));
    let geometry = Geometry::new(
        &cube,
        &super::strata::of(&Description::new("", Goal::Raise, scenarios), &[]),
    );
    let block = |index: u8| {
        let wave = |phase: u8| libm::sin(f64::from(7 * index + phase)).abs();
        let points: Vec<_> = (0..3)
            .map(|candidate| cube.snapped(vec![wave(candidate), wave(2 * candidate + 3)]))
            .collect();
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
        &(0..5).map(block).collect::<Vec<_>>(),
        &vec![vec![0.5, 1.0, 3.0]; 5],
    );
    let at = |index: usize, step: f64| {
        let mut logarithms = Logarithms::at_prior_medians(&geometry);
        logarithms.0[index] = step;
        likelihood_cost(&geometry, &logarithms.hyperparameters(&geometry), &design)
    };
    for (index, slope) in at(0, 0.0).gradient.into_iter().enumerate() {
        let measured = (at(index, 1e-4).value - at(index, -1e-4).value) / 2e-4;
        assert!(
            (slope - measured).abs() < 1e-5,
            "{index}: {slope} {measured}"
        );
    }
}
