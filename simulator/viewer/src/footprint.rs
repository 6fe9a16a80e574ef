//! The game's distance rules as lists of cells, so that pages need no copy of the rules.

use isnork_snorkeler::{Cell, Grid, Sight};
use serde::Serialize;

/// A symmetric patch round a cell. Entry `i` is how far it reaches to each side, `i` rows away.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Footprint(Vec<i32>);

impl Footprint {
    pub(crate) fn in_sight(sight: Sight, grid: Grid) -> Self {
        Self::trace(grid.side() as i32, |cell| sight.reaches(Cell::BOAT, cell))
    }

    pub(crate) fn too_close() -> Self {
        Self::trace(i32::MAX, |cell| Cell::BOAT.is_too_close_to(cell))
    }

    fn trace(limit: i32, covers: impl Fn(Cell) -> bool) -> Self {
        let reach = |y| (0..limit).take_while(|&x| covers(Cell::new(x, y))).last();
        Self((0..limit).map_while(reach).collect())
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
