//! The bounds of the ocean.

use crate::{Cell, Direction, GeometryError};

/// The extent of the ocean: the square of cells from (-d, -d) to (d, d), with the boat at its
/// centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    d: u32,
}

impl Grid {
    /// The largest grid size `d` that the game allows.
    pub const MAX_D: u32 = 1000;

    /// Returns the grid that extends `d` cells from the boat in each direction.
    ///
    /// # Errors
    ///
    /// Returns [`GeometryError::GridSize`] unless `d` is between 1 and [`Self::MAX_D`].
    pub fn new(d: u32) -> Result<Self, GeometryError> {
        if (1..=Self::MAX_D).contains(&d) {
            Ok(Self { d })
        } else {
            Err(GeometryError::GridSize(d))
        }
    }

    /// Returns the grid size `d`, which is the number of cells from the boat to each edge.
    #[inline]
    pub const fn d(self) -> u32 {
        self.d
    }

    /// Returns the number of cells along one side of the grid, which is 2d + 1.
    #[inline]
    pub const fn side(self) -> u32 {
        2 * self.d + 1
    }

    /// Returns the total number of cells in the grid.
    #[inline]
    pub const fn area(self) -> u32 {
        self.side() * self.side()
    }

    /// Returns whether `cell` is on the grid.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.x.unsigned_abs() <= self.d && cell.y.unsigned_abs() <= self.d
    }

    /// Returns the cell of the grid that is nearest to `cell`. A cell on the grid is returned
    /// unchanged.
    #[inline]
    pub fn clamp(self, cell: Cell) -> Cell {
        let d = self.d as i32;
        Cell::new(cell.x.max(-d).min(d), cell.y.max(-d).min(d))
    }

    /// Returns the cell that is one step from `from` in `direction`, or `None` if that cell is off
    /// the grid.
    #[inline]
    pub fn step(self, from: Cell, direction: Direction) -> Option<Cell> {
        let to = from.step(direction);
        if self.contains(to) { Some(to) } else { None }
    }
}
