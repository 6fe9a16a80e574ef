//! How a moving creature picks its steps.

use ocean_core::{Cell, Direction, Grid, LAST_MINUTE};
use rand::RngCore;

const KEEP_PERCENT: usize = 79;
const TURN_PERCENT: usize = 3;

/// The chance that a creature in open water that faces `facing` steps towards `next`.
#[inline]
pub fn turn_probability(facing: Direction, next: Direction) -> f64 {
    (if facing == next {
        KEEP_PERCENT
    } else {
        TURN_PERCENT
    }) as f64
        / 100.0
}

/// Eighths of a turn, for each of 100 equally likely draws.
const TURNS: [u8; 100] = {
    let mut turns = [0; 100];
    let mut draw = KEEP_PERCENT;
    while draw < 100 {
        turns[draw] = (1 + (draw - KEEP_PERCENT) / TURN_PERCENT) as u8;
        draw += 1;
    }
    turns
};

const DRAWS_PER_WORD: usize = 4;
const WORDS_PER_BATCH: usize = 64;
const BATCH: usize = DRAWS_PER_WORD * WORDS_PER_BATCH;

/// An endless supply of turns, drawn in batches to keep the walk's loop short.
pub(crate) struct Turns<R> {
    rng: R,
    batch: [u8; BATCH],
    used: usize,
}

impl<R: RngCore> Turns<R> {
    pub(crate) fn new(rng: R) -> Self {
        Self {
            rng,
            batch: [0; BATCH],
            used: BATCH,
        }
    }

    /// Reads each 64-bit word as a fraction, and takes its first four digits in base 100.
    /// Their bias is below 10⁻¹¹.
    #[inline(never)]
    fn refill(&mut self) {
        let mut bytes = [0; 8 * WORDS_PER_BATCH];
        self.rng.fill_bytes(&mut bytes);
        let batch = self.batch.as_chunks_mut::<DRAWS_PER_WORD>().0;
        for (turns, word) in batch.iter_mut().zip(bytes.as_chunks().0) {
            let mut fraction = u64::from_le_bytes(*word);
            for turn in turns {
                let product = u128::from(fraction) * 100;
                *turn = TURNS[(product >> 64) as usize];
                fraction = product as u64;
            }
        }
    }

    /// Walks one creature through a dive, and calls `arrive` with each step and its last minute.
    #[inline]
    pub(crate) fn walk(
        &mut self,
        grid: Grid,
        start: Cell,
        mut facing: Direction,
        mut arrive: impl FnMut(u32, Direction),
    ) {
        // Counted from the south-west corner, so that one unsigned comparison finds both walls.
        let (d, side) = (grid.d() as i32, grid.side());
        let mut cell = start + Cell::new(d, d);
        let mut minute = 0;
        loop {
            if self.used == BATCH {
                self.refill();
                self.used = 0;
            }
            let mut turns = self.batch[self.used..].iter();
            while let Some(&turn) = turns.next() {
                let direction = facing.turned(turn.into());
                let next = cell.step(direction);
                if next.x as u32 >= side || next.y as u32 >= side {
                    continue;
                }
                minute += direction.minutes();
                if minute > LAST_MINUTE {
                    self.used = BATCH - turns.len();
                    return;
                }
                (cell, facing) = (next, direction);
                arrive(minute, direction);
            }
            self.used = BATCH;
        }
    }
}
