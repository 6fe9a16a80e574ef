//! A diver's nine choices, numbered for tables: the steps in the order of [`Direction::ALL`],
//! then waiting.

use isnork_snorkeler::{Cell, Direction};

pub const ACTIONS: usize = 9;
pub const WAIT: usize = 8;

/// The offset that an action leads to, and the minutes that it takes.
#[inline]
pub fn outcome(action: usize) -> (Cell, u32) {
    Direction::ALL
        .get(action)
        .map_or((Cell::BOAT, 1), |&step| (step.offset(), step.minutes()))
}
