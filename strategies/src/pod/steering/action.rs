//! A diver's nine choices, numbered for tables: the steps in the order of [`Direction::ALL`],
//! then waiting.

use isnork_snorkeler::{Cell, Direction};

pub const ACTIONS: usize = 9;
pub const WAIT: usize = 8;
/// The cells east, and the cells north, that each step leads.
pub const STEPS: [[f32; 8]; 2] = {
    let (mut steps, mut step) = ([[0.0; 8]; 2], 0);
    while step < 8 {
        let Cell { x, y } = Direction::ALL[step].offset();
        (steps[0][step], steps[1][step]) = (x as f32, y as f32);
        step += 1;
    }
    steps
};

/// The offset that an action leads to, and the minutes that it takes.
#[inline]
pub fn outcome(action: usize) -> (Cell, u32) {
    Direction::ALL
        .get(action)
        .map_or((Cell::BOAT, 1), |&step| (step.offset(), step.minutes()))
}
