//! The update rules of the evolution strategy, by which a distribution learns from each generation.

use super::distribution::{Distribution, dot};
use super::gradients::{Gradients, Normalizer};
use crate::cube::Point;

/// A generation has at least this many mirrored pairs, and at least one for each axis.
const FEWEST_PAIRS: f64 = 16.0;
/// The most pairs in a generation, which limits the memory that it takes.
const MOST_PAIRS: f64 = 2048.0;
/// The size of a generation changes by at most this fraction from one generation to the next.
const GROWTH: f64 = 0.1;
/// Generations grow while the signal-to-noise ratio of the slope is below this value, and shrink
/// while it is above.
const WANTED_SIGNAL: f64 = 2.0;

/// The learning rate of the mean. The slope is scaled by its noise, so pure noise moves the mean
/// equally far in a generation of any size. A real slope moves it further in a larger generation.
const MEAN_RATE: f64 = 0.28;
/// The learning rate of the logarithm of the spread, which follows the curvature.
const SPREAD_RATE: f64 = 0.09;
/// The most that one generation may stretch or shrink the distribution of candidates. The limit
/// keeps the covariance matrix from becoming singular.
const LARGEST_STRETCH: f64 = 0.4;
/// The solver's answer is an exponential moving average of the distribution's mean. This is the
/// weight of the latest mean in that average.
const AVERAGING: f64 = 0.4;

/// The initial strength of the pull towards the point at which the population began. The pull keeps
/// noise from carrying away the parameters that matter little.
const INITIAL_PULL: f64 = 1.5;
/// The lower limit on the strength with which the population's mean is pulled back towards where it
/// began.
const WEAKEST_PULL: f64 = 0.1;
/// The upper limit on the strength with which the population's mean is pulled back towards where it
/// began.
const STRONGEST_PULL: f64 = 8.0;
/// The learning rate of the logarithm of the strength with which the population's mean is pulled
/// back towards where it began.
const PULL_RATE: f64 = 0.5;

/// The evolution path is a decaying sum of the directions of the mean's steps. In each generation,
/// it is multiplied by this factor before the new step is added.
const PATH_DECAY: f64 = 0.8;
/// The distribution widens along the evolution path (a decaying sum of the mean's step directions)
/// when the path's squared length exceeds this. The squared length is about 1 after random steps,
/// and 9 after steps in a straight line.
const STRAIGHT_PATH: f64 = 3.0;
/// The fraction by which the distribution widens in the direction of its recent steps, for each
/// unit by which the evolution path's squared length exceeds [`STRAIGHT_PATH`].
const WIDENING: f64 = 0.03;

/// A search distribution that climbs one hill of the objective, with the state that its updates
/// need.
pub(super) struct Population {
    pub distribution: Distribution,
    /// A moving average of the distribution's mean, which is less noisy than the mean itself.
    pub answer: Point,
    /// The number of mirrored pairs that the next generation should have.
    pub pairs: f64,
    /// The fewest mirrored pairs of points that a generation may have.
    fewest_pairs: f64,
    normalizer: Normalizer,
    /// The evolution path, as in CMA-ES. It is a decaying sum of the directions of the past steps.
    path: Vec<f64>,
    /// The current strength of the pull towards the initial mean.
    pull: f64,
}

impl Population {
    pub fn new(distribution: Distribution) -> Self {
        let axes = distribution.mean.len();
        let fewest_pairs = (axes as f64).max(FEWEST_PAIRS);
        Self {
            answer: distribution.mean.clone(),
            distribution,
            pairs: fewest_pairs,
            fewest_pairs,
            normalizer: Normalizer::default(),
            path: vec![0.0; axes],
            pull: INITIAL_PULL,
        }
    }

    /// Updates the distribution, the size of the next generation and the answer.
    ///
    /// `draws` and `scores` describe a generation, as for [`Normalizer::estimate`]. `completeness`
    /// is the fraction of the generation that was played, which is 1 unless the budget cut it
    /// short.
    pub fn learn(&mut self, draws: Vec<Vec<f64>>, scores: &[Vec<Option<f64>>], completeness: f64) {
        let signal = match self.normalizer.estimate(draws, scores) {
            Some(gradients) => self.follow(gradients, completeness),
            None => 0.0,
        };

        let growth = GROWTH * (1.0 - signal / WANTED_SIGNAL).max(-1.0);
        self.pairs = (self.pairs * (1.0 + growth))
            .min(MOST_PAIRS)
            .max(self.fewest_pairs);

        for (answer, mean) in self.answer.iter_mut().zip(&self.distribution.mean) {
            *answer += AVERAGING * completeness * (mean - *answer);
        }
    }

