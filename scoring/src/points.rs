use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

/// An exact amount of happiness, counted in quarters.
///
/// The count is 128 bits wide because the worst dive within the game's limits overflows 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i128);

impl Points {
    /// No points.
    pub const ZERO: Self = Self(0);

    /// A whole number of points.
    #[inline]
    pub const fn whole(points: i64) -> Self {
        Self(points as i128 * 4)
    }

    /// A number of quarter-points.
    #[inline]
    pub const fn from_quarters(quarters: i128) -> Self {
        Self(quarters)
    }

    /// The amount in quarter-points.
    #[inline]
    pub const fn quarters(self) -> i128 {
        self.0
    }

    /// The amount in points; exact up to 2⁵¹.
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
