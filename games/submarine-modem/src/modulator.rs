//! Turns frames into sound.

use std::f64::consts::TAU;

use crate::signal::{AMPLITUDE, DIBIT_MILLISECONDS, DIBITS};
use crate::{FRAME_MILLISECONDS, Frame, SampleRate, TONES_HZ};

/// The length of the fade at each end of a frame's tones, which prevents a click.
const FADE_MILLISECONDS: u32 = 5;

/// Turns frames into audio samples.
///
/// The tones are sine waves at half of full scale. The phase is continuous from one tone to the
/// next.
#[derive(Clone, Debug)]
pub struct Modulator {
    rate: SampleRate,
    /// A lookup table with one cycle of a 1 Hz sine. A tone of `f` hertz advances `f` entries for
    /// each sample. Every tone is a whole number of hertz, so no interpolation is needed.
    cycle: Vec<f32>,
}

impl Modulator {
    /// Creates a modulator that makes samples at `rate`.
    pub fn new(rate: SampleRate) -> Self {
        let angle = |sample| TAU * f64::from(sample) / f64::from(rate.hz());
        let cycle = (0..rate.hz())
            .map(|sample| AMPLITUDE * libm::sin(angle(sample)) as f32)
            .collect();
        Self { rate, cycle }
    }

    /// Returns the samples of one frame: 1.2 s of tones, followed by 0.1 s of silence.
    pub fn sound(&self, frame: Frame) -> impl ExactSizeIterator<Item = f32> + '_ {
        let dibits = frame.dibits();
        let dibit_end = |index: usize| {
            self.rate
                .samples_in((index as u32 + 1) * DIBIT_MILLISECONDS)
        };
        let tones_end = dibit_end(DIBITS - 1);
        let fade = self.rate.samples_in(FADE_MILLISECONDS);

        let mut index = 0;
        let mut end = dibit_end(0);
        let mut phase = 0;
        (0..self.rate.samples_in(FRAME_MILLISECONDS)).map(move |sample| {
            if sample >= tones_end {
                return 0.0;
            }
            if sample == end {
                index += 1;
                end = dibit_end(index);
            }

            let from_nearest_end = sample.min(tones_end - 1 - sample);
            let gain = from_nearest_end.min(fade) as f32 / fade as f32;
            let value = gain * self.cycle[phase];

            phase += TONES_HZ[usize::from(dibits[index])] as usize;
            if phase >= self.cycle.len() {
                phase -= self.cycle.len();
            }
            value
        })
    }
}
