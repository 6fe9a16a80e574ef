use crate::{Cell, GeometryError};

/// Longer than the diagonal of the largest grid, and small enough to square.
const MAX_EFFECTIVE_RADIUS: f64 = 4096.0;

/// How far a snorkeler sees: a Euclidean radius, inclusive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    r: f64,
    max_distance_squared: u32,
}

impl Sight {
    /// Sight of radius `r`, which is any finite number above 2.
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

    /// The radius, in cells.
    #[inline]
    pub const fn r(self) -> f64 {
        self.r
    }

    /// The most cells along one axis at which something is in sight.
    #[inline]
    pub const fn whole_cells(self) -> u32 {
        self.max_distance_squared.isqrt()
    }

    /// Whether a snorkeler at `from` sees `to`.
    #[inline]
    pub fn reaches(self, from: Cell, to: Cell) -> bool {
        from.distance_squared(to) <= self.max_distance_squared
    }
}
