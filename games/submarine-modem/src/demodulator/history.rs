//! Keeps the last few seconds of blocks, and tests whether they hold the tones of a frame.
//!
//! A *block* is 10 ms of sound. A *window* is six consecutive blocks, and one dibit is read from
//! one window. A tone's *purity* in a window is 1 for a steady sine, and much lower for noise.

use num_complex::Complex32;

use super::filters::{BLOCK_MILLISECONDS, Block, inverse_rotation};
use crate::TONES_HZ;
use crate::signal::{DIBIT_MILLISECONDS, DIBITS, START_DIBIT};

const DIBIT_BLOCKS: i64 = (DIBIT_MILLISECONDS / BLOCK_MILLISECONDS) as i64;
/// The duration of a frame's tones in 10 ms blocks, without the silence that follows the tones.
pub(super) const FRAME_BLOCKS: i64 = DIBIT_BLOCKS * DIBITS as i64;

/// The length, in 10 ms blocks, of the window from which one tone is identified. Only the middle 60
/// ms of a tone is used, because timing drift and the previous tone's echo spoil its edges.
const WINDOW_BLOCKS: i64 = 6;
/// The number of 10 ms blocks that are skipped at the start of each tone before it is measured.
const WINDOW_OFFSET: i64 = (DIBIT_BLOCKS - WINDOW_BLOCKS) / 2;

/// The number of 10 ms blocks, from a frame's start, that must arrive before the frame can be
/// detected. They cover the frame's tones and the stretch after them that is tested for silence.
pub(super) const SPAN_BLOCKS: i64 = FRAME_BLOCKS + 1 + WINDOW_BLOCKS;
/// The number of recent 10 ms blocks of sound that the ring buffers keep. They must hold a frame
/// and the silence on both sides of it.
const KEPT_BLOCKS: usize = 256;

/// How many guesses at the sender's clock speed are tried, evenly spaced from 1% slow to 1% fast.
///
/// A clock that is 0.5% off moves the highest tone by 12.5 Hz. Summed over 60 ms at its nominal
/// frequency, that tone would nearly cancel itself, so each window is summed once for each error.
const CLOCKS: usize = 11;
/// The spacing between the guesses at the sender's clock speed, as a fraction of the nominal speed.
const CLOCK_STEP: f64 = 0.002;

/// The lowest mean purity that a frame's tones may have. Purity is 1 for a steady sine, and about
/// 0.33 ± 0.04 for noise of any spectrum.
const MEAN_PURITY: f32 = 0.68;
/// The lowest mean purity that a frame's first and last tones may have, where a steady sine has a
/// purity of 1. Without this test, eleven tones that are read half a tone late or early would pass
/// for twelve whose first and last are half silent.
const END_PURITY: f32 = 0.58;
/// Pairs of minimum purity (likeness to a steady sine) and minimum energy. Each tone of a frame
/// must satisfy at least one pair. Loudspeakers play some tones much more quietly than others, so a
/// faint tone is accepted if it is pure. The noise in a gap is faint too, but it is not pure.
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
/// The 60 ms before or after a frame count as silent if their strongest tone has less than this
/// fraction of a reference energy. The reference is the mean energy of the frame's tones, or the
/// energy of the frame's nearest tone if that is greater.
const QUIET_ENERGY: f32 = 0.45;

/// A minimum purity (likeness to a steady sine) and a minimum energy. A 60 ms window of sound that
/// reaches both counts as a tone.
struct ToneThreshold {
    purity: f32,
    /// The minimum energy of a tone, as a fraction of the mean energy of the frame's twelve tones.
    relative_energy: f32,
}

/// The strongest of the modem's four tones in a 60 ms window of sound.
#[derive(Clone, Copy, Debug, Default)]
struct Peak {
    /// The dibit that the tone stands for.
    dibit: u8,
    energy: f32,
    /// The fraction of the energy within about 50 Hz of the tone that belongs to one steady sine.
    purity: f32,
}

impl Peak {
    /// Returns whether this peak is pure and loud enough to be a transmitted tone. `mean_energy` is
    /// the mean energy of the twelve tones of the possible frame.
    fn is_tone(&self, mean_energy: f32) -> bool {
        TONE_THRESHOLDS.iter().any(|least| {
            self.purity >= least.purity && self.energy >= least.relative_energy * mean_energy
        })
    }
}

/// A possible frame: twelve clear tones between two silences. Its checksum has not been checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detection {
    /// The index of the 10 ms block in which the first tone begins, counted from the stream's
    /// start.
    pub(super) start: i64,
    pub(super) dibits: [u8; DIBITS],
    /// A score for how well `start` is aligned with the tones; higher is better. It is the sum of
    /// each tone's energy over its full 100 ms, which has a sharp maximum at the true start.
    pub(super) fit: f32,
}

/// The most recent 10 ms blocks of a sound stream, and the strongest tone in each 60 ms window of
/// those blocks.
#[derive(Clone, Debug)]
pub(super) struct History {
    /// For each guess at the sender's clock speed, the complex factors that undo the resulting
    /// phase drift in each 10 ms block of a tone.
    drifts: Vec<[Block; DIBIT_BLOCKS as usize]>,
    /// A ring buffer of the latest blocks.
    blocks: Vec<Block>,
    /// A ring buffer with an entry for the 60 ms window that begins at each 10 ms block. The entry
    /// holds the window's strongest tone under each guess at the sender's clock speed.
    peaks: Vec<[Peak; CLOCKS]>,
    /// The number of blocks pushed since the stream began.
    count: i64,
}

/// Returns a block's index in the ring buffers. A negative number stands for a block before the
/// stream began. It maps to an entry that has not been written yet, and so reads as silence.
fn ring_index(block: i64) -> usize {
    block.rem_euclid(KEPT_BLOCKS as i64) as usize
}

/// Returns the 10 ms block at which the tone with this `index` begins, in a frame that begins at
/// the block `start`.
fn dibit_start(start: i64, index: usize) -> i64 {
    start + index as i64 * DIBIT_BLOCKS
}

/// Returns whether twelve measured tones could be a frame: the first is the tone with which every
/// frame begins, and all are pure and loud enough. `mean_energy` is their mean energy.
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

    /// Stores the next 10 ms block. Also finds the strongest tone in the 60 ms that end with this
    /// block, under each guess at the sender's clock speed.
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

    /// Returns the energy of each of the four tones over `length` 10 ms blocks from the block
    /// `first`. `clock` is the index of the guess at the sender's clock speed to correct for.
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
