//! Keeps the last few seconds of blocks, and tests whether they hold the tones of a frame.
//!
//! A *block* is 10 ms of sound. A *window* is six consecutive blocks, and one dibit is read from
//! one window. A tone's *purity* in a window is 1 for a steady sine, and much lower for noise.

use num_complex::Complex32;

use super::filters::{BLOCK_MILLISECONDS, Block, inverse_rotation};
use crate::TONES_HZ;
use crate::signal::{DIBIT_MILLISECONDS, DIBITS, START_DIBIT};

const DIBIT_BLOCKS: i64 = (DIBIT_MILLISECONDS / BLOCK_MILLISECONDS) as i64;
/// The length of a frame's tones in blocks, without the silence that follows them.
pub(super) const FRAME_BLOCKS: i64 = DIBIT_BLOCKS * DIBITS as i64;

/// The length of a window in blocks. A dibit is read from its middle 60 ms only, because timing
/// drift and the echo of the previous tone spoil its edges.
const WINDOW_BLOCKS: i64 = 6;
/// The number of blocks from the start of a dibit to the start of its window.
const WINDOW_OFFSET: i64 = (DIBIT_BLOCKS - WINDOW_BLOCKS) / 2;

/// The number of blocks from a frame's start to the end of the silent window that follows it.
pub(super) const SPAN_BLOCKS: i64 = FRAME_BLOCKS + 1 + WINDOW_BLOCKS;
/// The length of the ring buffers, which must hold a frame and the silence on both sides of it.
const KEPT_BLOCKS: usize = 256;

/// The number of errors in the sender's clock that are tried, evenly spaced from -1% to 1%.
///
/// A clock that is 0.5% off moves the highest tone by 12.5 Hz. Summed over 60 ms at its nominal
/// frequency, that tone would nearly cancel itself, so each window is summed once for each error.
const CLOCKS: usize = 11;
/// The difference between two neighbouring clock errors, as a fraction.
const CLOCK_STEP: f64 = 0.002;

/// The least mean purity of a frame's dibits. Noise of any spectrum gives about 0.33 ± 0.04.
const MEAN_PURITY: f32 = 0.68;
/// The least mean purity of a frame's first and last dibits. Without this test, eleven dibits
/// that are read half a dibit off would pass for twelve whose first and last are half empty.
const END_PURITY: f32 = 0.58;
/// Each dibit of a frame must reach at least one of these thresholds. Loudspeakers play some
/// tones much more quietly than others, so a faint tone is accepted if it is pure. The noise in
/// a gap is faint too, but it is not pure.
const TONE_THRESHOLDS: [ToneThreshold; 3] = [
    ToneThreshold {
        purity: 0.3,
        relative_energy: 0.25,
    },
    ToneThreshold {
        purity: 0.65,
        relative_energy: 0.1,
    },
    ToneThreshold {
        purity: 0.75,
        relative_energy: 0.01,
    },
];
/// A window counts as silent if its energy is below this fraction of the energy of the tones.
const QUIET_ENERGY: f32 = 0.45;

/// A purity and an energy that together are enough for a window to count as a tone.
struct ToneThreshold {
    purity: f32,
    /// The least energy, as a fraction of the mean energy of the frame's dibits.
    relative_energy: f32,
}

/// The strongest of the four tones in a window.
#[derive(Clone, Copy, Debug, Default)]
struct Peak {
    /// The dibit that the tone stands for.
    dibit: u8,
    energy: f32,
    /// The fraction of the energy within about 50 Hz of the tone that belongs to one steady sine.
    purity: f32,
}

impl Peak {
    /// Returns whether the peak counts as a tone, in a frame whose dibits have `mean_energy`.
    fn is_tone(&self, mean_energy: f32) -> bool {
        TONE_THRESHOLDS.iter().any(|least| {
            self.purity >= least.purity && self.energy >= least.relative_energy * mean_energy
        })
    }
}

/// A possible frame: twelve clear tones between two silences. Its checksum has not been checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detection {
    /// The number of the block in which the first tone begins.
    pub(super) start: i64,
    pub(super) dibits: [u8; DIBITS],
    /// How well `start` is aligned with the tones. This is the tones' energy summed over whole
    /// dibits, edges included, which has a sharp maximum at the true start.
    pub(super) fit: f32,
}

/// The most recent blocks of a stream, and the strongest tone in each window of those blocks.
#[derive(Clone, Debug)]
pub(super) struct History {
    /// For each clock error, the phasors that undo its phase drift in each block of a dibit.
    drifts: Vec<[Block; DIBIT_BLOCKS as usize]>,
    /// A ring buffer of the latest blocks.
    blocks: Vec<Block>,
    /// A ring buffer with an entry for the window that begins at each block. The entry holds the
    /// window's peak under each clock error.
    peaks: Vec<[Peak; CLOCKS]>,
    /// The number of blocks pushed since the stream began.
    count: i64,
}

/// Returns a block's index in the ring buffers. A negative number stands for a block before the
/// stream began. It maps to an entry that has not been written yet, and so reads as silence.
fn ring_index(block: i64) -> usize {
    block.rem_euclid(KEPT_BLOCKS as i64) as usize
}

