//! Estimates the slope and the curvature of the objective from one generation of the evolution
//! strategy.
//!
//! A generation consists of mirrored pairs. Each pair plays the two points that a standard normal
//! draw `z` and its negation `-z` stand for.

use super::distribution::dot;

/// Scores are clipped to this many standard deviations, times the fourth root of the number of
/// pairs of points in the generation. One very bad dive therefore cannot swamp a small generation,
/// but counts in full in a large one.
const CLIPPING_LIMIT: f64 = 1.0;
/// A failed dive counts as this many standard deviations below the worst score of its trial.
const FAILURE_PENALTY: f64 = 2.0;
/// In one generation, the running estimate of the scores' standard deviation falls to no less than
/// this fraction of its value.
const FASTEST_SHRINKING: f64 = 0.7;
/// In one generation, the running estimate of the scores' standard deviation grows by this factor
/// at most.
const FASTEST_GROWTH: f64 = 4.0;

/// The result of a pair of points at the offsets `z` and `-z` from the mean, split into the parts
/// that are odd and even functions of `z`.
struct Pair {
    z: Vec<f64>,
    /// Half of the amount by which the pair's point at `z` outscored its mirror image at `-z`. It
    /// measures the slope.
    odd: f64,
    /// The pair's mean score minus the mean score of its trial. It measures the curvature.
    even: f64,
}

/// Scales the scores of each generation, and estimates [`Gradients`] from them.
///
/// It remembers how widely the scores have varied. Otherwise a generation that happens to meet no
/// disaster would look like a clear signal.
#[derive(Default)]
pub(super) struct Normalizer {
    /// The remembered standard deviation of the scores, once a generation has shown any variation.
    deviation: Option<f64>,
}

impl Normalizer {
    /// Estimates the gradients from one generation. Returns `None` if all of its scores are equal.
    ///
    /// `draws` has the `z` of each pair. `scores` has a list for each trial, in which the scores of
    /// `z` and `-z` stand side by side. Higher scores are better, and a failed dive has `None`.
    pub fn estimate(
        &mut self,
        draws: Vec<Vec<f64>>,
        scores: &[Vec<Option<f64>>],
    ) -> Option<Gradients> {
        // Subtracting each trial's median removes the luck of its seed.
        let centred: Vec<Vec<Option<f64>>> =
            scores.iter().map(|trial| subtract_median(trial)).collect();
        let finished = || centred.iter().flatten().flatten();
        let count = finished().count() as f64;
        let observed = (finished().map(|score| score * score).sum::<f64>() / count).sqrt();

        let (deviation, relative_deviation) = if observed.is_normal() {
            let deviation = self.update_deviation(observed);
            (deviation, observed / deviation)
        } else {
            (1.0, 1.0)
        };
        let limit = CLIPPING_LIMIT * (count / 2.0).max(1.0).sqrt().sqrt();

        let mut draws = draws.into_iter();
        let mut pairs = Vec::with_capacity(draws.len());
        for trial in &centred {
            let scores = standardize(trial, deviation, limit);
            let trial_mean = scores.iter().sum::<f64>() / scores.len() as f64;
            for (pair, z) in scores.chunks_exact(2).zip(&mut draws) {
                let (plus, minus) = (pair[0], pair[1]);
                pairs.push(Pair {
                    z,
                    odd: (plus - minus) / 2.0,
                    even: (plus + minus) / 2.0 - trial_mean,
                });
            }
        }
        Gradients::from_pairs(&pairs, relative_deviation)
    }

    /// Takes in the standard deviation that was `observed` in a generation, and returns the
    /// standard deviation by which that generation's scores are to be divided.
    fn update_deviation(&mut self, observed: f64) -> f64 {
        let remembered = self.deviation.unwrap_or(observed);
        let deviation = observed.max(FASTEST_SHRINKING * remembered);
        self.deviation = Some(deviation.min(FASTEST_GROWTH * remembered));
        deviation
    }
}

