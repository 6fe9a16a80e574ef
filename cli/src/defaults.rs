//! What iSnork's commands use where no option says otherwise.

pub const BOARD: &str = "reef";
pub const D: u32 = 30;
pub const R: f64 = 5.0;
pub const N: usize = 7;
pub const STRATEGY: &str = "pod";

/// The strategies of a tournament.
pub const ENTRIES: &[&str] = &["pod", "sweep"];
/// A tournament's seeds for each scenario.
pub const SEEDS: u64 = 100;
/// A tuning run's dives. With the board and setting above, it takes about a minute on 2 cores.
pub const BUDGET: u64 = 30_000;
