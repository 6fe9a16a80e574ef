use crate::{Cell, GeometryError};
use std::fmt;
use std::str::FromStr;

/// One of the eight directions of a step. It prints and parses as `N`, `NE` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Direction {
    /// +y.
    North,
    /// +x, +y.
    NorthEast,
    /// +x.
    East,
    /// +x, -y.
    SouthEast,
    /// -y.
    South,
    /// -x, -y.
    SouthWest,
    /// -x.
    West,
    /// -x, +y.
    NorthWest,
}

const NAMES: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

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
    /// All eight, clockwise from north.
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

    /// The place in [`Self::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The change of cell that a step makes.
    #[inline]
    pub const fn offset(self) -> Cell {
        OFFSETS[self.index()]
    }

    /// The direction whose step makes this change of cell, if there is one.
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

    /// Whether a step changes both x and y.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        self.index() % 2 == 1
    }

    /// The minutes that a step takes: 2, or 3 on a diagonal.
    #[inline]
    pub const fn minutes(self) -> u32 {
        2 + self.is_diagonal() as u32
    }

    /// The direction `eighths` of a full turn clockwise from this one.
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
