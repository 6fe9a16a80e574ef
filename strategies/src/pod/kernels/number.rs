//! A trait that lets one formula serve both a single `f32` and a SIMD vector of them.

use fearless_simd::{Simd, f32x8, f32x16, prelude::*};
use std::ops::{Add, Div, Mul, Sub};

/// An `f32`, or a SIMD vector of them. On a vector, every operation works lane by lane.
pub trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// Returns the absolute value.
    fn magnitude(self) -> Self;

    /// Returns the square root.
    fn square_root(self) -> Self;

    /// Returns the larger of two numbers. Unlike [`f32::max`], it spends no instructions on NaN.
    fn larger(self, other: Self) -> Self;

    /// Returns the smaller of two numbers. Unlike [`f32::min`], it spends no instructions on NaN.
    fn smaller(self, other: Self) -> Self;

    /// Returns `value` if `self` is above `limit`, and 0 otherwise.
    fn if_above(self, limit: f32, value: Self) -> Self;
}

impl Number for f32 {
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn if_above(self, limit: f32, value: Self) -> Self {
        if self > limit { value } else { 0.0 }
    }
}

/// Implements [`Number`] for a type of SIMD vector.
macro_rules! impl_number_for_vector {
    ($vector:ident) => {
        impl<S: Simd> Number for $vector<S> {
            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn square_root(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn larger(self, other: Self) -> Self {
                self.max(other)
            }

            #[inline(always)]
            fn smaller(self, other: Self) -> Self {
                self.min(other)
            }

            #[inline(always)]
            fn if_above(self, limit: f32, value: Self) -> Self {
                let zero = Self::splat(self.simd, 0.0);
                self.simd_gt(limit).select(value, zero)
            }
        }
    };
}

impl_number_for_vector!(f32x8);
impl_number_for_vector!(f32x16);
