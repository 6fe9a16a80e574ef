//! The only work done for every sample: correlating it with the four tones.

use std::f64::consts::TAU;

use num_complex::Complex32;

use crate::{SampleRate, TONES_HZ};

pub(super) const BLOCK_MILLISECONDS: u32 = 10;

/// The strength and phase of each tone over one block. A tone on pitch keeps its phase.
pub(super) type Block = [Complex32; 4];

/// Returns the unit phasor that undoes a rotation by `turns` full circles.
pub(super) fn inverse_rotation(turns: f64) -> Complex32 {
    let (sin, cos) = libm::sincos(-TAU * turns);
    Complex32::new(cos as f32, sin as f32)
}

#[derive(Clone, Debug)]
pub(super) struct ToneFilters {
    hz: u64,
    /// The four oscillators at each sample of a block.
    oscillators: Vec<Block>,
    sums: Block,
    block: u64,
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

    /// Takes samples off the front until a block is full, or none are left.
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
        let phases = oscillators_at(first, self.hz);
        Some(std::array::from_fn(|tone| sums[tone] * phases[tone]))
    }
}

/// Whole cycles are dropped in integers, so the phase stays exact in a stream of any length.
fn oscillators_at(sample: u64, hz: u64) -> Block {
    TONES_HZ.map(|tone| {
        // Integer arithmetic drops the whole cycles, so the phase is exact in a stream of any length.
        let phase = sample % hz * u64::from(tone) % hz;
        inverse_rotation(phase as f64 / hz as f64)
    })
}
