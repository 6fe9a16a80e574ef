//! Seeded noise, for trying the modem and the game on a bad line.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::signal::AMPLITUDE;

/// Gaussian noise, flat up to half the sample rate.
#[derive(Clone, Debug)]
pub struct WhiteNoise {
    deviation: f32,
    random: ChaCha8Rng,
}

impl WhiteNoise {
    /// Noise whose power is `snr_db` decibels below that of the modulator's tones.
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

    /// The gain that keeps tones and four deviations of this noise within full scale.
    pub fn headroom(&self) -> f32 {
        (1.0 / (AMPLITUDE + 4.0 * self.deviation)).min(1.0)
    }
}
