//! The channels that carry frames between the stations of a simulated match.

use isnork_submarine_modem::{Demodulator, Frame, Modulator, SampleRate, WhiteNoise};
use rand::Rng;

use crate::{Error, Rules, error::within, seed::Stream};

/// The medium through which all the stations of a simulated match broadcast their frames.
pub trait Channel {
    /// Simulates one time slot. `sent` is the frame sent in the slot, or `None` if the slot is
    /// silent. Returns the frame that the listeners receive, if there is one.
    fn carry(&mut self, sent: Option<Frame>) -> Option<Frame>;
}

/// A perfect channel, on which every frame arrives as it was sent. It makes no sound, so it is much
/// faster than [`Audio`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Direct;

impl Channel for Direct {
    fn carry(&mut self, sent: Option<Frame>) -> Option<Frame> {
        sent
    }
}

/// A channel that turns each frame into tones, optionally adds noise, and demodulates the sound
/// again. Frames that the demodulator cannot recover are lost.
#[derive(Clone, Debug)]
pub struct Audio {
    modulator: Modulator,
    demodulator: Demodulator,
    noise: Option<WhiteNoise>,
    /// A buffer for the samples of one slot.
    slot: Vec<f32>,
    /// The sound since the last call of [`Audio::take_sound`], if recording is on.
    recording: Option<Vec<f32>>,
}

impl Audio {
    /// Creates a channel without noise, whose slots last as long as `rules` say.
    pub fn new(rules: Rules, rate: SampleRate) -> Self {
        Self {
            modulator: Modulator::new(rate),
            demodulator: Demodulator::new(rate),
            noise: None,
            slot: vec![0.0; rate.samples_in(rules.slot_milliseconds())],
            recording: None,
        }
    }

    /// Adds seeded white noise to the channel. Returns an error unless the signal-to-noise ratio
    /// `snr_db` is from -60 to 120 dB.
    pub fn with_noise(self, snr_db: f64, seed: u64) -> Result<Self, Error> {
        let snr_db = within("the signal-to-noise ratio in dB", snr_db, -60.0, 120.0)?;
        Ok(Self {
            noise: Some(WhiteNoise::new(snr_db, Stream::Noise.of(seed).random())),
            ..self
        })
    }

    /// Makes the channel record its sound, which [`Audio::take_sound`] then returns.
    pub fn recorded(self) -> Self {
        Self {
            recording: Some(Vec::new()),
            ..self
        }
    }

    /// Returns the sound recorded since the last call, which is empty unless [`Audio::recorded`]
    /// was called. With loud noise, the recording's volume is reduced to avoid clipping.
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
