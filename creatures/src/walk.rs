//! The random walk of a moving creature.
//!
//! Before each step, a creature draws a turn: it keeps its direction with probability 0.79, and
//! takes each of the other seven directions with probability 0.03. If the step would leave the
//! grid, the creature draws again from its old direction.
//!
//! The walk runs for every creature of every dive, so it is written for speed. Turns are drawn in
//! batches, and a creature's position is packed into one integer.

use ocean_core::{Cell, Direction, Grid};
use rand::RngCore;

/// The chance that a creature keeps its direction for the next step, in percent.
const KEEP_PERCENT: usize = 79;
/// The chance that a creature turns to one particular other direction for its next step, in
/// percent. There are seven such directions.
const TURN_PERCENT: usize = 3;

/// Returns the probability that a creature which faces `facing` takes its next step in the
/// direction `next`.
///
/// The result holds away from the edges of the grid, where all eight steps are possible.
#[inline]
pub fn turn_probability(facing: Direction, next: Direction) -> f64 {
    let percent = if facing == next {
        KEEP_PERCENT
    } else {
        TURN_PERCENT
    };
    percent as f64 / 100.0
}

/// Maps a uniform draw from 0 to 99 to a clockwise turn, in eighths of a circle. The first 79
/// entries are 0, and each other turn has 3 entries.
const TURN_BY_DRAW: [u8; 100] = {
    let mut turns = [0; 100];
    let mut draw = KEEP_PERCENT;
    while draw < 100 {
        turns[draw] = (1 + (draw - KEEP_PERCENT) / TURN_PERCENT) as u8;
        draw += 1;
    }
    turns
};

/// The number of turns that are drawn from one random 64-bit word.
const TURNS_PER_WORD: usize = 6;
/// The number of random 64-bit words that are drawn at once to refill a `Walker`'s batch of turns.
const WORDS_PER_BATCH: usize = 64;
const TURNS_PER_BATCH: usize = TURNS_PER_WORD * WORDS_PER_BATCH;

/// Computes the walks of an ocean's creatures, one creature after another, from one random stream.
///
/// Turns are drawn in batches, which keeps the random number generator out of the inner loop.
pub(crate) struct Walker<R> {
    rng: R,
    /// The turns that were drawn in advance, in eighths of a circle.
    batch: [u8; TURNS_PER_BATCH],
    /// The number of turns at the start of `batch` that have been used.
    used: usize,
}

impl<R: RngCore> Walker<R> {
    pub(crate) fn new(rng: R) -> Self {
        Self {
            rng,
            batch: [0; TURNS_PER_BATCH],
            used: TURNS_PER_BATCH,
        }
    }

    /// Overwrites `batch` with new random turns.
    ///
    /// Each random 64-bit word is read as a fraction between 0 and 1. Its first six digits in base
    /// 100 are six draws from 0 to 99, whose bias is below 10⁻⁷.
    #[inline(never)]
    fn refill(&mut self) {
        let mut bytes = [0; 8 * WORDS_PER_BATCH];
        self.rng.fill_bytes(&mut bytes);

        let (turns_by_word, _) = self.batch.as_chunks_mut::<TURNS_PER_WORD>();
        let (words, _) = bytes.as_chunks();
        for (turns, word) in turns_by_word.iter_mut().zip(words) {
            let mut fraction = u64::from_le_bytes(*word);
            for turn in turns {
                // The high 64 bits of the product are the next digit, and the low 64 bits are
                // the fraction that remains.
                let product = u128::from(fraction) * 100;
                *turn = TURN_BY_DRAW[(product >> 64) as usize];
                fraction = product as u64;
            }
        }
    }

    /// Computes one creature's walk for a whole dive, and writes it into the ocean's table of step
    /// codes.
    ///
    /// The table has a row of `row_length` codes for each minute. `column` is the part of the table
    /// from this creature's entry for minute 0 onwards. Each step is written in the row of the
    /// minute in which it ends.
    pub(crate) fn walk(
        &mut self,
        grid: Grid,
        start: Cell,
        facing: Direction,
        column: &mut [u8],
        row_length: usize,
    ) {
        let index_change = Direction::ALL.map(|step| step.minutes() as usize * row_length);
        let mut clearances = clearances_at(grid, start);
        let mut facing = facing.index();
        // The index in `column` of the minute in which the latest step ended.
        let mut index = 0;

        loop {
            let mut turns = self.batch[self.used..].iter();
            while let Some(&turn) = turns.next() {
                facing = (facing + usize::from(turn)) % 8;
                clearances = clearances.wrapping_add(CLEARANCE_CHANGES[facing]);
                if clearances & SIGN_BITS != 0 {
                    (clearances, facing) = undo_turn(clearances, facing, turn);
                    continue;
                }

                index += index_change[facing];
                let Some(code) = column.get_mut(index) else {
                    // The dive is over. The next creature gets the rest of the batch.
                    self.used = TURNS_PER_BATCH - turns.len();
                    return;
                };
                *code = facing as u8 + 1;
            }
            self.refill();
            self.used = 0;
        }
    }
}

/// Undoes a turn and a step that led off the grid. Returns the creature's previous clearances,
/// which are its packed distances to the four edges, and the index of its previous direction.
#[cold]
#[inline(never)]
fn undo_turn(clearances: u64, facing: usize, turn: u8) -> (u64, usize) {
    let old_clearances = clearances.wrapping_sub(CLEARANCE_CHANGES[facing % 8]);
    let old_facing = (facing + 8 - usize::from(turn)) % 8;
    (old_clearances, old_facing)
}

/// Returns the number of cells between `cell` and each of the grid's four edges, packed into four
/// 16-bit fields.
///
/// From the lowest field up, the clearances are d + x, d - x, d + y and d - y. In this form, one
/// addition takes a step, and one test of [`SIGN_BITS`] checks all four edges.
fn clearances_at(grid: Grid, cell: Cell) -> u64 {
    let d_in_every_field = u64::from(grid.d()) * 0x0001_0001_0001_0001;
    pack(cell).wrapping_add(d_in_every_field)
}

/// The top bit of each of the four 16-bit fields in which `clearances_at` packs a creature's
/// distances to the grid's edges. At least one of these bits is set when the creature is off the
/// grid.
const SIGN_BITS: u64 = 0x8000_8000_8000_8000;

/// For each direction, the number to add to a creature's clearances when it takes one step. The
/// clearances are its distances to the four edges, as `clearances_at` packs them.
const CLEARANCE_CHANGES: [u64; 8] = {
    let mut changes = [0; 8];
    let mut step = 0;
    while step < 8 {
        changes[step] = pack(Direction::ALL[step].offset());
        step += 1;
    }
    changes
};

/// Packs x, -x, y and -y into the four 16-bit fields of a word, from the lowest field up.
///
/// A negative value borrows from the field above it. The borrows cancel out once the result is
/// added to a word that brings every field to 0 or more.
const fn pack(Cell { x, y }: Cell) -> u64 {
    let (x, y) = (x as i64, y as i64);
    (x - (x << 16) + (y << 32) - (y << 48)) as u64
}
