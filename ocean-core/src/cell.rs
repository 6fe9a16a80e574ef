//! Positions in the ocean, and the distances and travel times between them.

use crate::Direction;
use std::fmt;
use std::ops::{Add, Sub};

/// A cell of the ocean, or the offset between two cells.
///
/// The boat is at (0, 0). East is +x and north is +y. Subtracting one cell from another gives an
/// offset, and adding an offset to a cell gives a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The number of cells east of the boat. It is negative to the west.
    pub x: i32,
    /// The number of cells north of the boat. It is negative to the south.
    pub y: i32,
}

impl Cell {
    /// The boat's cell. Every snorkeler starts here, and must be back by the end of the dive.
    pub const BOAT: Self = Self::new(0, 0);

    /// Returns the cell at (`x`, `y`).
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Returns the neighbouring cell in `direction`.
    ///
    /// The result may be off the grid. Use [`Grid::step`](crate::Grid::step) to check for that.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        self + direction.offset()
    }

    /// Returns the squared Euclidean distance between the centres of this cell and `other`.
    #[inline]
    pub fn distance_squared(self, other: Self) -> u32 {
        let Self { x, y } = self - other;
        (x * x + y * y) as u32
    }

    /// Returns how many minutes the fastest route from this cell to `other` takes.
    #[inline]
    pub fn minutes_to(self, other: Self) -> u32 {
        let x_distance = self.x.abs_diff(other.x);
        let y_distance = self.y.abs_diff(other.y);
        // The longer distance is the number of steps, which take 2 minutes each. The shorter
        // distance is how many of those steps are diagonal, and so take 1 minute more.
        2 * x_distance.max(y_distance) + x_distance.min(y_distance)
    }

    /// Returns the first step of a fastest route from this cell to `other`, or `None` if they are
    /// the same cell.
    #[inline]
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        let offset = other - self;
        Direction::from_offset(Self::new(offset.x.signum(), offset.y.signum()))
    }

    /// Returns whether `other` is this cell or one of its eight neighbours.
    ///
    /// The rules call that distance *too close*: within it, a dangerous creature costs a snorkeler
    /// points.
    #[inline]
    pub fn is_too_close_to(self, other: Self) -> bool {
        self.x.abs_diff(other.x) <= 1 && self.y.abs_diff(other.y) <= 1
    }
}

impl Add for Cell {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
