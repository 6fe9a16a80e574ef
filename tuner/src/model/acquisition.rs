//! Which of some possible candidates to play next.

use rand_chacha::ChaCha8Rng;

use super::matrix::Cholesky;
use super::surrogate::Posterior;
use crate::normals::normals;

/// Draws are widened by this much, since the answer counts and the candidates' own results do not.
const TEMPERATURE: f64 = 1.5;

/// An acquisition rule.
pub trait Acquisition: Send {
    /// The indices of `count` different sites, or of all if there are no more.
    fn choose(&self, posterior: Posterior, count: usize, generator: &mut ChaCha8Rng) -> Vec<usize>;
}

/// Thompson sampling: each pick is the top of one draw from the posterior.
pub(crate) struct Thompson;

impl Acquisition for Thompson {
    fn choose(&self, posterior: Posterior, count: usize, generator: &mut ChaCha8Rng) -> Vec<usize> {
        let (means, factor) = (posterior.means, Cholesky::new(posterior.covariance));
        let mut left = Vec::from_iter(0..means.len());
        let pick = |_| {
            let draw = factor.colour(&normals(generator, means.len()));
            let height = |at: &usize| means[left[*at]] + TEMPERATURE * draw[left[*at]];
            let top = (0..left.len()).max_by(|a, b| height(a).total_cmp(&height(b)))?;
            Some(left.swap_remove(top))
        };
        (0..count).map_while(pick).collect()
    }
}
