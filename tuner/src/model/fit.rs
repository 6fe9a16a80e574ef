//! Fits the model to all the dives so far.

use std::sync::Arc;

use rand::Rng;

use super::Model;
use super::basis::{Axis, Basis};
use super::design::Design;
use super::dives::{Dives, Stratum};
use super::matrix::add_scaled;
use super::noise::{self, Noise};
use super::prior::{Lesson, Powers, Prior, Scale};
use super::regression::{Posterior, Regression, Shared, Weight};

/// A stratum's usual point is the mean of this many of its last trials.
const USUAL_TRIALS: usize = 8;

/// What one fit hands to the next.
pub(crate) struct Learner {
    axes: Vec<Axis>,
    start: Vec<f64>,
    prior: Prior,
    last: Option<Fit>,
}

struct Fit {
    /// The share that counts as 1 within a fit.
    unit: f64,
    noise: Noise,
    basis: Arc<Basis>,
    means: Vec<Vec<f64>>,
    /// For each stratum, the number of weights that its dives determined.
    fitted: Vec<f64>,
}

impl Learner {
    pub fn new(axes: &[Axis], start: &[f64], dives: &Dives) -> Self {
        Self {
            axes: axes.to_vec(),
            start: start.to_vec(),
            prior: Prior::new(axes, dives.strata[0].features.len()),
            last: None,
        }
    }

    /// Fits once more, from where the last fit left the prior and the noise, and draws `errors`
    /// plausible errors.
    pub fn fit(&mut self, dives: &Dives, errors: usize, generator: &mut impl Rng) -> Model {
        let strata = dives.strata.len();
        let mut spreads = noise::spreads(dives);
        let typical = libm::exp(spreads.iter().map(|&s| libm::log(s)).sum::<f64>() / strata as f64);
        // A run that has met only ties has learned no unit.
        let last = self
            .last
            .take()
            .filter(|it| it.means.iter().flatten().any(|&w| w != 0.0));
        let unit = last.as_ref().map_or(typical, |last| last.unit);
        let sizes: Vec<f64> = spreads.iter().map(|spread| spread / typical).collect();
        spreads.iter_mut().for_each(|spread| *spread /= unit);
        let mut noise = (last.as_ref()).map_or_else(|| Noise::new(&spreads), |it| it.noise.clone());
        let fitted = last
            .as_ref()
            .map_or(vec![0.0; strata], |it| it.fitted.clone());
        let readings = noise.weigh(dives, unit, &spreads, &fitted, |stratum, dive| {
            let at = |it: &Fit| it.basis.value(&it.means[stratum], &dives.point(dive));
            last.as_ref().map_or(0.0, at)
        });

        let design = Design::new(&self.axes, &self.start, &self.prior, dives);
        let own_powers = |index: usize| {
            let own = [
                (Scale::Stratum(index), 1.0),
                (Scale::Spread, libm::log(sizes[index])),
            ];
            design
                .own
                .iter()
                .map(move |powers| [powers, &own[..]].concat())
        };
        let shared = design
            .shared
            .iter()
            .map(|(column, loading, powers)| Shared {
                column: *column,
                loading: *loading,
                variance: self.prior.variance(powers),
            });
        let mut regression = Regression::new(design.columns(), shared.collect());
        for (index, stratum) in dives.strata.iter().enumerate() {
            let loadings = [1.0].iter().chain(&stratum.features);
            regression.add(
                design.gram(dives, stratum, &readings),
                loadings.map(|it| it * sizes[index].sqrt()).collect(),
                own_powers(index)
                    .map(|it| self.prior.variance(&it))
                    .collect(),
            );
        }
        let posterior = regression.solve();
        let (means, fitted) = self.learn(&design, &posterior, strata, own_powers);

        let in_shares = |weights: &Vec<f64>| weights.iter().map(|weight| weight * unit).collect();
        let error = |_| {
            let error = posterior.error(|| super::sign(generator)).into_iter();
            error
                .map(|weights| in_shares(&design.fold(weights)))
                .collect()
        };
        let usual = |stratum: &Stratum| {
            let recent = stratum
                .trials
                .iter()
                .rev()
                .take(USUAL_TRIALS)
                .flat_map(|t| t.dives.clone());
            let (mut sum, count) = (vec![0.0; design.basis.terms.len()], recent.clone().count());
            recent.for_each(|d| {
                add_scaled(
                    &mut sum,
                    1.0 / count as f64,
                    &design.basis.row(&dives.point(d)),
                )
            });
            sum
        };
        let model = Model {
            usual: dives.strata.iter().map(usual).collect(),
            errors: (0..errors).map(error).collect(),
            means: means.iter().map(in_shares).collect(),
            basis: design.basis.clone(),
            parts: dives.parts(),
            noise: noise.variances.iter().map(|v| v.sqrt() * unit).collect(),
            misfits: noise.misfits.clone(),
        };
        self.last = Some(Fit {
            unit,
            noise,
            basis: design.basis,
            means,
            fitted,
        });
        model
    }

    /// Lets the prior learn. Returns each stratum's mean weights, and how many its dives determined.
    fn learn<P: Iterator<Item = Powers>>(
        &mut self,
        design: &Design,
        posterior: &Posterior,
        strata: usize,
        own_powers: impl Fn(usize) -> P,
    ) -> (Vec<Vec<f64>>, Vec<f64>) {
        let lesson = |powers: Powers, Weight { mean, determined }| Lesson {
            size: mean * mean / self.prior.variance(&powers),
            powers,
            determined,
        };
        let (mut lessons, mut sharing) = (Vec::new(), vec![0.0; design.columns()]);
        for ((column, _, powers), weight) in design.shared.iter().zip(posterior.shared_weights()) {
            sharing[*column] += weight.determined / strata as f64;
            lessons.push(lesson(powers.clone(), weight));
        }
        let (mut means, mut fitted) = (Vec::new(), Vec::new());
        for index in 0..strata {
            let (all, own) = posterior.stratum(index);
            let mut count: f64 = sharing.iter().sum();
            for ((powers, mut weight), shared) in own_powers(index).zip(own).zip(&sharing) {
                // What went into the shared weights is not there to determine the own ones.
                weight.determined *= (1.0 - shared).max(0.0);
                count += weight.determined;
                lessons.push(lesson(powers, weight));
            }
            means.push(design.fold(all));
            fitted.push(count);
        }
        self.prior.learn(&lessons);
        (means, fitted)
    }
}
