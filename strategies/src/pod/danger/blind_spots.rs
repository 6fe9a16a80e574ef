//! The risk that an outing runs from creatures that the diver cannot see from the boat.

use crate::pod::danger::motion::KnownMotion;
use crate::pod::danger::tables::DuelTables;
use isnork_snorkeler::{Cell, Direction, Grid, Setting};

/// A creature that is more cells than this from the boat cannot get too close to a diver during an
/// outing, which is one step off the boat and straight back.
const THREAT_REACH: u32 = 4;

/// The expected number of penalties that a step off the boat and straight back incurs from one
/// hidden creature. The creature is equally likely to be in any cell that cannot be seen from the
/// boat.
#[derive(Clone, Copy)]
pub struct BlindSpots {
    /// The expected penalties if the creature moves.
    pub moving: f32,
    /// The expected penalties if the creature is fixed.
    pub fixed: f32,
}

impl BlindSpots {
    pub fn new(setting: &Setting, duel: &DuelTables) -> Self {
        let reach = setting.d().min(THREAT_REACH) as i32;
        // The four sides of the boat are alike, so one of them stands for all.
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

/// Returns how many times likelier each possible step of a creature in `cell` is than in open
/// water. A creature has 8 steps to choose from in open water, 5 at a wall and 3 in a corner.
pub fn wall_factor(grid: Grid, cell: Cell) -> f32 {
    // Along each axis, a step can go back, stay level or go on, unless a wall is in the way.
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
