//! The interface to a model of the objective, and the distributions that a model predicts.

use super::observations::Observations;

/// A regression model that predicts the objective from the dives so far. Give your own to
/// [`BayesianSearch::surrogate`](crate::BayesianSearch::surrogate).
///
/// The scenarios are grouped into *strata*, which are numbered from 0. An objective with one
/// scenario has one stratum. Let `f(s, x)` be the expected [`Block::values`](super::Block::values)
/// of the point `x` in stratum `s`. The quantity to predict at a [`Site`] is the sum of
/// `weights[s] * f(s, x)` over the site's strata, with the weights of [`Observations::weights`].
/// Higher is always better.
///
/// The search only compares predictions that cover the same strata, so a constant offset in a
/// stratum does no harm. A surrogate must be deterministic, or a run cannot be repeated or resumed.
pub trait Surrogate: Send + Sync {
    /// Fits the model to `observations`, which replace all earlier ones. The results are
    /// standardised afresh for every call, so the values of an old block can change.
    ///
    /// The first call comes before any dive and has **no blocks**, though it has a weight and a
    /// noise for every stratum. The model must then predict from its prior. A later call follows each
    /// batch.
    fn fit(&mut self, observations: &Observations);

    /// Returns a function from a point to the posterior mean of that point in `strata`.
    ///
    /// The search calls the function hundreds of times after each batch, often with points that
    /// differ along one axis. The default calls [`Self::predict`] each time. Override it if the
    /// mean alone is cheaper to compute.
    fn mean(&self, strata: &[usize]) -> Box<Mean<'_>> {
        let strata = strata.to_vec();
        Box::new(move |point| {
            let strata = &strata;
            self.predict(&[Site { strata, point }]).means[0]
        })
    }

    /// Returns the joint posterior of the expected results at `sites`, in their order. The
    /// covariance is the model's uncertainty, and leaves out the noise of a dive. There may be
    /// several hundred sites, and a site may be repeated.
    fn predict(&self, sites: &[Site]) -> Posterior;
}

/// A function from a point to the posterior mean at that point.
pub(crate) type Mean<'a> = dyn FnMut(&[f64]) -> f64 + 'a;

/// A point together with the strata in which it is played. A [`Surrogate`] predicts at sites.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    /// The indices of the strata, which are groups of similar scenarios. They index
    /// [`Observations::weights`].
    pub strata: &'a [usize],
    /// One coordinate from 0 to 1 for each searched parameter. The coordinate of an integer, a
    /// switch or a choice is the middle of the value's part of that range.
    pub point: &'a [f64],
}

/// A surrogate's belief about a list of [`Site`]s, as a multivariate normal distribution.
#[derive(Clone, Debug)]
pub struct Posterior {
    /// The mean at each site. Higher is better.
    pub means: Vec<f64>,
    /// The lower triangle of the covariance matrix. Row `i` has exactly `i + 1` entries, which are
    /// the covariances of site `i` with the sites `0..=i`. Its last entry is the site's variance.
    pub covariance: Vec<Vec<f64>>,
}

/// A normal distribution.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Normal {
    pub mean: f64,
    /// The standard deviation.
    pub deviation: f64,
}

impl Posterior {
    /// Returns the covariance between two sites, given in either order.
    pub(crate) fn covariance_between(&self, a: usize, b: usize) -> f64 {
        self.covariance[a.max(b)][a.min(b)]
    }

    /// Returns the distribution of the value at `site` minus the value at `baseline`.
    pub(crate) fn difference(&self, site: usize, baseline: usize) -> Normal {
        self.contrast(&[(site, 1.0), (baseline, -1.0)])
    }

    /// Returns the distribution of a weighted sum of sites. Each term is a site's index and its
    /// weight.
    pub(crate) fn contrast(&self, terms: &[(usize, f64)]) -> Normal {
        let mean = terms
            .iter()
            .map(|&(site, weight)| weight * self.means[site])
            .sum();
        let pairs = terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b)));
        let variance: f64 = pairs
            .map(|(&(a, weight_a), &(b, weight_b))| {
                weight_a * weight_b * self.covariance_between(a, b)
            })
            .sum();
        Normal {
            mean,
            deviation: variance.max(0.0).sqrt(),
        }
    }
}

impl Normal {
    /// Returns the lower confidence bound that lies `deviations` standard deviations below the
    /// mean.
    pub fn at_least(self, deviations: f64) -> f64 {
        self.mean - deviations * self.deviation
    }
}
