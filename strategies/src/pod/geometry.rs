//! Places between cells.

use crate::pod::kernels::number::Number;
use isnork_snorkeler::{Cell, Direction};
use std::f32::consts::FRAC_1_SQRT_2;

/// East, then north, in cells.
pub type Point = (f32, f32);

pub const BOAT: Point = (0.0, 0.0);

pub fn point(cell: Cell) -> Point {
    (cell.x as f32, cell.y as f32)
}

pub fn distance_squared((x, y): Point, (other_x, other_y): Point) -> f32 {
    (x - other_x) * (x - other_x) + (y - other_y) * (y - other_y)
}

/// The vector of length 1 in `direction`.
pub fn unit(direction: Direction) -> Point {
    let (x, y) = point(direction.offset());
    if direction.is_diagonal() {
        (x * FRAC_1_SQRT_2, y * FRAC_1_SQRT_2)
    } else {
        (x, y)
    }
}

/// The larger of an offset's two distances.
pub fn cells_away(offset: Cell) -> i32 {
    offset.x.abs().max(offset.y.abs())
}

/// The minutes that the fastest way over these distances takes.
#[inline(always)]
pub fn minutes<N: Number>(across: N, up: N) -> N {
    across + up + across.larger(up)
}

pub fn minutes_between((x, y): Point, (to_x, to_y): Point) -> f32 {
    minutes((x - to_x).abs(), (y - to_y).abs())
}

/// The point within `reach` of `target` that is soonest reached from `here`.
pub fn viewpoint(here: Point, target: Point, reach: f32) -> Point {
    if distance_squared(here, target) <= reach * reach {
        return here;
    }
    // A cell along the longer axis costs two minutes, and one along the shorter costs one.
    let (east, north) = (here.0 - target.0, here.1 - target.1);
    let short = east.abs().min(north.abs()).min(reach / 5.0_f32.sqrt());
    let long = (reach * reach - short * short).sqrt();
    let (x, y) = if east.abs() >= north.abs() {
        (long, short)
    } else {
        (short, long)
    };
    (
        target.0 + x.min(east.abs()).copysign(east),
        target.1 + y.min(north.abs()).copysign(north),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_viewpoint_is_no_later_than_any_cell_in_reach() {
        let target = (20.0, 9.0);
        let soonest = minutes_between(BOAT, viewpoint(BOAT, target, 5.0));
        let cells = (0..30).flat_map(|x| (0..30).map(move |y| point(Cell::new(x, y))));
        let best_cell = cells
            .filter(|&cell| distance_squared(cell, target) <= 25.0)
            .map(|cell| minutes_between(BOAT, cell))
            .fold(f32::MAX, f32::min);
        assert!(soonest <= best_cell && best_cell < soonest + 1.0);
    }
}
