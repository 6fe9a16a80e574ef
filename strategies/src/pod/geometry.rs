//! Places between cells.

use crate::pod::kernels::number::Number;
use isnork_snorkeler::{Cell, Direction};
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Sub;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const BOAT: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The vector of length 1 in `direction`.
    pub fn unit(direction: Direction) -> Self {
        let step = Self::from(direction.offset());
        if direction.is_diagonal() {
            Self::new(step.x * FRAC_1_SQRT_2, step.y * FRAC_1_SQRT_2)
        } else {
            step
        }
    }

    pub fn moved(self, vector: Self, factor: f32) -> Self {
        Self::new(self.x + vector.x * factor, self.y + vector.y * factor)
    }

    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    pub fn length_squared(self) -> f32 {
        self.x * self.x + self.y * self.y
    }

    pub fn distance_squared(self, other: Self) -> f32 {
        (self - other).length_squared()
    }

    pub fn minutes_to(self, other: Self) -> f32 {
        travel_minutes((self.x - other.x).abs(), (self.y - other.y).abs())
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x as f32, cell.y as f32)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// The larger of an offset's two distances.
pub fn cells_away(offset: Cell) -> i32 {
    offset.x.abs().max(offset.y.abs())
}

/// The minutes that the fastest way over these distances takes.
#[inline(always)]
pub fn travel_minutes<N: Number>(across: N, up: N) -> N {
    across + up + across.larger(up)
}

/// The point within `reach` of `target` that is soonest reached from `here`.
pub fn viewpoint(here: Point, target: Point, reach: f32) -> Point {
    if here.distance_squared(target) <= reach * reach {
        return here;
    }

    let offset = here - target;
    let (across, up) = (offset.x.abs(), offset.y.abs());
    let short = across.min(up).min(reach / 5.0_f32.sqrt());
    let long = (reach * reach - short * short).sqrt();
    let saved = if across >= up {
        Point::new(long, short)
    } else {
        Point::new(short, long)
    };
    Point::new(
        target.x + saved.x.min(across).copysign(offset.x),
        target.y + saved.y.min(up).copysign(offset.y),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_viewpoint_is_no_later_than_any_cell_in_reach() {
        let target = Point::new(20.0, 9.0);
        let soonest = Point::BOAT.minutes_to(viewpoint(Point::BOAT, target, 5.0));

        let cells = (0..30).flat_map(|x| (0..30).map(move |y| Point::from(Cell::new(x, y))));
        let best_cell = cells
            .filter(|cell| cell.distance_squared(target) <= 25.0)
            .map(|cell| Point::BOAT.minutes_to(cell))
            .fold(f32::MAX, f32::min);
        assert!(soonest <= best_cell && best_cell < soonest + 1.0);
    }
}
