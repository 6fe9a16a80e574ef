//! Measures the four tones in each 10 ms block of sound, by correlating the samples with an
//! oscillator for each tone. This is the only work that the demodulator does for every sample.

use std::f64::consts::TAU;

use num_complex::Complex32;

use crate::{SampleRate, TONES_HZ};

pub(super) const BLOCK_MILLISECONDS: u32 = 10;

/// The amplitude and phase of each of the four tones over one 10 ms block, as complex numbers
/// (phasors). A tone at exactly its nominal frequency has the same phase in every block.
pub(super) type Block = [Complex32; 4];

/// Returns the unit phasor that undoes a rotation by `turns` full circles.
pub(super) fn inverse_rotation(turns: f64) -> Complex32 {
    let (sin, cos) = libm::sincos(-TAU * turns);
    Complex32::new(cos as f32, sin as f32)
}

/// A bank of four correlators, one for each tone, which turns samples into [`Block`]s.
#[derive(Clone, Debug)]
pub(super) struct ToneFilters {
    /// The sample rate.
    hz: u64,
    /// A lookup table with the value of each tone's reference oscillator (a complex sinusoid) at
    /// each sample of a 10 ms block, starting from a phase of 0.
    oscillators: Vec<Block>,
    /// For each of the four tones, its correlation with the samples so far of the current 10 ms
    /// block.
    sums: Block,
    /// The number of the current block, counted from the start of the stream.
    block: u64,
    /// The number of samples that the current block has received.
    filled: usize,
}

impl ToneFilters {
    pub(super) fn new(rate: SampleRate) -> Self {
        let hz = u64::from(rate.hz());
        let longest = rate.samples_in(BLOCK_MILLISECONDS) as u64 + 1;
        let oscillators = (0..longest)
            .map(|sample| oscillators_at(sample, hz))
            .collect();
        Self {
            hz,
            oscillators,
            sums: Block::default(),
            block: 0,
            filled: 0,
        }
    }

    /// Consumes samples from the front of `samples` until the current 10 ms block is full, and
    /// returns the amplitude and phase of each tone in that block. Returns `None` if the samples
    /// run out first; the next call then continues the same block.
    pub(super) fn next_block(&mut self, samples: &mut &[f32]) -> Option<Block> {
        // At rates such as 22,050 Hz, blocks differ in length by a sample.
        let first_sample = |block| block * self.hz * u64::from(BLOCK_MILLISECONDS) / 1000;
        let first = first_sample(self.block);
        let length = (first_sample(self.block + 1) - first) as usize;
        let (taken, rest) = samples.split_at(samples.len().min(length - self.filled));
        *samples = rest;

        let mut sums = self.sums;
        for (sample, oscillators) in taken.iter().zip(&self.oscillators[self.filled..]) {
            for (sum, oscillator) in sums.iter_mut().zip(oscillators) {
                *sum += oscillator * sample;
            }
        }
        self.sums = sums;
        self.filled += taken.len();
        if self.filled < length {
            return None;
        }

        self.sums = Block::default();
        self.filled = 0;
        self.block += 1;
        // The table's oscillators restart with each block. Rotating by their true phase at the
        // block's first sample makes them continuous over the whole stream.
        let phases = oscillators_at(first, self.hz);
        Some(std::array::from_fn(|tone| sums[tone] * phases[tone]))
    }
}

/// Returns, for each of the four tones, the value of a complex sinusoid of that frequency at the
/// index `sample` of a stream with `hz` samples a second.
fn oscillators_at(sample: u64, hz: u64) -> Block {
    TONES_HZ.map(|tone| {
        // Integer arithmetic drops the whole cycles, so the phase is exact in a stream of any length.
        let phase = sample % hz * u64::from(tone) % hz;
        inverse_rotation(phase as f64 / hz as f64)
    })
}
