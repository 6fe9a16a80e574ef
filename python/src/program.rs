//! The two calls that take over the process's standard streams.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use isnork_bridge::ServeError;
use pyo3::prelude::*;

use crate::errors::{RunError, bad_input};
use crate::gate::Gate;
use crate::strategy::{Entrant, PythonStrategy};

/// The `isnork` command. It gives the exit code.
#[pyfunction]
pub fn main(py: Python, words: Vec<OsString>) -> PyResult<u8> {
    let cli =
        isnork::Cli::new().with_registry(PythonStrategy::registry(Vec::new(), Some(Gate::new(1)))?);
    let ended = py.detach(|| cli.run_with(words));
    // An `ExitCode` does not tell its number.
    let code = (0..=u8::MAX).find(|&code| ExitCode::from(code) == ended);
    Ok(code.unwrap_or(1))
}

/// Plays over the protocol, on stdin and stdout.
#[pyfunction]
pub fn serve(py: Python, entrant: Entrant) -> PyResult<()> {
    let strategy = PythonStrategy::new(entrant, None).map_err(bad_input)?;
    py.detach(
        || match isnork_bridge::serve(&strategy, io::stdin().lock(), io::stdout().lock()) {
            Err(ServeError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            ended => ended.map_err(|error| RunError::new_err(error.to_string())),
        },
    )
}
