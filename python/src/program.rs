
use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use isnork_bridge::ServeError;
use pyo3::prelude::*;

use crate::errors::{RunError, bad_input};
use crate::gate::Gate;
use crate::strategy::{PythonStrategy, StrategyClass};

#[pyfunction]
pub fn main(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
    let registry = PythonStrategy::registry(Vec::new(), Some(Gate::one_at_a_time()))?;
    let cli = isnork::Cli::new().with_registry(registry);
    let exit_code = py.detach(|| cli.run_with(arguments));

    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == exit_code);
    Ok(number.unwrap_or(1))
}

#[pyfunction]
pub fn serve(py: Python, strategy_class: StrategyClass) -> PyResult<()> {
    let strategy = PythonStrategy::new(strategy_class, None).map_err(bad_input)?;
    py.detach(|| {
        let result = isnork_bridge::serve(&strategy, io::stdin().lock(), io::stdout().lock());
        match result {
            Ok(()) => Ok(()),
            Err(ServeError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Err(error) => Err(RunError::new_err(error.to_string())),
        }
    })
}
