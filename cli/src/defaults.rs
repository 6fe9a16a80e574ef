//! What iSnork's commands use where no option says otherwise.

pub const BOARD: &str = "reef";
pub const D: u32 = 30;
pub const R: f64 = 5.0;
pub const N: usize = 7;
pub const STRATEGY: &str = "pod";
