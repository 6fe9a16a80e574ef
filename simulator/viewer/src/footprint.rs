//! Describes the game's distance rules as sets of cells, so that the pages need no copy of the
//! rules.

use isnork_snorkeler::{Cell, Grid, Sight};
use serde::Serialize;

/// A symmetric set of cells round a central cell, such as the cells that a snorkeler can see.
///
/// Element `i` describes the two rows that lie `i` rows north and south of the centre. Its value is
/// the number of cells by which those rows extend to each side of the central column. For example,
/// `[1, 1]` is a square of 3 × 3 cells.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Footprint(Vec<i32>);

impl Footprint {
    /// Returns the cells that a snorkeler can see. Sight may be far longer than the grid is wide,
    /// so the footprint stops at the largest offset between two cells of the grid.
    pub(crate) fn in_sight(sight: Sight, grid: Grid) -> Self {
        Self::trace(grid.side() as i32, |cell| sight.reaches(Cell::BOAT, cell))
    }

    /// Returns the cells that are too close to a dangerous creature.
    pub(crate) fn too_close() -> Self {
        Self::trace(i32::MAX, |cell| Cell::BOAT.is_too_close_to(cell))
    }

    /// Returns the footprint of the cells round (0, 0) for which `contains` is true. The set must
    /// be symmetric, because only cells with x and y from 0 to `limit - 1` are tested.
    fn trace(limit: i32, contains: impl Fn(Cell) -> bool) -> Self {
        let reach_of_row = |y| (0..limit).take_while(|&x| contains(Cell::new(x, y))).last();
        Self((0..limit).map_while(reach_of_row).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn footprints_follow_the_rules_and_stop_at_the_grid() {
        let sight = |r, d| Footprint::in_sight(Sight::new(r).unwrap(), Grid::new(d).unwrap()).0;
        assert_eq!(sight(5.0, 20), [5, 4, 4, 4, 3, 0]);
        assert_eq!(sight(1e9, 1), [2, 2, 2]);
        assert_eq!(Footprint::too_close().0, [1, 1]);
    }
}
