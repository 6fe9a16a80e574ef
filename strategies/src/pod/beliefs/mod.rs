//! What a diver believes: where the creatures are or can be, and what each is worth to her.

pub mod blocks;
pub mod coverage;
pub mod pay;
pub mod track;
pub mod tracks;
pub mod worth;
