//! The creatures of the iSnork game: what species there are, where they start and how they move.
//!
//! A [`Board`] lists the [`Species`] that a dive can have. From a board and a seed,
//! [`Ocean::generate`] places the creatures and computes their random walks. Creatures ignore
//! snorkelers, so an [`Ocean`] holds every move of a whole dive in advance, and any number of teams
//! can play in the same ocean.
//!
//! A strategy can use a [`Forecast`] to estimate where a creature has gone since it was last seen.
//!
//! ```
//! use creatures::{Board, Ocean, Species};
//! use ocean_core::Grid;
//!
//! let board = Board::new([
//!     Species::new("Clam", 5).count(10, 20),
//!     Species::new("Reef shark", 50).dangerous(true).moves(true).count(2, 2),
//! ])?;
//! let grid = Grid::new(30)?;
//! let ocean = Ocean::generate(&board, grid, 7);
//! assert_eq!(ocean.counts()[1], 2);
//! assert!(ocean.path(0).all(|cell| grid.contains(cell)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod forecast;
mod generator;
mod ocean;
mod species;
mod streams;
mod walk;

pub use board::{Board, BoardError};
pub use forecast::Forecast;
pub use ocean::{Creature, Ocean, Script, ScriptError, decode_step};
pub use species::Species;
pub use walk::turn_probability;
