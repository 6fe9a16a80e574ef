//! The extension module `isnork._native`, which is the compiled part of the Python package.
//!
//! The Python code in `python/isnork` passes a command's keywords to this module as JSON. This
//! module runs the command, and calls back into Python for a user's classes and functions. Users
//! import only the package, whose manual is `docs/python.md`:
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
mod supervisor;
mod watchdog;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        call::Call,
        environment::{Batch, Environment},
        gate::close_gates,
        program::{main, serve},
    };

    /// The package's version.
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The number of creatures that an observation lists by default.
    #[pymodule_export]
    const DEFAULT_CREATURES: usize = isnork_environment::Observer::DEFAULT_CREATURES;

    /// The number of different actions that an agent has.
    #[pymodule_export]
    const ACTIONS: usize = isnork_environment::ACTIONS;

    /// Returns advice about the unknown keyword `given`. The advice suggests the most similar of the
    /// `known` keywords, or lists them if none is similar.
    #[pyo3::pyfunction]
    fn hint(given: &str, known: Vec<String>) -> String {
        isnork_text::hint(given, "keywords", known.iter().map(String::as_str))
    }

    /// Returns the original text of a CSV cell, without the escape that stops a spreadsheet from
    /// reading the cell as a formula.
    #[pyo3::pyfunction]
    fn unprotect_cell(cell: &str) -> &str {
        isnork_text::unprotect_cell(cell)
    }
}
