//! What dangerous creatures can cost a diver.
//!
//! - [`duel`] solves the problem of dodging a single moving creature, and [`tables`] stores the
//!   solution for fast lookup. [`motion`] describes what the diver knows about how a creature
//!   moves.
//! - [`movers`] uses those tables to price each action against the moving creatures that she knows
//!   of.
//! - [`hazards`] remembers the fixed dangerous creatures, and finds a way round them.
//! - [`blind_spots`] prices the risk of a step off the boat, from creatures that she cannot see.

pub mod blind_spots;
pub mod duel;
pub mod hazards;
pub mod motion;
pub mod movers;
pub mod tables;
