//! Simulates a noisy channel. The tones come from a generator that shares no code with the
//! modulator, so that the demodulator is tested independently of it.

use std::f64::consts::TAU;

use isnork_submarine_modem::{Demodulator, Frame, Heard, SampleRate, WhiteNoise};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn random_frame(random: &mut ChaCha8Rng) -> Frame {
    let mut below = |limit: u8| random.random_range(0..limit);
    Frame::new(below(4).into(), below(8), below(4), below(8), below(128)).unwrap()
}

/// Returns the tones of `dibits` at half scale and without fades, sampled at `hz`. `clock` is the
/// speed of the sender's clock, where 1 is exact. `phase` is the starting phase in radians.
pub fn tones(dibits: &[u8], hz: u32, clock: f64, phase: f64) -> Vec<f32> {
    let dibit_samples = f64::from(hz) / 10.0 / clock;
    let (mut sin, mut cos) = phase.sin_cos();
    let mut samples = Vec::new();
    for (index, &dibit) in dibits.iter().enumerate() {
        let tone = [1000.0, 1250.0, 1667.0, 2500.0][usize::from(dibit)];
        let (step_sin, step_cos) = (TAU * tone * clock / f64::from(hz)).sin_cos();
        while (samples.len() as f64) < (index + 1) as f64 * dibit_samples {
            samples.push(0.5 * sin as f32);
            // Rotating by one sample's angle is much faster than calling `sin` each time.
            (sin, cos) = (
                sin * step_cos + cos * step_sin,
                cos * step_cos - sin * step_sin,
            );
        }
    }
    samples
}

/// Returns all the frames in a whole recording.
pub fn decode(samples: &[f32], hz: u32) -> Vec<Heard> {
    let mut demodulator = Demodulator::new(SampleRate::new(hz).unwrap());
    let mut heard = demodulator.push(samples);
    heard.extend(demodulator.finish());
    heard
}

/// The failures that [`trial`] counts.
#[derive(Debug, Default)]
pub struct Tally {
    /// The number of frames that were sent, but not heard at the right time.
    pub lost: u32,
    /// The number of frames that were heard, but had not been sent.
    pub wrong: u32,
}

/// Sends random frames through white noise, and counts the failures. Each frame has a random start,
/// volume and phase, and a clock that is 0.5% fast or slow.
pub fn trial(frames: u32, hz: u32, snr_db: f64, seed: u64) -> Tally {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut noise = WhiteNoise::new(snr_db, !seed);
    let mut tally = Tally::default();
    for _ in 0..frames {
        let frame = random_frame(&mut random);
        let start = random.random_range(0..hz / 2);
        let clock = if random.random() { 1.005 } else { 0.995 };
        let phase = random.random_range(0.0..TAU);

        let mut sound = vec![0.0; start as usize];
        sound.extend(tones(&frame.dibits(), hz, clock, phase));
        sound.resize(sound.len() + hz as usize / 5, 0.0);
        noise.add_to(&mut sound);
        let level = 10f32.powf(random.random_range(-3.0..0.0));
        for sample in &mut sound {
            *sample *= level;
        }

        let heard = decode(&sound, hz);
        let on_time =
            |heard: &Heard| (heard.seconds - f64::from(start) / f64::from(hz)).abs() < 0.05;
        let right = heard
            .iter()
            .any(|heard| heard.frame == frame && on_time(heard));
        if !right {
            tally.lost += 1;
        }
        tally.wrong += heard.iter().filter(|heard| heard.frame != frame).count() as u32;
    }
    tally
}
