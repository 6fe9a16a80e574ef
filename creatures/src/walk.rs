//! How a moving creature picks its steps.

use ocean_core::{Cell, Direction, Grid};
use rand::RngCore;

const KEEP_PERCENT: usize = 79;
const TURN_PERCENT: usize = 3;

/// The chance that a creature in open water that faces `facing` steps towards `next`.
#[inline]
pub fn turn_probability(facing: Direction, next: Direction) -> f64 {
    let percent = if facing == next {
        KEEP_PERCENT
    } else {
        TURN_PERCENT
    };
    percent as f64 / 100.0
}

/// Eighths of a turn, for each of 100 equally likely draws.
const TURN_BY_DRAW: [u8; 100] = {
    let mut turns = [0; 100];
    let mut draw = KEEP_PERCENT;
    while draw < 100 {
        turns[draw] = (1 + (draw - KEEP_PERCENT) / TURN_PERCENT) as u8;
        draw += 1;
    }
    turns
};

const TURNS_PER_WORD: usize = 6;
const WORDS_PER_BATCH: usize = 64;
const TURNS_PER_BATCH: usize = TURNS_PER_WORD * WORDS_PER_BATCH;

/// An endless supply of turns, drawn in batches to keep the walk's loop short.
pub(crate) struct Walker<R> {
    rng: R,
    batch: [u8; TURNS_PER_BATCH],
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

    /// Reads each 64-bit word as a fraction, and takes its first six digits in base 100.
    /// Their bias is below 10⁻⁷.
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

    /// Walks one creature through a dive. `column` starts at its index in minute 0, has a row of
    /// `row_length` for each minute, and gets each step in the minute in which it ends.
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

/// Undoes a draw that led off the grid.
#[cold]
#[inline(never)]
fn undo_turn(clearances: u64, facing: usize, turn: u8) -> (u64, usize) {
    let old_clearances = clearances.wrapping_sub(CLEARANCE_CHANGES[facing % 8]);
    let old_facing = (facing + 8 - usize::from(turn)) % 8;
    (old_clearances, old_facing)
}

/// The cells between a creature and each of the four walls, in 16 bits each. One addition then
/// takes a step, and one test of the sign bits finds every wall.
fn clearances_at(grid: Grid, cell: Cell) -> u64 {
    let d_in_every_field = u64::from(grid.d()) * 0x0001_0001_0001_0001;
    pack(cell).wrapping_add(d_in_every_field)
}

const SIGN_BITS: u64 = 0x8000_8000_8000_8000;

const CLEARANCE_CHANGES: [u64; 8] = {
    let mut changes = [0; 8];
    let mut step = 0;
    while step < 8 {
        changes[step] = pack(Direction::ALL[step].offset());
        step += 1;
    }
    changes
};

const fn pack(Cell { x, y }: Cell) -> u64 {
    let (x, y) = (x as i64, y as i64);
    (x - (x << 16) + (y << 32) - (y << 48)) as u64
}
