//! Lets a formula be written once, for one number and for a vector of them.

use fearless_simd::{Simd, f32x8, f32x16, prelude::*};
use std::ops::{Add, Div, Mul, Sub};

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
    fn magnitude(self) -> Self;

    fn square_root(self) -> Self;

    fn larger(self, other: Self) -> Self;

    fn smaller(self, other: Self) -> Self;

    /// `value` where this is above `limit`, and 0 elsewhere.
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
