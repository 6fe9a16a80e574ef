//! The loops that use vector instructions. They are handed their prices, and decide nothing.

pub mod dodge;
pub mod lanes;
pub mod maps;
pub mod number;
pub mod paths;
