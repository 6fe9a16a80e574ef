//! How frames travel in a simulated match.

use isnork_submarine_modem::{Demodulator, Frame, Modulator, SampleRate, WhiteNoise};
use rand::Rng;

use crate::{Error, Rules, error::within, seed::Stream};

/// The medium that all the stations share.
pub trait Channel {
    /// Passes one slot, in which `sent` is sent. Returns the frame that arrives, if any.
    fn carry(&mut self, sent: Option<Frame>) -> Option<Frame>;
}

/// The fast path: frames arrive as they were sent, with no sound made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Direct;

impl Channel for Direct {
    fn carry(&mut self, sent: Option<Frame>) -> Option<Frame> {
        sent
    }
}

/// Frames become tones in one stream of sound, from which a demodulator recovers what it can.
#[derive(Clone, Debug)]
pub struct Audio {
    modulator: Modulator,
    demodulator: Demodulator,
    noise: Option<WhiteNoise>,
    slot: Vec<f32>,
    recording: Option<Vec<f32>>,
}

impl Audio {
    /// A clean line.
    pub fn new(rules: Rules, rate: SampleRate) -> Self {
        Self {
            modulator: Modulator::new(rate),
            demodulator: Demodulator::new(rate),
            noise: None,
            slot: vec![0.0; rate.samples_in(rules.slot_milliseconds())],
            recording: None,
        }
    }

    /// Adds white noise, at a ratio of signal to noise from -60 to 120 dB.
    pub fn with_noise(self, snr_db: f64, seed: u64) -> Result<Self, Error> {
        let snr_db = within("the signal-to-noise ratio in dB", snr_db, -60.0, 120.0)?;
        Ok(Self {
            noise: Some(WhiteNoise::new(snr_db, Stream::Noise.of(seed).random())),
            ..self
        })
    }

    /// Keeps the sound for [`Audio::take_sound`].
    pub fn recorded(self) -> Self {
        Self {
            recording: Some(Vec::new()),
            ..self
        }
    }

    /// The sound recorded since the last call, turned down as far as the noise needs not to clip.
    pub fn take_sound(&mut self) -> Vec<f32> {
        match &mut self.recording {
            Some(recording) => std::mem::take(recording),
            None => Vec::new(),
        }
    }
}

impl Channel for Audio {
    fn carry(&mut self, sent: Option<Frame>) -> Option<Frame> {
        self.slot.fill(0.0);
        if let Some(frame) = sent {
            for (sample, tone) in self.slot.iter_mut().zip(self.modulator.sound(frame)) {
                *sample = tone;
            }
        }

        let mut gain = 1.0;
        if let Some(noise) = &mut self.noise {
            noise.add_to(&mut self.slot);
            gain = noise.headroom();
        }
        if let Some(recording) = &mut self.recording {
            recording.extend(self.slot.iter().map(|sample| gain * sample));
        }

        let heard = self.demodulator.push(&self.slot).pop()?;
        Some(heard.frame)
    }
}
