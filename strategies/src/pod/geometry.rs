//! Positions that need not be whole cells, and the distances and travel times between them.

use crate::pod::kernels::number::Number;
use isnork_snorkeler::{Cell, Direction};
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Sub;

/// A position or a displacement, in cells. East is +x and north is +y.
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

    /// Returns the vector of length 1 that points in `direction`.
    pub fn unit(direction: Direction) -> Self {
        let step = Self::from(direction.offset());
        if direction.is_diagonal() {
            Self::new(step.x * FRAC_1_SQRT_2, step.y * FRAC_1_SQRT_2)
        } else {
            step
        }
    }

    /// Returns this point, moved by `factor` times `vector`.
    pub fn moved(self, vector: Self, factor: f32) -> Self {
        Self::new(self.x + vector.x * factor, self.y + vector.y * factor)
    }

    /// Returns the point with x and y swapped.
    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    pub fn length_squared(self) -> f32 {
        self.x * self.x + self.y * self.y
    }

    pub fn distance_squared(self, other: Self) -> f32 {
        (self - other).length_squared()
    }

    /// Returns the minutes that the fastest swim to `other` takes.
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

/// Returns the Chebyshev length of `offset`: the larger of its distances along the two axes.
pub fn cells_away(offset: Cell) -> i32 {
    offset.x.abs().max(offset.y.abs())
}

/// Returns the minutes that the fastest swim takes over these distances along the two axes.
///
/// A straight step takes 2 minutes and a diagonal step takes 3. So each cell along the longer axis
/// costs 2 minutes, and each cell along the shorter axis adds 1.
#[inline(always)]
pub fn travel_minutes<N: Number>(across: N, up: N) -> N {
    across + up + across.larger(up)
}

/// Returns the point within `reach` cells of `target` that a diver at `here` can get to soonest.
pub fn viewpoint(here: Point, target: Point, reach: f32) -> Point {
    if here.distance_squared(target) <= reach * reach {
        return here;
    }

    // Stopping short saves 2 minutes a cell along the longer axis, and 1 along the shorter axis.
    // On a circle round the target, the saving is greatest in the direction (2, 1) / √5.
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