/// Returns the number of the block at which a dibit begins, in a frame that begins at `start`.
fn dibit_start(start: i64, index: usize) -> i64 {
    start + index as i64 * DIBIT_BLOCKS
}

/// Returns whether the peaks begin with the start dibit and are all clear tones.
fn are_clear_tones(peaks: &[Peak; DIBITS], mean_energy: f32) -> bool {
    let [first, .., last] = peaks;
    first.dibit == START_DIBIT
        && first.purity + last.purity >= 2.0 * END_PURITY
        && peaks.iter().map(|peak| peak.purity).sum::<f32>() >= MEAN_PURITY * DIBITS as f32
        && peaks.iter().all(|peak| peak.is_tone(mean_energy))
}

impl History {
    pub(super) fn new() -> Self {
        let drift = |clock: usize| {
            let error = (clock as f64 - (CLOCKS / 2) as f64) * CLOCK_STEP;
            std::array::from_fn(|block| {
                let seconds = block as f64 * f64::from(BLOCK_MILLISECONDS) / 1000.0;
                TONES_HZ.map(|tone| inverse_rotation(f64::from(tone) * error * seconds))
            })
        };
        Self {
            drifts: (0..CLOCKS).map(drift).collect(),
            blocks: vec![Block::default(); KEPT_BLOCKS],
            peaks: vec![[Peak::default(); CLOCKS]; KEPT_BLOCKS],
            count: 0,
        }
    }

    /// Returns the number of blocks pushed since the stream began.
    pub(super) fn block_count(&self) -> i64 {
        self.count
    }

    /// Stores the next block, and finds the peaks of the window that the block completes.
    pub(super) fn push(&mut self, block: Block) {
        self.blocks[ring_index(self.count)] = block;
        self.count += 1;
        let first = self.count - WINDOW_BLOCKS;

        // This is the energy that each tone would have if all its blocks were equal, with the
        // same total power. No window can exceed it, so purity is at most 1.
        let steady_energies: [f32; 4] = std::array::from_fn(|tone| {
            let powers =
                (first..self.count).map(|block| self.blocks[ring_index(block)][tone].norm_sqr());
            powers.sum::<f32>() * WINDOW_BLOCKS as f32
        });

        self.peaks[ring_index(first)] = std::array::from_fn(|clock| {
            let energies = self.energies(first, WINDOW_BLOCKS, clock);
            let mut peak = Peak::default();
            for (dibit, energy) in energies.into_iter().enumerate() {
                if energy > peak.energy {
                    peak = Peak {
                        dibit: dibit as u8,
                        energy,
                        purity: energy / steady_energies[dibit],
                    };
                }
            }
            peak
        });
    }

    /// Reads the dibits of a frame that begins at block `start`. Returns `None` unless the sound
    /// there is twelve clear tones between two silences.
    pub(super) fn detect(&self, start: i64) -> Option<Detection> {
        let peak = |index: usize, clock: usize| {
            self.peaks[ring_index(dibit_start(start, index) + WINDOW_OFFSET)][clock]
        };
        let total_energy =
            |clock| -> f32 { (0..DIBITS).map(|index| peak(index, clock).energy).sum() };

        // The sender's clock error is taken to be the one under which the tones are strongest.
        let (clock, energy) = (0..CLOCKS)
            .map(|clock| (clock, total_energy(clock)))
            .max_by(|(_, left), (_, right)| left.total_cmp(right))?;
        let peaks: [Peak; DIBITS] = std::array::from_fn(|index| peak(index, clock));
        let mean_energy = energy / DIBITS as f32;
        if !are_clear_tones(&peaks, mean_energy) {
            return None;
        }

        // A reading that is off by whole dibits has a tone where one of these silences should be.
        let is_quiet = |window: i64, neighbour: Peak| {
            let limit = QUIET_ENERGY * mean_energy.max(neighbour.energy);
            self.peaks[ring_index(window)][clock].energy < limit
        };
        let [first, .., last] = peaks;
        let quiet_before = is_quiet(start - 1 - WINDOW_BLOCKS, first);
        let quiet_after = is_quiet(start + FRAME_BLOCKS + 1, last);
        if !(quiet_before && quiet_after) {
            return None;
        }

        let dibits = peaks.map(|peak| peak.dibit);
        let whole_dibit_energy = |index| {
            let energies = self.energies(dibit_start(start, index), DIBIT_BLOCKS, clock);
            energies[usize::from(dibits[index])]
        };
        Some(Detection {
            start,
            dibits,
            fit: (0..DIBITS).map(whole_dibit_energy).sum(),
        })
    }

    /// Returns the energy of each tone over `length` blocks from block `first`, after correcting
    /// for the clock error whose index is `clock`.
    fn energies(&self, first: i64, length: i64, clock: usize) -> [f32; 4] {
        let mut sums = [Complex32::default(); 4];
        for (block, drift) in (first..first + length).zip(&self.drifts[clock]) {
            let block = &self.blocks[ring_index(block)];
            for tone in 0..4 {
                sums[tone] += block[tone] * drift[tone];
            }
        }
        sums.map(|sum| sum.norm_sqr())
    }
}
