//! Helpers for SIMD vectors of eight `f32` values.
//!
//! The kernels use only correctly rounded operations, in a fixed order. Every processor therefore
//! computes the same bits, whatever its instruction set.

use fearless_simd::{Simd, f32x8, prelude::*};

/// The number of values in a vector.
pub const LANES: usize = 8;

/// Returns the `N` values from index `start` on. The result has a fixed length, so loads from it
/// need no further bounds check.
#[inline(always)]
pub fn span<const N: usize>(values: &[f32], start: usize) -> &[f32; N] {
    // Cutting the index to 32 bits shows the compiler that `start + N` cannot overflow, which saves
    // a check.
    let start = start as u32 as usize;
    values[start..start + N]
        .try_into()
        .expect("the range has N values")
}

/// Returns a vector of the eight values from index `start` on.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x8<S> {
    f32x8::load_array_ref(simd, span(values, start))
}

/// Overwrites the eight values from index `start` on with `vector`.
#[inline(always)]
pub fn store<S: Simd>(vector: f32x8<S>, values: &mut [f32], start: usize) {
    // The cast saves an overflow check, as in `span`.
    let start = start as u32 as usize;
    vector.store_slice(&mut values[start..start + LANES]);
}

/// Returns a vector with `value` in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// Returns the vector of `first`, `first + 1`, and so on up to `first + 7`.
#[inline(always)]
pub fn count_from<S: Simd>(simd: S, first: f32) -> f32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + first
}

/// Returns the sum of a vector's lanes, added in the same order on every processor.
#[inline(always)]
pub fn total<S: Simd>(vector: f32x8<S>) -> f32 {
    let [a, b, c, d, e, f, g, h] = vector.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
