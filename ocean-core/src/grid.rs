use crate::{Cell, Direction, GeometryError};

/// The square of cells from (-d, -d) to (d, d).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    d: u32,
}

impl Grid {
    /// The largest `d`.
    pub const MAX_D: u32 = 1000;

    /// The grid that reaches `d` cells from the boat, for `d` from 1 to [`Self::MAX_D`].
    pub fn new(d: u32) -> Result<Self, GeometryError> {
        if (1..=Self::MAX_D).contains(&d) {
            Ok(Self { d })
        } else {
            Err(GeometryError::GridSize(d))
        }
    }

    /// Cells from the boat to a wall.
    #[inline]
    pub const fn d(self) -> u32 {
        self.d
    }

    /// Cells along one side.
    #[inline]
    pub const fn side(self) -> u32 {
        2 * self.d + 1
    }

    /// Cells in all.
    #[inline]
    pub const fn area(self) -> u32 {
        self.side() * self.side()
    }

    /// Whether `cell` is on the grid.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.x.unsigned_abs() <= self.d && cell.y.unsigned_abs() <= self.d
    }

    /// The cell of the grid that is nearest to `cell`.
    #[inline]
    pub fn clamp(self, cell: Cell) -> Cell {
        let d = self.d as i32;
        Cell::new(cell.x.max(-d).min(d), cell.y.max(-d).min(d))
    }

    /// Where a step leads, or `None` if that is off the grid.
    #[inline]
    pub fn step(self, from: Cell, direction: Direction) -> Option<Cell> {
        let to = from.step(direction);
        if self.contains(to) { Some(to) } else { None }
    }
}
