//! The last few seconds of blocks, and the test of whether they hold a frame.

use num_complex::Complex32;

use super::filters::{BLOCK_MILLISECONDS, Block, unwind};
use crate::TONES_HZ;
use crate::signal::{DIBIT_MILLISECONDS, DIBITS, START_DIBIT};

const DIBIT_BLOCKS: i64 = (DIBIT_MILLISECONDS / BLOCK_MILLISECONDS) as i64;
pub(super) const FRAME_BLOCKS: i64 = DIBIT_BLOCKS * DIBITS as i64;

/// A dibit is read from its middle 60 ms, clear of drift and of the last tone's ring.
const WINDOW_BLOCKS: i64 = 6;
const WINDOW_OFFSET: i64 = (DIBIT_BLOCKS - WINDOW_BLOCKS) / 2;

/// From a frame's start to the end of the window of quiet that follows it.
pub(super) const SPAN_BLOCKS: i64 = FRAME_BLOCKS + 1 + WINDOW_BLOCKS;
const KEPT_BLOCKS: usize = 256;

/// A clock 0.5% off moves the top tone by 12.5 Hz, nearly to the null of a 60 ms window.
/// So each window is summed at several clock errors, from -1% to 1%.
const CLOCKS: usize = 11;
const CLOCK_STEP: f64 = 0.002;

/// The least mean purity of a frame's dibits. Noise of any colour gives about 0.33 ± 0.04.
const MEAN_PURITY: f32 = 0.68;
/// Eleven dibits, read half a dibit off, pass for twelve whose first and last are half empty.
const END_PURITY: f32 = 0.58;
/// Each dibit must reach one of these pairs: a purity, and a share of the mean energy. Speakers
/// are uneven, so a faint tone counts if it is pure, as the noise in a gap is not.
const LEAST_PURITY_AND_ENERGY: [(f32, f32); 3] = [(0.3, 0.25), (0.65, 0.1), (0.75, 0.01)];
/// The most energy that passes for quiet, as a share of the tones'.
const QUIET_ENERGY: f32 = 0.45;

/// The strongest tone in a window.
#[derive(Clone, Copy, Debug, Default)]
struct Peak {
    dibit: u8,
    energy: f32,
    /// The share of the energy within about 50 Hz of the tone that is one steady sine.
    purity: f32,
}

/// Twelve clear tones between two silences.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) start: i64,
    pub(super) dibits: [u8; DIBITS],
    /// The energy over whole dibits, which peaks sharply at the true start.
    pub(super) fit: f32,
}

#[derive(Clone, Debug)]
pub(super) struct History {
    /// For each clock, the phasors that undo its drift over the blocks of a dibit.
    drifts: Vec<[Block; DIBIT_BLOCKS as usize]>,
    blocks: Vec<Block>,
    /// For the window that begins with each block, the peak at each clock.
    peaks: Vec<[Peak; CLOCKS]>,
    count: i64,
}

/// Blocks before the stream began land on entries that are still silent.
fn place(block: i64) -> usize {
    block.rem_euclid(KEPT_BLOCKS as i64) as usize
}

impl History {
    pub(super) fn new() -> Self {
        let drift = |clock: usize| {
            let error = (clock as f64 - (CLOCKS / 2) as f64) * CLOCK_STEP;
            std::array::from_fn(|block| {
                let seconds = block as f64 * f64::from(BLOCK_MILLISECONDS) / 1000.0;
                TONES_HZ.map(|tone| unwind(f64::from(tone) * error * seconds))
            })
        };
        Self {
            drifts: (0..CLOCKS).map(drift).collect(),
            blocks: vec![Block::default(); KEPT_BLOCKS],
            peaks: vec![[Peak::default(); CLOCKS]; KEPT_BLOCKS],
            count: 0,
        }
    }

    pub(super) fn blocks(&self) -> i64 {
        self.count
    }

    pub(super) fn push(&mut self, block: Block) {
        self.blocks[place(self.count)] = block;
        self.count += 1;
        let first = self.count - WINDOW_BLOCKS;
        let ceilings: [f32; 4] = std::array::from_fn(|tone| {
            let powers =
                (first..self.count).map(|block| self.blocks[place(block)][tone].norm_sqr());
            powers.sum::<f32>() * WINDOW_BLOCKS as f32
        });
        self.peaks[place(first)] = std::array::from_fn(|clock| {
            let mut peak = Peak::default();
            for (dibit, energy) in self
                .energies(first, WINDOW_BLOCKS, clock)
                .into_iter()
                .enumerate()
            {
                if energy > peak.energy {
                    peak = Peak {
                        dibit: dibit as u8,
                        energy,
                        purity: energy / ceilings[dibit],
                    };
                }
            }
            peak
        });
    }

    /// The frame that would have begun at block `start`, if the sound has a frame's shape.
    pub(super) fn candidate(&self, start: i64) -> Option<Candidate> {
        let dibit_start = |index: usize| start + index as i64 * DIBIT_BLOCKS;
        let peak =
            |index, clock: usize| self.peaks[place(dibit_start(index) + WINDOW_OFFSET)][clock];
        let total = |clock| {
            (0..DIBITS)
                .map(|index| peak(index, clock).energy)
                .sum::<f32>()
        };
        let (clock, total) = (0..CLOCKS)
            .map(|clock| (clock, total(clock)))
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let peaks: [Peak; DIBITS] = std::array::from_fn(|index| peak(index, clock));
        let energy = total / DIBITS as f32;

        let is_tone = |peak: &Peak| {
            LEAST_PURITY_AND_ENERGY
                .iter()
                .any(|&(purity, share)| peak.purity >= purity && peak.energy >= share * energy)
        };
        let [first, .., last] = peaks;
        let clear = first.dibit == START_DIBIT
            && first.purity + last.purity >= 2.0 * END_PURITY
            && peaks.iter().map(|peak| peak.purity).sum::<f32>() >= MEAN_PURITY * DIBITS as f32
            && peaks.iter().all(is_tone);
        if !clear {
            return None;
        }

        // A reading that is off by whole dibits has a tone where one of these silences should be.
        let quiet = |window: i64, neighbour: Peak| {
            self.peaks[place(window)][clock].energy < QUIET_ENERGY * energy.max(neighbour.energy)
        };
        let bounded =
            quiet(start - 1 - WINDOW_BLOCKS, first) && quiet(start + FRAME_BLOCKS + 1, last);

        let dibits = peaks.map(|peak| peak.dibit);
        let whole = |index| {
            self.energies(dibit_start(index), DIBIT_BLOCKS, clock)[usize::from(dibits[index])]
        };
        bounded.then(|| Candidate {
            start,
            dibits,
            fit: (0..DIBITS).map(whole).sum(),
        })
    }

    /// The energy of each tone over `length` blocks, had it been sent by that clock.
    fn energies(&self, first: i64, length: i64, clock: usize) -> [f32; 4] {
        let mut sums = [Complex32::default(); 4];
        for (block, drift) in (first..first + length).zip(&self.drifts[clock]) {
            let block = &self.blocks[place(block)];
            for tone in 0..4 {
                sums[tone] += block[tone] * drift[tone];
            }
        }
        sums.map(|sum| sum.norm_sqr())
    }
}
