//! A model of the share as a function of the parameters, in every scenario.
//!
//! It is a Bayesian linear regression on products of simple functions of each parameter. It knows
//! places, shares and features as bare numbers; `crate::landscape` gives them their meaning.

mod basis;
mod climb;
mod design;
mod dives;
mod fit;
mod groups;
mod matrix;
mod noise;
mod prior;
mod regression;
mod surface;

use std::sync::Arc;

use rand::Rng;

pub(crate) use basis::Axis;
use basis::Basis;
pub(crate) use climb::drawn;
pub(crate) use dives::Dives;
pub(crate) use fit::Learner;
pub(crate) use groups::{Cut, Group, Span};
pub(crate) use matrix::Triangle;
use matrix::add_scaled;
pub(crate) use surface::{Belief, Surface};

/// A place on each [`Axis`].
pub(crate) type Point = Vec<f64>;

/// One fit. Its weights are in shares, and higher is better.
pub(crate) struct Model {
    basis: Arc<Basis>,
    /// For each stratum, the weights.
    means: Vec<Vec<f64>>,
    /// Plausible errors of `means`.
    errors: Vec<Vec<Vec<f64>>>,
    /// For each stratum, the terms' means over its latest dives.
    usual: Vec<Vec<f64>>,
    /// Each stratum's part in the suite's share.
    pub parts: Vec<f64>,
    /// Each stratum's standard deviation of a good dive, without its seed's luck.
    pub noise: Vec<f64>,
    /// For each stratum, what the square of a dive's shortfall adds to its variance.
    pub misfits: Vec<f64>,
}

impl Model {
    /// What these strata add to the suite's share.
    pub fn surface(&self, strata: &[usize]) -> Surface {
        let errors = self.errors.iter().map(|error| self.sum(strata, error));
        Surface {
            errors: errors.collect(),
            ..self.mean_surface(strata)
        }
    }

    /// The same without its errors, which is far cheaper.
    pub fn mean_surface(&self, strata: &[usize]) -> Surface {
        let total = self.part(strata).max(f64::MIN_POSITIVE);
        let usual = self.sum(strata, &self.usual);
        Surface {
            basis: self.basis.clone(),
            mean: self.sum(strata, &self.means),
            errors: Vec::new(),
            usual: usual.iter().map(|sum| sum / total).collect(),
        }
    }

    /// The part of the suite that these strata are.
    pub fn part(&self, strata: &[usize]) -> f64 {
        strata.iter().map(|&stratum| self.parts[stratum]).sum()
    }

    fn sum(&self, strata: &[usize], by_stratum: &[Vec<f64>]) -> Vec<f64> {
        let mut sum = vec![0.0; self.basis.terms.len()];
        for &stratum in strata {
            add_scaled(&mut sum, self.parts[stratum], &by_stratum[stratum]);
        }
        sum
    }
}

/// 1 or -1. Sums of many such draws are as good as normal ones, and far cheaper.
fn sign(generator: &mut impl Rng) -> f64 {
    if generator.random() { 1.0 } else { -1.0 }
}
