//! The geometry of the iSnork game: cells, directions, travel time and sight.
//!
//! The ocean is a square [`Grid`] of [`Cell`]s with the boat at its centre. Snorkelers and
//! creatures move one cell at a time, in one of eight [`Direction`]s. A snorkeler's [`Sight`]
//! decides which cells she can see. This crate knows nothing about creatures or scores.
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

/// The error for a grid size, sight radius or direction name that the game does not allow.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GeometryError {
    /// The grid size `d` is not between 1 and [`Grid::MAX_D`].
    GridSize(u32),
    /// The sight radius `r` is not a finite number above 2.
    SightRadius(f64),
    /// The text is not the name of one of the eight directions.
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
