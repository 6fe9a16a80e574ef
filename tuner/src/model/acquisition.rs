//! Acquisition rules, which choose the next candidates from a pool of points.

use rand_chacha::ChaCha8Rng;

use super::matrix::Cholesky;
use super::surrogate::Posterior;
use crate::normals::normals;

/// The factor on the standard deviation of each draw. A factor above 1 explores more, which pays
/// because only the final answer counts, and a bad candidate costs nothing but its dives.
const TEMPERATURE: f64 = 1.5;

/// A rule that chooses which points to play next. Give your own to
/// [`BayesianSearch::acquisition`](crate::BayesianSearch::acquisition).
///
/// For each batch, the search draws a pool of random points and has the
/// [`Surrogate`](super::Surrogate) predict them. The rule sees only that prediction.
pub trait Acquisition: Send {
    /// Returns the indices in `posterior` of `count` different sites to play, or of all sites if
    /// there are fewer. Higher means are better.
    ///
    /// The list must not be empty. The search repeats a list that is too short, and replaces the
    /// first choice by the best point so far. Take all randomness from `generator`, so that the run
    /// can be repeated and resumed.
    fn choose(&self, posterior: Posterior, count: usize, generator: &mut ChaCha8Rng) -> Vec<usize>;
}

/// Thompson sampling: each choice is the best remaining site in a fresh draw from the posterior.
pub(crate) struct Thompson;

impl Acquisition for Thompson {
    fn choose(&self, posterior: Posterior, count: usize, generator: &mut ChaCha8Rng) -> Vec<usize> {
        let means = posterior.means;
        let factor = Cholesky::new(posterior.covariance);

        let mut unchosen: Vec<usize> = (0..means.len()).collect();
        let mut chosen = Vec::new();
        for _ in 0..count {
            let draw = factor.colour(&normals(generator, means.len()));
            let sampled = |position: usize| {
                let site = unchosen[position];
                means[site] + TEMPERATURE * draw[site]
            };
            let best = (0..unchosen.len()).max_by(|&a, &b| sampled(a).total_cmp(&sampled(b)));
            let Some(best) = best else { break };
            chosen.push(unchosen.swap_remove(best));
        }
        chosen
    }
}
