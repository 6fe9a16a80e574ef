//! Eight numbers at a time. Only exact operations are used, in a fixed order, so every processor
//! gets the same bits.

use fearless_simd::{Simd, f32x8, prelude::*};

pub const LANES: usize = 8;

/// `N` values from `start` on. Loads from the result need no further bounds check.
#[inline(always)]
pub fn span<const N: usize>(values: &[f32], start: usize) -> &[f32; N] {
    // With 32 bits the end cannot overflow, which saves a check.
    let start = start as u32 as usize;
    values[start..start + N]
        .try_into()
        .expect("the range has N values")
}

/// `first`, `first + 1` and so on.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x8<S> {
    f32x8::load_array_ref(simd, span(values, start))
}

#[inline(always)]
pub fn store<S: Simd>(vector: f32x8<S>, values: &mut [f32], start: usize) {
    let start = start as u32 as usize;
    vector.store_slice(&mut values[start..start + LANES]);
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

#[inline(always)]
pub fn count_from<S: Simd>(simd: S, first: f32) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + first
}

#[inline(always)]
pub fn total<S: Simd>(vector: f32x8<S>) -> f32 {
    let [a, b, c, d, e, f, g, h] = vector.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
