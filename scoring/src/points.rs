//! The exact number type in which scores are kept.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

/// An exact amount of happiness, which may be negative.
///
/// The smallest payment in the game is a quarter of a point, so the amount is stored as a whole
/// number of quarter-points. That number is 128 bits wide, because the worst possible score within
/// the game's limits would overflow 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i128);

impl Points {
    /// Zero points.
    pub const ZERO: Self = Self(0);

    /// Converts a whole number of points to an amount.
    #[inline]
    pub const fn whole(points: i64) -> Self {
        Self(points as i128 * 4)
    }

    /// Converts a number of quarter-points to an amount.
    #[inline]
    pub const fn from_quarters(quarters: i128) -> Self {
        Self(quarters)
    }

    /// Returns the amount as a number of quarter-points.
    #[inline]
    pub const fn quarters(self) -> i128 {
        self.0
    }

    /// Returns the amount as a number of points. The conversion is exact up to 2⁵¹ points.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 4.0
    }
}

impl Add for Points {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Points {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Points {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Points {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<usize> for Points {
    type Output = Self;

    #[inline]
    fn mul(self, times: usize) -> Self {
        Self(self.0 * times as i128)
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quarters = self.0.unsigned_abs();
        let fraction = ["", ".25", ".5", ".75"][(quarters % 4) as usize];
        f.pad_integral(self.0 >= 0, "", &format!("{}{fraction}", quarters / 4))
    }
}
