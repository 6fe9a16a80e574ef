//! What the search and the explanations need of a model of the objective.

use super::observations::Observations;

/// Predicts the share from the dives so far.
///
/// A prediction is for some strata's part of the suite's share, in [`Observations::unit`]. It has
/// an unknown offset, so only differences for the same strata mean anything.
pub trait Surrogate: Send + Sync {
    /// Learns from all observations so far, in place of any earlier ones.
    fn fit(&mut self, observations: &Observations);

    /// The posterior mean in these strata, which is cheap, above all near the last point.
    fn mean(&self, strata: &[usize]) -> Box<Mean<'_>> {
        let strata = strata.to_vec();
        Box::new(move |point| {
            let strata = &strata;
            self.predict(&[Site { strata, point }]).means[0]
        })
    }

    /// The joint posterior at these sites.
    fn predict(&self, sites: &[Site]) -> Posterior;
}

pub(crate) type Mean<'a> = dyn FnMut(&[f64]) -> f64 + 'a;

/// A point, as played in some strata.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    /// The indices of the strata.
    pub strata: &'a [usize],
    /// The coordinates, from 0 to 1.
    pub point: &'a [f64],
}

/// A multivariate normal distribution.
#[derive(Clone, Debug)]
pub struct Posterior {
    /// The mean at each site.
    pub means: Vec<f64>,
    /// Its lower triangle.
    pub covariance: Vec<Vec<f64>>,
}

/// A normal distribution.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Normal {
    pub mean: f64,
    pub deviation: f64,
}

impl Posterior {
    /// The weighted sum of the sites with these indices.
    pub(crate) fn contrast(&self, terms: &[(usize, f64)]) -> Normal {
        let pairs = terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b)));
        let variance = pairs.map(|(&(a, x), &(b, y))| x * y * self.covariance[a.max(b)][a.min(b)]);
        Normal {
            mean: terms
                .iter()
                .map(|&(site, weight)| weight * self.means[site])
                .sum(),
            deviation: variance.sum::<f64>().max(0.0).sqrt(),
        }
    }
}

impl Normal {
    /// The mean, less this many standard deviations.
    pub fn at_least(self, deviations: f64) -> f64 {
        self.mean - deviations * self.deviation
    }
}
