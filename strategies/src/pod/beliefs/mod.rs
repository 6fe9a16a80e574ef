//! What a diver believes: where the creatures are, and what each is worth to her.
//!
//! - A creature that she has seen or heard of has a [`track`], and [`tracks`] keeps them all.
//! - Any other creature is probably in water that nobody has looked at. [`coverage`] maps that
//!   water, on the coarse grid of [`blocks`].
//! - [`worth`] says how many points each species can still earn or cost her, using the formulas in
//!   [`pay`].

pub mod blocks;
pub mod coverage;
pub mod pay;
pub mod track;
pub mod tracks;
pub mod worth;