/// Returns the scores of a trial minus their median. Failed dives keep `None`.
fn subtract_median(trial: &[Option<f64>]) -> Vec<Option<f64>> {
    let mut sorted: Vec<f64> = trial.iter().flatten().copied().collect();
    if sorted.is_empty() {
        return trial.to_vec();
    }
    sorted.sort_by(f64::total_cmp);
    let median = (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0;
    trial
        .iter()
        .map(|score| score.map(|score| score - median))
        .collect()
}

/// Divides the centred scores of a trial by `deviation`, and clamps them between `-limit` and
/// `limit`. Each failed dive gets a score below all the others.
fn standardize(trial: &[Option<f64>], deviation: f64, limit: f64) -> Vec<f64> {
    let clip = |score: f64| (score / deviation).clamp(-limit, limit);
    let mut worst = 0.0;
    for &score in trial.iter().flatten() {
        worst = clip(score).min(worst);
    }
    trial
        .iter()
        .map(|score| score.map_or(worst - FAILURE_PENALTY, clip))
        .collect()
}

/// The slope and the curvature of the objective that one generation has measured, in the
/// coordinates of its standard normal draws. They are scaled so that pure noise gives each element
/// a size of about 1.
pub(super) struct Gradients {
    /// The direction in which the score rises.
    pub slope: Vec<f64>,
    /// The squared length that pure noise would give the slope.
    pub slope_noise: f64,
    /// A symmetric matrix that is negative along the directions in which the score falls away on
    /// both sides of the mean. Its off-diagonal elements show how pairs of axes interact.
    pub curvature: Vec<Vec<f64>>,
    /// The square root of the sum of squares of the curvature's off-diagonal elements.
    pub off_diagonal_size: f64,
    /// The fraction of the sum of squares of the curvature's off-diagonal elements that noise does
    /// not explain. It is 0 unless the sum is well above what noise alone would give.
    pub off_diagonal_signal: f64,
}

impl Gradients {
    /// Adds up the pairs of a generation. Returns `None` if there are none, or if they all tie.
    ///
    /// `relative_deviation` is below 1 if this generation varied less than the earlier ones. The
    /// gradients shrink by that factor.
    fn from_pairs(pairs: &[Pair], relative_deviation: f64) -> Option<Self> {
        let axes = pairs.first()?.z.len();
        let sum_of_squares: f64 = pairs
            .iter()
            .map(|pair| pair.odd * pair.odd + pair.even * pair.even)
            .sum();
        let scale = sum_of_squares.sqrt() / relative_deviation;
        if !scale.is_normal() {
            return None;
        }

        let mut slope = vec![0.0; axes];
        let mut curvature = vec![vec![0.0; axes]; axes];
        let mut slope_noise = 0.0;
        let mut off_diagonal_noise = 0.0;
        for pair in pairs {
            let z = &pair.z;
            let odd = pair.odd / scale;
            let even = pair.even / scale;
            for (i, z_i) in z.iter().enumerate() {
                slope[i] += odd * z_i;
                for (cell, z_j) in curvature[i].iter_mut().zip(z) {
                    *cell += even * z_i * z_j;
                }
            }

            // If the scores were pure noise, the pairs' contributions would be independent, and
            // their squared sizes would add up.
            let squares = dot(z, z);
            let fourth_powers: f64 = z.iter().map(|z_i| z_i * z_i * z_i * z_i).sum();
            slope_noise += odd * odd * squares;
            off_diagonal_noise += even * even * (squares * squares - fourth_powers);
        }

        let off_diagonal_squares = curvature
            .iter()
            .enumerate()
            .map(|(i, row)| dot(row, row) - row[i] * row[i])
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        // With few axes there are few elements, so chance alone moves their sum further.
        let exceeds_noise = off_diagonal_squares > off_diagonal_noise * (1.0 + 4.0 / axes as f64);
        let off_diagonal_signal = if exceeds_noise {
            1.0 - off_diagonal_noise / off_diagonal_squares
        } else {
            0.0
        };
        Some(Self {
            slope,
            slope_noise: slope_noise / (relative_deviation * relative_deviation),
            curvature,
            off_diagonal_size: off_diagonal_squares.sqrt(),
            off_diagonal_signal,
        })
    }
}
