//!
//!
//! ```python
//! import isnork
//! isnork.dive(board="kraken", n=12).score
//! ```
#![cfg(feature = "extension")]

mod call;
mod commands;
mod environment;
mod errors;
mod function;
mod gate;
mod outline;
mod program;
mod snorkelers;
mod source;
mod strategy;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        call::Call,
        environment::{Batch, Environment},
        gate::close_gates,
        program::{main, serve},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const DEFAULT_CREATURES: usize = isnork_environment::Observer::DEFAULT_CREATURES;

    #[pymodule_export]
    const ACTIONS: usize = isnork_environment::ACTIONS;

    #[pyo3::pyfunction]
    fn hint(given: &str, known: Vec<String>) -> String {
        isnork_text::hint(given, "keywords", known.iter().map(String::as_str))
    }

    #[pyo3::pyfunction]
    fn unprotect_cell(cell: &str) -> &str {
        isnork_text::unprotect_cell(cell)
    }
}
