//! The risk of a step off the boat from creatures that are out of sight.

use crate::pod::danger::tables::DuelTables;
use isnork_snorkeler::{Cell, Direction, Grid, Setting};

/// The minutes too close that an outing risks from one creature that is somewhere out of sight.
#[derive(Clone, Copy)]
pub struct BlindSpots {
    pub moving: f32,
    pub fixed: f32,
}

impl BlindSpots {
    pub fn new(setting: &Setting, duel: &DuelTables) -> Self {
        // No creature further from the boat can get too close in time.
        let (near, side) = (setting.d().min(4) as i32, Direction::North.offset());
        let (mut spots, mut unseen_cells) = (
            Self {
                moving: 0.0,
                fixed: 0.0,
            },
            setting.grid().area() as f32,
        );
        for cell in (-near..=near).flat_map(|x| (-near..=near).map(move |y| Cell::new(x, y))) {
            if setting.sight().reaches(Cell::BOAT, cell) {
                unseen_cells -= 1.0;
            } else {
                spots.moving += funnelling(setting.grid(), cell)
                    * duel.outing(cell - side, DuelTables::guess(None, None));
                spots.fixed += f32::from(cell.is_too_close_to(side)) * duel.penalties_per_visit;
            }
        }
        let unseen_cells = unseen_cells.max(1.0);
        Self {
            moving: spots.moving / unseen_cells,
            fixed: spots.fixed / unseen_cells,
        }
    }
}

/// How much likelier each step of a creature in `cell` is than in open water, for the walls.
pub fn funnelling(grid: Grid, cell: Cell) -> f32 {
    let ways = |coordinate: i32| {
        if coordinate.unsigned_abs() == grid.d() {
            2.0
        } else {
            3.0
        }
    };
    8.0 / (ways(cell.x) * ways(cell.y) - 1.0)
}
