//! The design matrix of one fit.

use std::sync::Arc;

use super::basis::{Axis, Basis, Factor, Term};
use super::dives::{Dives, Stratum};
use super::matrix::{Triangle, add_scaled, dot};
use super::noise::Reading;
use super::prior::{Powers, Prior, Scale};

/// The fewest and the most terms beyond each parameter's labels, slope and square. Half as many
/// weights again follow a feature of the scenario. These limits keep a fit's cost linear in the dives.
const MORE_TERMS: (usize, usize) = (40, 200);
const DIVES_PER_TERM: usize = 12;
/// The weights that belong to one stratum, over all strata.
const OWN_WEIGHTS: usize = 1600;
/// How large a trend is expected to be in a parameter, beside its own slope: this much for each
/// parameter searched, up to the second figure. Among a few, it would give an idle one their curves.
const TREND_SIZE: (f64, f64) = (0.1, 1.5);
/// Dives are added to a Gram matrix about this many at a time, which fits the processor's cache.
const DIVES_AT_A_TIME: usize = 32;

/// The columns of one fit: the terms, and then the trends.
pub(super) struct Design {
    pub basis: Arc<Basis>,
    /// Sums of terms that many parameters follow together: that the start is good, and that the
    /// bounds are bad. They show long before any one parameter's curve does.
    trends: [Vec<f64>; 2],
    /// Each shared weight's column, loading and scales.
    pub shared: Vec<(usize, usize, Powers)>,
    /// The scales of the first terms' own weights, but for those of the stratum.
    pub own: Vec<Powers>,
}

impl Design {
    pub fn new(axes: &[Axis], start: &[f64], prior: &Prior, dives: &Dives) -> Self {
        let strata = dives.strata.len();
        let promise = |term: &Term, powers: &Powers| prior.variance(powers) * prior.reach(term);
        let more = (MORE_TERMS.0 + dives.len() / DIVES_PER_TERM).min(MORE_TERMS.1);
        let terms = prior.choose_terms(more).into_iter();
        let mut ranked: Vec<_> = terms
            .map(|t| (promise(&t, &prior.differing(&t)), t))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let terms: Vec<Term> = ranked.into_iter().map(|(_, term)| term).collect();

        let mut following = Vec::new();
        for feature in 0..dives.strata[0].features.len() {
            for (column, term) in terms.iter().enumerate().take(more / 2) {
                let mut powers = prior.differing(term);
                powers.extend([(Scale::Features, 1.0), (Scale::Feature(feature), 1.0)]);
                following.push((promise(term, &powers), (column, feature + 1, powers)));
            }
        }
        following.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut shared: Vec<_> = (0..)
            .zip(&terms)
            .map(|(c, t)| (c, 0, prior.shared(t)))
            .collect();
        shared.extend((0..2).map(|trend| (terms.len() + trend, 0, Vec::new())));
        shared.extend(following.into_iter().take(more / 2).map(|it| it.1));

        let trend_size = (TREND_SIZE.0 * axes.len() as f64).min(TREND_SIZE.1);
        let mut trends = [(); 2].map(|()| vec![0.0; terms.len()]);
        for (column, term) in terms.iter().enumerate() {
            let [factor] = term[..] else { continue };
            let first = Factor { index: 0, ..factor };
            let size = trend_size * prior.variance(&prior.shared(&[first])).sqrt();
            let home = start[factor.axis];
            [trends[0][column], trends[1][column]] = match (axes[factor.axis], factor.index) {
                (Axis::Labels(_), label) => [size * f64::from(home as usize == label), 0.0],
                // With x from -1 to 1, -(x - h)² is 2hT₁ - T₂/2 and a constant.
                (_, 0) => [size * (2.0 * home - 1.0), 0.0],
                (_, 1) => [-size / 4.0, -size],
                _ => continue,
            };
        }
        let own = terms
            .iter()
            .take(if strata > 1 { OWN_WEIGHTS / strata } else { 0 });
        Self {
            own: own.map(|term| prior.differing(term)).collect(),
            basis: Basis::new(axes, terms).into(),
            trends,
            shared,
        }
    }

    pub fn columns(&self) -> usize {
        self.basis.terms.len() + self.trends.len()
    }

    /// Turns weights on the columns into weights on the terms.
    pub fn fold(&self, mut weights: Vec<f64>) -> Vec<f64> {
        let of_trends = weights.split_off(self.basis.terms.len());
        for (trend, weight) in self.trends.iter().zip(of_trends) {
            add_scaled(&mut weights, weight, trend);
        }
        weights
    }

    /// The weighted products of the columns and the values. Taking each trial's mean from both
    /// takes out its seed's luck.
    pub fn gram(&self, dives: &Dives, stratum: &Stratum, readings: &[Reading]) -> Triangle {
        let (mut gram, mut rows) = (Triangle::zeros(self.columns() + 1), Vec::new());
        for trial in &stratum.trials {
            let precision: f64 = trial
                .dives
                .clone()
                .map(|d| 1.0 / readings[d].variance)
                .sum();
            let (first, mut mean) = (rows.len(), vec![0.0; self.columns() + 1]);
            for dive in trial.dives.clone() {
                let mut row = self.basis.row(&dives.point(dive));
                let trends = self.trends.each_ref().map(|it| dot(it, &row));
                row.extend(trends.into_iter().chain([readings[dive].value]));
                add_scaled(&mut mean, 1.0 / (readings[dive].variance * precision), &row);
                rows.push(row);
            }
            for (row, reading) in rows[first..].iter_mut().zip(&readings[trial.dives.clone()]) {
                let weight = 1.0 / reading.variance.sqrt();
                row.iter_mut()
                    .zip(&mean)
                    .for_each(|(x, mean)| *x = (*x - mean) * weight);
            }
            if rows.len() >= DIVES_AT_A_TIME {
                gram.add_squares(&rows, 1.0);
                rows.clear();
            }
        }
        gram.add_squares(&rows, 1.0);
        gram
    }
}
