//! The test of whether one cell is visible from another.

use crate::{Cell, GeometryError};

/// The radius to which larger radii are capped, so that the squared radius fits in a `u32`.
///
/// The cap changes no result, because it is longer than the diagonal of the largest grid.
const MAX_EFFECTIVE_RADIUS: f64 = 4096.0;

/// How far a snorkeler can see.
///
/// A cell is in sight if the Euclidean distance from its centre to the centre of the snorkeler's
/// cell is at most the radius `r`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    r: f64,
    /// The largest squared distance that is in sight. Storing it lets [`Self::reaches`] use only
    /// integers.
    max_distance_squared: u32,
}

impl Sight {
    /// Returns the sight with a radius of `r` cells.
    ///
    /// # Errors
    ///
    /// Returns [`GeometryError::SightRadius`] unless `r` is a finite number above 2.
    pub fn new(r: f64) -> Result<Self, GeometryError> {
        if !(r.is_finite() && r > 2.0) {
            return Err(GeometryError::SightRadius(r));
        }

        let radius = r.min(MAX_EFFECTIVE_RADIUS);
        // `radius * radius` may be rounded to the wrong side of a whole number. So start just
        // above it, and count down until the square root is within the radius.
        let mut max_distance_squared = (radius * radius) as u32 + 1;
        while f64::from(max_distance_squared).sqrt() > radius {
            max_distance_squared -= 1;
        }

        Ok(Self {
            r,
            max_distance_squared,
        })
    }

    /// Returns the sight radius, in cells.
    #[inline]
    pub const fn r(self) -> f64 {
        self.r
    }

    /// Returns how many whole cells a snorkeler can see along a row or column.
    ///
    /// The result is `r` rounded down, and capped at 4096, which is wider than any grid.
    #[inline]
    pub const fn whole_cells(self) -> u32 {
        self.max_distance_squared.isqrt()
    }

    /// Returns whether a snorkeler at `from` can see the cell `to`.
    #[inline]
    pub fn reaches(self, from: Cell, to: Cell) -> bool {
        from.distance_squared(to) <= self.max_distance_squared
    }
}
