use crate::Direction;
use std::fmt;
use std::ops::{Add, Sub};

/// A cell of the ocean, or the offset between two cells. North is +y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Cells east of the boat.
    pub x: i32,
    /// Cells north of the boat.
    pub y: i32,
}

impl Cell {
    /// Where every snorkeler starts, and must end.
    pub const BOAT: Self = Self::new(0, 0);

    /// The cell at (`x`, `y`).
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The neighbour in `direction`, whether or not it is on the grid.
    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        self + direction.offset()
    }

    /// The squared Euclidean distance between the cells' centres.
    #[inline]
    pub fn distance_squared(self, other: Self) -> u32 {
        let Self { x, y } = self - other;
        (x * x + y * y) as u32
    }

    /// The minutes that the fastest way to `other` takes.
    #[inline]
    pub fn minutes_to(self, other: Self) -> u32 {
        let x_distance = self.x.abs_diff(other.x);
        let y_distance = self.y.abs_diff(other.y);
        // The longer distance is the number of steps, which take 2 minutes each. The shorter
        // distance is how many of those steps are diagonal, and so take 1 minute more.
        2 * x_distance.max(y_distance) + x_distance.min(y_distance)
    }

    /// The first step of a fastest way to `other`, or `None` when already there.
    #[inline]
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        let offset = other - self;
        Direction::from_offset(Self::new(offset.x.signum(), offset.y.signum()))
    }

    /// Whether a dangerous creature at `other` is too close: in this cell or an adjacent one.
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
