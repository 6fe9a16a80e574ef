use std::sync::Arc;

use rand::Rng;

use super::basis::Basis;
use super::matrix::{add_combination, add_scaled, dot};
use super::{Point, climb};

/// The passes over the parameters in a rough climb, and in a careful one.
const SWEEPS: (usize, usize) = (2, 60);

/// One function of the parameters, with its uncertainty. Its heights are above the usual dive's.
pub(crate) struct Surface {
    pub(super) basis: Arc<Basis>,
    pub(super) mean: Vec<f64>,
    pub(super) errors: Vec<Vec<f64>>,
    pub(super) usual: Vec<f64>,
}

/// An uncertain figure: its mean, and plausible errors of that. Sums keep the errors' correlation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Belief {
    pub mean: f64,
    errors: Vec<f64>,
}

impl Belief {
    pub fn deviation(&self) -> f64 {
        (dot(&self.errors, &self.errors) / self.errors.len().max(1) as f64).sqrt()
    }

    /// This, plus `factor` times `other`.
    pub fn plus(mut self, factor: f64, other: &Self) -> Self {
        self.mean += factor * other.mean;
        self.errors.resize(other.errors.len(), 0.0);
        add_scaled(&mut self.errors, factor, &other.errors);
        self
    }

    /// The mean less some standard deviations.
    pub fn at_least(&self, deviations: f64) -> f64 {
        self.mean - deviations * self.deviation()
    }
}

impl std::iter::Sum for Belief {
    fn sum<I: Iterator<Item = Self>>(beliefs: I) -> Self {
        beliefs.fold(Self::default(), |sum, belief| sum.plus(1.0, &belief))
    }
}

impl Surface {
    pub fn at(&self, point: &[f64]) -> Belief {
        self.of(self.basis.row(point), &self.usual)
    }

    pub fn change(&self, from: &[f64], to: &[f64]) -> Belief {
        self.of(self.basis.row(to), &self.basis.row(from))
    }

    fn of(&self, mut row: Vec<f64>, less: &[f64]) -> Belief {
        add_scaled(&mut row, -1.0, less);
        Belief {
            mean: dot(&self.mean, &row),
            errors: self.errors.iter().map(|error| dot(error, &row)).collect(),
        }
    }

    /// About the highest of the tops that are reached from these points.
    pub fn rough_top(&self, origins: &[Point]) -> Point {
        self.top_of(&self.mean, origins)
    }

    pub fn top(&self, origins: &[Point]) -> Point {
        (self
            .basis
            .climb(&self.mean, self.rough_top(origins), SWEEPS.1))
        .0
    }

    /// Where near `top` the mean less some standard deviations is highest, which shuns a peak that
    /// no dive has seen. Each round climbs the surface that is worst for the points so far.
    pub fn safe_top(&self, top: Point, deviations: f64) -> Point {
        let (mut point, mut harm) = (top.clone(), vec![0.0; self.errors.len()]);
        let mut best = (f64::NEG_INFINITY, top);
        for round in 1..=8 {
            let belief = self.at(&point);
            if belief.at_least(deviations) > best.0 {
                best = (belief.at_least(deviations), point);
            }
            let length = (belief.deviation() * self.errors.len() as f64).max(f64::MIN_POSITIVE);
            add_scaled(&mut harm, deviations / length, &belief.errors);
            let mut weights = self.mean.clone();
            add_combination(&mut weights, &self.errors, |e| -harm[e] / f64::from(round));
            point = self.top_of(&weights, std::slice::from_ref(&best.1));
        }
        best.1
    }

    /// One function that the dives make plausible, with its error times `boldness`.
    pub fn plausible(&self, boldness: f64, generator: &mut impl Rng) -> Self {
        let scale = boldness / (self.errors.len() as f64).sqrt();
        let draws = Vec::from_iter(self.errors.iter().map(|_| scale * super::sign(generator)));
        let mut mean = self.mean.clone();
        add_combination(&mut mean, &self.errors, |error| draws[error]);
        Self {
            basis: self.basis.clone(),
            mean,
            errors: Vec::new(),
            usual: self.usual.clone(),
        }
    }

    /// Draws each parameter anew in turn, about `reach` from where it is and with odds of
    /// `exp(height / temperature)`, as Gibbs sampling does. So those that matter move least.
    pub fn scatter(
        &self,
        mut point: Point,
        reach: f64,
        temperature: f64,
        generator: &mut impl Rng,
    ) -> Point {
        let mut table = self.basis.table(&point);
        for (index, (place, &axis)) in point.iter_mut().zip(&self.basis.axes).enumerate() {
            let mut weights = self.basis.slice(&self.mean, &table, index);
            weights.iter_mut().for_each(|weight| *weight /= temperature);
            *place = climb::drawn(axis, &weights, *place, reach, generator);
            self.basis.update(&mut table, index, *place);
        }
        point
    }

    fn top_of(&self, weights: &[f64], origins: &[Point]) -> Point {
        let tops = (origins.iter()).map(|from| self.basis.climb(weights, from.clone(), SWEEPS.0));
        let higher = |a: (Point, f64), b: (Point, f64)| if b.1 > a.1 { b } else { a };
        tops.reduce(higher).expect("there is an origin").0
    }
}