    /// Moves the distribution along the slope, and reshapes it to the curvature. Returns the
    /// signal-to-noise ratio of the step, which is about 0 for pure noise.
    fn follow(&mut self, gradients: Gradients, completeness: f64) -> f64 {
        self.pull_back(&gradients.slope, completeness);

        let mean_rate = MEAN_RATE * completeness.sqrt();
        let wanted_step = gradients.slope.iter().map(|slope| mean_rate * slope);
        let step = self.distribution.shift(wanted_step.collect());
        let squared_length = dot(&step, &step);
        let noise = mean_rate * mean_rate * gradients.slope_noise;
        let signal = squared_length / noise.max(f64::MIN_POSITIVE) - 1.0;

        // This weight gives the path a squared length of about 1 when the steps are random.
        let step_weight =
            ((1.0 - PATH_DECAY * PATH_DECAY) / squared_length.max(f64::MIN_POSITIVE)).sqrt();
        for (path, step) in self.path.iter_mut().zip(&step) {
            *path = PATH_DECAY * *path + step_weight * step;
        }

        let stretch = self.stretch(gradients, signal, completeness);
        self.distribution.reshape(&stretch);
        signal
    }

    /// Pulls the mean towards its initial position, after adapting the strength of the pull.
    ///
    /// If the slope points back there, the answer has strayed too far, so the pull grows. If the
    /// slope points away, the pull weakens.
    fn pull_back(&mut self, slope: &[f64], completeness: f64) {
        let way_back = self.distribution.pull_to_initial_mean(&self.answer);
        let distance = dot(&way_back, &way_back).sqrt();
        let slope_back = dot(slope, &way_back) / distance.max(f64::MIN_POSITIVE);
        // The slope is in standard deviations of its noise, and counts for three of them at most.
        let factor = libm::exp(PULL_RATE * slope_back.clamp(-3.0, 3.0));
        self.pull = (self.pull * factor).clamp(WEAKEST_PULL, STRONGEST_PULL);

        // Without this limit, the pull on a wide and correlated distribution would overshoot.
        let limit = 1.0 / self.distribution.widest_variance();
        let strength = (self.pull * completeness).min(limit);
        let unit_step = self
            .distribution
            .pull_to_initial_mean(&self.distribution.mean);
        let step = unit_step.iter().map(|z| strength * z).collect();
        self.distribution.shift(step);
    }

    /// Returns the matrix by which to [reshape](Distribution::reshape) the distribution. It narrows
    /// the distribution where the objective curves down, and widens it in a direction in which the
    /// mean has kept moving.
    fn stretch(&self, gradients: Gradients, signal: f64, completeness: f64) -> Vec<Vec<f64>> {
        let spread_rate = SPREAD_RATE * completeness.sqrt();
        let straightness = dot(&self.path, &self.path).max(STRAIGHT_PATH);
        let widening = WIDENING * (straightness - STRAIGHT_PATH) / straightness;

        // There are many correlations, and under heavy noise their estimates are nothing but noise.
        // They are trusted as far as they stand out from the noise, or as far as a clear slope
        // shows that there is little noise. A clear slope counts for less beyond three axes.
        let axes = self.path.len() as f64;
        let slope_clarity = (signal / WANTED_SIGNAL).clamp(0.0, 1.0) * (3.0 / axes).min(1.0);
        let trust = gradients.off_diagonal_signal.max(slope_clarity);
        let correlation_rate =
            (spread_rate * trust).min(LARGEST_STRETCH / gradients.off_diagonal_size);

        // The curvature is turned into the stretch in place.
        let mut matrix = gradients.curvature;
        for (i, row) in matrix.iter_mut().enumerate() {
            for (j, cell) in row.iter_mut().enumerate() {
                let curvature = *cell;
                let along_path = widening * self.path[i] * self.path[j];
                *cell = if i == j {
                    let change = (spread_rate * curvature).clamp(-LARGEST_STRETCH, LARGEST_STRETCH);
                    libm::exp(change) + along_path
                } else if self.distribution.can_correlate(i) && self.distribution.can_correlate(j) {
                    correlation_rate * curvature + along_path
                } else {
                    0.0
                };
            }
        }
        matrix
    }
}
