//! One evolving distribution, and how it learns from a generation.

use super::distribution::{Distribution, dot};
use super::gradients::{Evidence, Normalizer};
use crate::cube::Point;

/// A generation has at least this many pairs, and at least one for each axis.
const FEWEST_PAIRS: f64 = 16.0;
/// The most pairs in a generation, which bounds the memory.
const MOST_PAIRS: f64 = 2048.0;
/// The mean's step for a slope of one standard deviation, in a generation of one pair. It grows
/// with the root of the generation's size, so noise alone always moves the mean equally far.
const MEAN_RATE: f64 = 0.28;
/// The same for the logarithm of the spread.
const SPREAD_RATE: f64 = 0.09;
/// A pull towards the start keeps noise from carrying parameters away. These are its least, first
/// and greatest strength, and how fast the strength follows the slope along the way home.
const HOMING: [f64; 3] = [0.1, 1.5, 8.0];
const HOMING_RATE: f64 = 0.5;
/// A generation grows by up to this part while its slope has less than this ratio of signal to noise.
const GROWTH: f64 = 0.1;
const WANTED_SIGNAL: f64 = 2.0;
/// The weight of the latest mean in the answer.
const AVERAGING: f64 = 0.4;
/// The path sums the directions of past steps, which fade by this factor.
const PATH_MEMORY: f64 = 0.8;
/// The path's squared length is about 1 for random steps and 9 for a straight line. For each unit
/// above `STRAIGHT`, the distribution widens along it by this part.
const WIDENING: f64 = 0.03;
const STRAIGHT: f64 = 3.0;
/// The most that one generation may reshape the distribution, which keeps it from folding flat.
const LARGEST_STRETCH: f64 = 0.4;

pub(super) struct Population {
    pub distribution: Distribution,
    /// A running average of the distribution's mean.
    pub answer: Point,
    /// The size of the next generation.
    pub pairs: f64,
    fewest_pairs: f64,
    normalizer: Normalizer,
    path: Vec<f64>,
    homing: f64,
}

impl Population {
    pub fn new(distribution: Distribution) -> Self {
        let answer = distribution.mean.clone();
        let fewest_pairs = (answer.len() as f64).max(FEWEST_PAIRS);
        let path = vec![0.0; answer.len()];
        Self {
            distribution,
            answer,
            pairs: fewest_pairs,
            fewest_pairs,
            normalizer: Normalizer::default(),
            path,
            homing: HOMING[1],
        }
    }

    /// Learns from the `results` of some mirrored `draws`, as [`Normalizer::weigh`] takes them. `part`
    /// is below 1 for a last generation that the budget cut short.
    pub fn learn(
        &mut self,
        draws: impl Iterator<Item = Vec<f64>>,
        results: &[Vec<Option<f64>>],
        part: f64,
    ) {
        let evidence = self.normalizer.weigh(draws, results);
        let signal = evidence.map_or(0.0, |evidence| self.adapt(evidence, part));
        let growth = GROWTH * (1.0 - signal / WANTED_SIGNAL).max(-1.0);
        self.pairs = (self.pairs * (1.0 + growth))
            .min(MOST_PAIRS)
            .max(self.fewest_pairs);
        for (answer, mean) in self.answer.iter_mut().zip(&self.distribution.mean) {
            *answer += AVERAGING * part * (mean - *answer);
        }
    }

    /// If the slope points home, the answer has strayed further than the truth, so the pull grows.
    fn drift_home(&mut self, slope: &[f64], part: f64) {
        let way = self.distribution.homeward(&self.answer);
        let uphill = dot(slope, &way) / dot(&way, &way).sqrt().max(f64::MIN_POSITIVE);
        let change = libm::exp(HOMING_RATE * uphill.clamp(-3.0, 3.0));
        self.homing = (self.homing * change).clamp(HOMING[0], HOMING[2]);
        let pull = self.distribution.homeward(&self.distribution.mean);
        // A wide and correlated distribution would otherwise overshoot.
        let strength = (self.homing * part).min(1.0 / self.distribution.widest_variance());
        self.distribution
            .shift(pull.iter().map(|z| strength * z).collect());
    }

    /// Moves and reshapes the distribution. Returns the step's ratio of signal to noise.
    fn adapt(&mut self, evidence: Evidence, part: f64) -> f64 {
        let (mean_rate, spread_rate) = (MEAN_RATE * part.sqrt(), SPREAD_RATE * part.sqrt());
        self.drift_home(&evidence.slope, part);
        let step = self.distribution.shift(
            evidence
                .slope
                .iter()
                .map(|slope| mean_rate * slope)
                .collect(),
        );
        let power = dot(&step, &step);
        let signal =
            power / (mean_rate * mean_rate * evidence.slope_noise).max(f64::MIN_POSITIVE) - 1.0;

        let fresh = ((1.0 - PATH_MEMORY * PATH_MEMORY) / power.max(f64::MIN_POSITIVE)).sqrt();
        self.path
            .iter_mut()
            .zip(&step)
            .for_each(|(path, step)| *path = PATH_MEMORY * *path + fresh * step);
        let straightness = dot(&self.path, &self.path).max(STRAIGHT);
        let widening = WIDENING * (straightness - STRAIGHT) / straightness;

        // Correlations are many, and under heavy noise their estimates hold nothing else. They
        // count where they stand out, or where a clear slope shows that there is little noise.
        let clarity = (signal / WANTED_SIGNAL).clamp(0.0, 1.0) * (3.0 / step.len() as f64).min(1.0);
        let cross_rate = (spread_rate * evidence.cross_trust.max(clarity))
            .min(LARGEST_STRETCH / evidence.cross_size);
        let mut stretch = evidence.curvature;
        for (i, row) in stretch.iter_mut().enumerate() {
            for (j, cell) in row.iter_mut().enumerate() {
                let along_path = widening * self.path[i] * self.path[j];
                *cell = if i == j {
                    libm::exp((spread_rate * *cell).clamp(-LARGEST_STRETCH, LARGEST_STRETCH))
                        + along_path
                } else if self.distribution.is_smooth(i) && self.distribution.is_smooth(j) {
                    cross_rate * *cell + along_path
                } else {
                    0.0
                };
            }
        }
        self.distribution.reshape(&stretch);
        signal
    }
}
