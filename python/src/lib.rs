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
mod callback;
mod commands;
mod dive_call;
mod environment;
mod errors;
mod function;
mod gate;
mod outline;
mod program;
mod resuming;
mod snorkelers;
mod source;
mod strategy;
mod supervisor;
mod watchdog;

#[pyo3::pymodule]
mod _native {
    use std::path::PathBuf;

    use isnork_text::spelling::{self, Spelling};
    use pyo3::prelude::*;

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

    /// Makes messages name keywords and calls, where the command line names flags and commands.
    #[pymodule_init]
    fn init(_module: &Bound<PyModule>) -> PyResult<()> {
        let as_call = crate::dive_call::dive_call;
        spelling::set(Spelling::Python { as_call });
        Ok(())
    }

    /// Copies the run in `folder`, which may be playing, into the existing folder `copy`. Raises
    /// `InputError` if a file cannot be copied.
    #[pyo3::pyfunction]
    fn copy_run(py: Python, folder: PathBuf, copy: PathBuf) -> PyResult<()> {
        py.detach(|| isnork_runs::copy_run(&folder, &copy))
            .map_err(crate::errors::bad_input)
    }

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
