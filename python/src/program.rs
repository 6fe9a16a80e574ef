//! The two functions that take over the process's standard streams: the `isnork` command, and the
//! server that turns a Python class into an `exec:` player.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use isnork_bridge::ServeError;
use isnork_text::spelling::{self, Spelling};
use pyo3::prelude::*;

use crate::errors::{RunError, bad_input};
use crate::gate::Gate;
use crate::strategy::{PythonStrategy, StrategyClass};

/// Runs the `isnork` command, and returns its exit code. The first of the `arguments` is the
/// program's name.
#[pyfunction]
pub fn main(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
    spelling::set(Spelling::CommandLine);
    let registry = PythonStrategy::registry(Vec::new(), Some(Gate::one_at_a_time()))?;
    let cli = isnork::Cli::new().with_registry(registry);
    let exit_code = py.detach(|| cli.run_with(arguments));

    // An `ExitCode` cannot be converted to a number, so search for the number that equals it.
    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == exit_code);
    Ok(number.unwrap_or(1))
}

/// Plays a class as an `exec:` player, over stdin and stdout, until the host disconnects.
///
/// Raises `InputError` if the class's parameters are declared wrongly, and `RunError` if a dive or
/// the protocol fails.
#[pyfunction]
pub fn serve(py: Python, strategy_class: StrategyClass) -> PyResult<()> {
    let strategy = PythonStrategy::new(strategy_class, None).map_err(bad_input)?;
    py.detach(|| {
        let result = isnork_bridge::serve(&strategy, io::stdin().lock(), io::stdout().lock());
        match result {
            Ok(()) => Ok(()),
            // The host has stopped reading, which is not the player's failure.
            Err(ServeError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Err(error) => Err(RunError::new_err(error.to_string())),
        }
    })
}
