//! Turns a run's history into the data that a surrogate is fitted to.
//!
//! There are three steps. [`super::shares`] converts results to shares, [`super::scales`] measures
//! the centre and the noise of each stratum, and [`super::blocks`] standardises the shares,
//! averages them over seeds and compresses outliers.

use super::blocks::{blocks, unlucky_points};
use super::scales::{Scale, scales};
use super::shares::{HEADROOM, shares};
use super::strata::Stratum;
use crate::cube::Point;
use crate::history::History;

/// The surrogate sees only this many of the run's newest observations, since its cost grows with
/// the cube of their number. The default solver repeats its candidates, and so stays below the
/// limit.
const MOST_OBSERVATIONS: usize = 2000;
/// The surrogate also sees this many of the newest observations that come from another run.
const MOST_BORROWED: usize = 800;
/// The smallest variance of a dive, in its stratum's standardised units. Without this floor, a
/// stratum with constant results would convince the model that no parameter matters in any stratum.
pub(super) const LEAST_NOISE: f64 = 0.1;

/// How the observations treat outliers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tails {
    /// Outliers are compressed by a logarithm, so that a huge penalty cannot hide the differences
    /// among good points. A mean over many seeds is seldom an outlier, so rare disasters still
    /// count in full in a long run.
    Compressed,
    /// Outliers keep their size.
    Raw,
}

/// The results of a few candidates that played the same seeds in one stratum, which is a group of
/// similar scenarios.
///
/// The candidates share the luck of those seeds, so differences within a block are less noisy than
/// differences between blocks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Block {
    /// The point of each candidate, with the coordinates that [`Site::point`](super::Site::point)
    /// describes.
    pub points: Vec<Point>,
    /// The mean result of each candidate, in the order of `points`. Higher is better, whatever the
    /// objective's goal. The results are standardised: 0 is typical of the stratum, and 1 is at
    /// least about one standard deviation of its noise. Outliers are usually compressed, and a
    /// failed dive counts as worse than the rest of its trial.
    pub values: Vec<f64>,
    /// The number of seeds that each value is the mean of. The noise variance of a value is about
    /// the stratum's entry in [`Observations::noises`] divided by this number.
    pub seeds: f64,
    /// The index of the stratum in [`Observations::weights`] and [`Observations::noises`].
    pub stratum: usize,
    /// Whether the block comes from an earlier run, through [`Tuner::from`](crate::Tuner::from).
    /// Such blocks are standardised separately, so their values may have another offset.
    pub is_borrowed: bool,
}

/// The dives so far, standardised for a [`Surrogate`](super::Surrogate).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Observations {
    /// The results, oldest first. The list is empty before the first batch. In a very long run it
    /// holds only the newest 2,000 or so values of the run itself.
    pub blocks: Vec<Block>,
    /// The weight of each stratum's standardised values in the suite's share. A weight is
    /// proportional to the stratum's number of scenarios times its scale, and the weights add up to
    /// 1.
    pub weights: Vec<f64>,
    /// For each stratum, the measured variance of one dive in standardised units. It leaves out the
    /// luck that a block shares.
    pub noises: Vec<f64>,
    /// The change in the suite's share that a change of 1 in the weighted sum of the values stands
    /// for.
    pub unit: f64,
    /// The candidates that bad luck has given a disaster, which is an extreme loss.
    pub(crate) unlucky_points: Vec<Point>,
}

impl Observations {
    /// Standardises the dives of `history`. `sign` makes higher results better.
    ///
    /// Dives from another run are standardised apart from the run's own, so it does not matter if
    /// the objective has been shifted or rescaled in between.
    pub(crate) fn new(history: &History, strata: &[Stratum], sign: f64, tails: Tails) -> Self {
        let (borrowed_rows, own_rows) = history.rows.split_at(history.borrowed);
        let borrowed = shares(borrowed_rows, strata, sign);
        let borrowed_scales = scales(&borrowed, strata.len(), tails);
        let mut all_blocks = blocks(history, &borrowed, &borrowed_scales, tails, MOST_BORROWED);
        for block in &mut all_blocks {
            block.is_borrowed = true;
        }

        let trials = shares(own_rows, strata, sign);
        let scales = if trials.is_empty() {
            borrowed_scales
        } else {
            scales(&trials, strata.len(), tails)
        };
        all_blocks.extend(blocks(history, &trials, &scales, tails, MOST_OBSERVATIONS));

        let scenarios = strata
            .iter()
            .map(|stratum| stratum.scenarios.len())
            .sum::<usize>() as f64;
        let weight = |(stratum, scale): (&Stratum, &Scale)| {
            stratum.scenarios.len() as f64 / scenarios * scale.size
        };
        let weights: Vec<_> = strata.iter().zip(&scales).map(weight).collect();
        let unit = weights.iter().sum::<f64>();
        let noises = scales.iter().map(Scale::relative_variance).collect();

        Self {
            unlucky_points: unlucky_points(history, &trials, &scales),
            blocks: all_blocks,
            weights: weights.iter().map(|weight| weight / unit).collect(),
            noises,
            unit: (unit * HEADROOM).min(f64::MAX),
        }
    }

    /// Returns each stratum's fraction of the seeds under Neyman allocation, which measures the
    /// suite's share most precisely. A fraction is proportional to the stratum's weight times the
    /// standard deviation of its noise.
    pub(crate) fn allocation(&self) -> Vec<f64> {
        let part = |(weight, noise): (&f64, &f64)| weight * noise.max(LEAST_NOISE).sqrt();
        let parts: Vec<_> = self.weights.iter().zip(&self.noises).map(part).collect();
        let total: f64 = parts.iter().sum();
        parts.iter().map(|part| part / total).collect()
    }
}
