//! The command-line front end, which parses a request, shows progress and prints the result.

mod experiment;
pub mod output;
mod progress;

pub use experiment::{Experiment, Scenarios, Typed, present};
pub use progress::Terminal;
