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
    fn root(self) -> Self;
    fn larger(self, other: Self) -> Self;
    fn smaller(self, other: Self) -> Self;
    /// `value` where this is above `limit`, and 0 elsewhere.
    fn if_above(self, limit: f32, value: Self) -> Self;
}

macro_rules! number {
    ($(fn $name:ident($($arguments:tt)*) $body:block)*) => {
        $(#[inline(always)] fn $name($($arguments)*) -> Self $body)*
    };
}

impl Number for f32 {
    number! {
        fn magnitude(self) { self.abs() }
        fn root(self) { self.sqrt() }
        fn larger(self, other: Self) { if self > other { self } else { other } }
        fn smaller(self, other: Self) { if self < other { self } else { other } }
        fn if_above(self, limit: f32, value: Self) { if self > limit { value } else { 0.0 } }
    }
}

macro_rules! vectors { ($($vector:ident),*) => {$(
impl<S: Simd> Number for $vector<S> {
    number! {
        fn magnitude(self) { self.abs() }
        fn root(self) { self.sqrt() }
        fn larger(self, other: Self) { self.max(other) }
        fn smaller(self, other: Self) { self.min(other) }
        fn if_above(self, limit: f32, value: Self) {
            self.simd_gt(limit).select(value, Self::splat(self.simd, 0.0))
        }
    }
}
)*}; }

vectors!(f32x8, f32x16);
