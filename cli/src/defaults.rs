//! The defaults of the options that several of iSnork's commands share.

/// The name of the default built-in board.
pub const BOARD: &str = "reef";
/// The default distance from the boat to each wall, in cells.
pub const D: u32 = 30;
/// The default radius of sight, in cells.
pub const R: f64 = 5.0;
/// The default number of snorkelers.
pub const N: usize = 7;
/// The name of the strategy that is played or tuned by default.
pub const STRATEGY: &str = "pod";
