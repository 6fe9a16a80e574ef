//! The risk of a step off the boat from creatures that are out of sight.

use crate::pod::danger::motion::KnownMotion;
use crate::pod::danger::tables::DuelTables;
use isnork_snorkeler::{Cell, Direction, Grid, Setting};

const THREAT_REACH: u32 = 4;

/// The minutes too close that an outing risks from one creature that is somewhere out of sight.
#[derive(Clone, Copy)]
pub struct BlindSpots {
    pub moving: f32,
    pub fixed: f32,
}

impl BlindSpots {
    pub fn new(setting: &Setting, duel: &DuelTables) -> Self {
        let reach = setting.d().min(THREAT_REACH) as i32;
        let side = Direction::North.offset();
        let any_motion = KnownMotion::new(None, None);

        let mut moving = 0.0;
        let mut fixed = 0.0;
        let mut unseen_cells = setting.grid().area() as f32;
        for x in -reach..=reach {
            for y in -reach..=reach {
                let cell = Cell::new(x, y);
                if setting.sight().reaches(Cell::BOAT, cell) {
                    unseen_cells -= 1.0;
                    continue;
                }
                let contacts = duel.outing_contacts(cell - side, any_motion);
                moving += wall_factor(setting.grid(), cell) * contacts;
                if cell.is_too_close_to(side) {
                    fixed += duel.penalties_per_visit;
                }
            }
        }

        let unseen_cells = unseen_cells.max(1.0);
        Self {
            moving: moving / unseen_cells,
            fixed: fixed / unseen_cells,
        }
    }
}

/// How much likelier each step of a creature in `cell` is than in open water, for the walls.
pub fn wall_factor(grid: Grid, cell: Cell) -> f32 {
    let choices = |coordinate: i32| {
        if coordinate.unsigned_abs() == grid.d() {
            2.0
        } else {
            3.0
        }
    };
    let possible_steps = choices(cell.x) * choices(cell.y) - 1.0;
    8.0 / possible_steps
}
