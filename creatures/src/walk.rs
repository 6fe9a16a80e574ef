//! How a moving creature picks its steps.

use ocean_core::{Cell, Direction, Grid};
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

const DRAWS_PER_WORD: usize = 6;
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

    /// Reads each 64-bit word as a fraction, and takes its first six digits in base 100.
    /// Their bias is below 10⁻⁷.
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

    /// Walks one creature through a dive. `column` starts at its place in minute 0, has a row of
    /// `width` for each minute, and gets each step in the minute in which it ends.
    pub(crate) fn walk(
        &mut self,
        grid: Grid,
        start: Cell,
        facing: Direction,
        column: &mut [u8],
        width: usize,
    ) {
        let rows_per_step = Direction::ALL.map(|step| step.minutes() as usize * width);
        let mut room = room_at(grid, start);
        let mut facing = facing.index();
        let mut place = 0;
        loop {
            let mut turns = self.batch[self.used..].iter();
            while let Some(&turn) = turns.next() {
                facing = (facing + usize::from(turn)) % 8;
                room = room.wrapping_add(ROOM_CHANGES[facing]);
                if room & NO_ROOM != 0 {
                    (room, facing) = take_back(room, facing, turn);
                    continue;
                }
                place += rows_per_step[facing];
                let Some(arrival) = column.get_mut(place) else {
                    self.used = BATCH - turns.len();
                    return;
                };
                *arrival = facing as u8 + 1;
            }
            self.refill();
            self.used = 0;
        }
    }
}

/// Undoes a draw that led off the grid.
#[cold]
#[inline(never)]
fn take_back(room: u64, facing: usize, turn: u8) -> (u64, usize) {
    (
        room.wrapping_sub(ROOM_CHANGES[facing % 8]),
        (facing + 8 - usize::from(turn)) % 8,
    )
}

/// The cells between a creature and each of the four walls, in 16 bits each. One addition then
/// takes a step, and one test of the sign bits finds every wall.
fn room_at(grid: Grid, cell: Cell) -> u64 {
    pack(cell).wrapping_add(u64::from(grid.d()) * 0x0001_0001_0001_0001)
}

const NO_ROOM: u64 = 0x8000_8000_8000_8000;

const ROOM_CHANGES: [u64; 8] = {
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
