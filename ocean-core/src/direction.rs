//! The eight compass directions in which snorkelers and creatures can step.

use crate::{Cell, GeometryError};
use std::fmt;
use std::str::FromStr;

/// One of the eight directions of a step.
///
/// A direction is displayed as its compass abbreviation, such as `N` or `NE`. Parsing accepts the
/// abbreviation in upper or lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Direction {
    /// A step that increases y.
    North,
    /// A diagonal step that increases both x and y.
    NorthEast,
    /// A step that increases x.
    East,
    /// A diagonal step that increases x and decreases y.
    SouthEast,
    /// A step that decreases y.
    South,
    /// A diagonal step that decreases both x and y.
    SouthWest,
    /// A step that decreases x.
    West,
    /// A diagonal step that decreases x and increases y.
    NorthWest,
}

/// The compass abbreviation of each direction, in the order of [`Direction::ALL`].
const NAMES: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

/// The offset of a step in each direction, in the order of [`Direction::ALL`].
const OFFSETS: [Cell; 8] = [
    Cell::new(0, 1),
    Cell::new(1, 1),
    Cell::new(1, 0),
    Cell::new(1, -1),
    Cell::new(0, -1),
    Cell::new(-1, -1),
    Cell::new(-1, 0),
    Cell::new(-1, 1),
];

impl Direction {
    /// All eight directions, clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// Returns the index of this direction in [`Self::ALL`], from 0 for north to 7 for north-west.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Returns the change in x and y that one step in this direction makes.
    #[inline]
    pub const fn offset(self) -> Cell {
        OFFSETS[self.index()]
    }

    /// Returns the direction whose step changes x and y by `offset`, or `None` if `offset` is not a
    /// single step.
    #[inline]
    pub fn from_offset(offset: Cell) -> Option<Self> {
        match (offset.x, offset.y) {
            (0, 1) => Some(Self::North),
            (1, 1) => Some(Self::NorthEast),
            (1, 0) => Some(Self::East),
            (1, -1) => Some(Self::SouthEast),
            (0, -1) => Some(Self::South),
            (-1, -1) => Some(Self::SouthWest),
            (-1, 0) => Some(Self::West),
            (-1, 1) => Some(Self::NorthWest),
            _ => None,
        }
    }

    /// Returns whether a step in this direction changes both x and y.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self.index() % 2 == 1
    }

    /// Returns how many minutes a step in this direction takes: 3 if it is diagonal, and otherwise
    /// 2.
    #[inline]
    pub const fn minutes(self) -> u32 {
        2 + self.is_diagonal() as u32
    }

    /// Returns this direction rotated clockwise by `eighths` times 45°. For example, `turned(4)` is
    /// the opposite direction.
    #[inline]
    pub const fn turned(self, eighths: usize) -> Self {
        Self::ALL[self.index().wrapping_add(eighths) % 8]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[self.index()])
    }
}

impl FromStr for Direction {
    type Err = GeometryError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|direction| NAMES[direction.index()].eq_ignore_ascii_case(text))
            .ok_or_else(|| GeometryError::Direction(text.to_owned()))
    }
}
