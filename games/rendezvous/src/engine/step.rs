/// A move, or the cell of the 3×3 view that the move leads to. North is up: `y` grows southward.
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
    /// All nine moves, in reading order.
    pub const ALL: [Step; 9] = [
        NorthWest, North, NorthEast, West, Stay, East, SouthWest, South, SouthEast,
    ];
    /// The eight moves that leave the cell.
    pub const AROUND: [Step; 8] = [
        NorthWest, North, NorthEast, West, East, SouthWest, South, SouthEast,
    ];
    /// The four diagonal moves, clockwise from north-east.
    pub const DIAGONALS: [Step; 4] = [NorthEast, SouthEast, SouthWest, NorthWest];

    /// The move with the signs of this displacement.
    pub fn toward(dx: i32, dy: i32) -> Step {
        let row = dy.signum() + 1;
        let column = dx.signum() + 1;
        Step::ALL[(row * 3 + column) as usize]
    }

    /// Cells eastward: -1, 0 or 1.
    pub const fn dx(self) -> i32 {
        self as i32 % 3 - 1
    }

    /// Cells southward: -1, 0 or 1.
    pub const fn dy(self) -> i32 {
        self as i32 / 3 - 1
    }

    /// The move that undoes this one.
    pub const fn opposite(self) -> Step {
        Step::ALL[8 - self as usize]
    }
}
