//! The inner loops, which use SIMD instructions to work on 8 or 16 numbers at once.
//!
//! The kernels only compute. Their callers give them the prices, and make the decisions.
//!
//! - [`maps`] updates and combines maps of blocks.
//! - [`paths`] searches a map for the best path.
//! - [`dodge`] searches for the safest way through the next few minutes.
//! - [`lanes`] and [`number`] hold small helpers for writing such loops.
//!
//! A kernel is generic over the processor's instruction set, `S: Simd`, and is called inside
//! `dispatch!`, which picks the set at run time. A kernel and its helpers must be
//! `#[inline(always)]`, because only inlined code is compiled for the chosen set.

pub mod dodge;
pub mod lanes;
pub mod maps;
pub mod number;
pub mod paths;
