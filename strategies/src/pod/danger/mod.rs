//! What dangerous creatures can cost her: moving ones, by a solved duel, and fixed ones.

pub mod blind_spots;
pub mod duel;
pub mod hazards;
pub mod motion;
pub mod movers;
pub mod tables;
