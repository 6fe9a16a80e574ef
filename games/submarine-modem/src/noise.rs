//! Seeded white noise, for testing the modem and the game on a noisy channel.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::signal::AMPLITUDE;

/// A seeded source of Gaussian white noise. Its spectrum is flat up to half the sample rate.
#[derive(Clone, Debug)]
pub struct WhiteNoise {
    /// The standard deviation of a sample, where full scale is 1.
    deviation: f32,
    random: ChaCha8Rng,
}

impl WhiteNoise {
    /// Creates noise whose power is `snr_db` decibels below the power of the modulator's tones. A
    /// negative `snr_db` makes the noise louder than the tones.
    pub fn new(snr_db: f64, seed: u64) -> Self {
        let tone_rms = f64::from(AMPLITUDE) / std::f64::consts::SQRT_2;
        Self {
            deviation: (tone_rms * libm::pow(10.0, -snr_db / 20.0)) as f32,
            random: ChaCha8Rng::seed_from_u64(seed),
        }
    }

    /// Adds the next stretch of noise to `samples`.
    pub fn add_to(&mut self, samples: &mut [f32]) {
        for sample in samples {
            *sample += self.deviation * self.random.sample::<f32, _>(StandardNormal);
        }
    }

    /// Returns the gain, at most 1, by which to multiply noisy tones so that they rarely clip. At
    /// this gain, a tone plus four standard deviations of the noise is within full scale.
    pub fn headroom(&self) -> f32 {
        (1.0 / (AMPLITUDE + 4.0 * self.deviation)).min(1.0)
    }
}
