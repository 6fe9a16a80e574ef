//! The nine moves that a Friend can make in a round.

/// A move to one of the eight adjacent cells, or no move at all.
///
/// A step also names the cell of a Friend's 3×3 [`View`](crate::View) to which the move leads, so
/// `Stay` names the Friend's own cell. North is up, and `y` grows southward.
// The methods compute with the discriminants, so the variants must stay in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Step {
    NorthWest,
    North,
    NorthEast,
    West,
    Stay,
    East,
    SouthWest,
    South,
    SouthEast,
}

use Step::*;

impl Step {
    /// All nine moves, row by row from north-west to south-east.
    pub const ALL: [Step; 9] = [
        NorthWest, North, NorthEast, West, Stay, East, SouthWest, South, SouthEast,
    ];
    /// The eight moves that leave the cell.
    pub const AROUND: [Step; 8] = [
        NorthWest, North, NorthEast, West, East, SouthWest, South, SouthEast,
    ];
    /// The four diagonal moves, clockwise from north-east.
    pub const DIAGONALS: [Step; 4] = [NorthEast, SouthEast, SouthWest, NorthWest];

    /// Returns the move toward a cell that lies `dx` cells east and `dy` cells south. Only the
    /// signs of `dx` and `dy` matter.
    pub fn toward(dx: i32, dy: i32) -> Step {
        let row = dy.signum() + 1;
        let column = dx.signum() + 1;
        Step::ALL[(row * 3 + column) as usize]
    }

    /// Returns how many cells the move goes east: -1, 0 or 1.
    pub const fn dx(self) -> i32 {
        self as i32 % 3 - 1
    }

    /// Returns how many cells the move goes south: -1, 0 or 1.
    pub const fn dy(self) -> i32 {
        self as i32 / 3 - 1
    }

    /// Returns the move in the opposite direction. The opposite of `Stay` is `Stay`.
    pub const fn opposite(self) -> Step {
        Step::ALL[8 - self as usize]
    }
}
