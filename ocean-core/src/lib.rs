//! The geometry of the iSnork game: cells, directions, travel time and sight.
//!
//! ```
//! use ocean_core::{Cell, Direction, Grid, Sight};
//!
//! let grid = Grid::new(30)?;
//! let cell = grid.step(Cell::BOAT, Direction::NorthEast).unwrap();
//! assert_eq!(cell.minutes_to(Cell::BOAT), 3);
//! assert!(Sight::new(5.0)?.reaches(cell, Cell::new(4, 5)));
//! # Ok::<(), ocean_core::GeometryError>(())
//! ```

mod cell;
mod direction;
mod grid;
mod sight;

pub use cell::Cell;
pub use direction::Direction;
pub use grid::Grid;
pub use sight::Sight;

use std::fmt;

/// The last minute of a dive. The first is minute 0.
pub const LAST_MINUTE: u32 = 480;

/// A size or a name that the game does not allow.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GeometryError {
    /// `d` is not between 1 and [`Grid::MAX_D`].
    GridSize(u32),
    /// `r` is not a finite number above 2.
    SightRadius(f64),
    /// The text names none of the eight directions.
    Direction(String),
}

impl fmt::Display for GeometryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GridSize(d) => write!(f, "d is {d}, but must be from 1 to {}", Grid::MAX_D),
            Self::SightRadius(r) => write!(f, "r is {r}, but must be a finite number above 2"),
            Self::Direction(text) => {
                write!(
                    f,
                    "{text:?} is not a direction: use N, NE, E, SE, S, SW, W or NW"
                )
            }
        }
    }
}

impl std::error::Error for GeometryError {}
