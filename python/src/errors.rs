//! Converts Rust errors to Python exceptions, and the exceptions of a user's code to faults.

use isnork::lab::snorkeler::{Fault, Shortage};
use isnork_commands::Error;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::gate::Gate;

pyo3::import_exception!(isnork._errors, InputError);
pyo3::import_exception!(isnork._errors, RunError);
pyo3::import_exception!(isnork._errors, Halted);

/// Returns the Python exception that stands for a command's error.
pub fn to_exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::BadInput(message) => InputError::new_err(message),
        Error::Failed(message) | Error::Unmet(message) => RunError::new_err(message),
        Error::Halted(message) => Halted::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// Returns an `InputError` with this error's message.
pub fn bad_input(error: impl ToString) -> PyErr {
    InputError::new_err(error.to_string())
}

/// Converts an exception in a user's Python code to a `Fault`, the error that fails one dive or
/// call. The fault's message is the traceback.
///
/// A `KeyboardInterrupt` is not a failure of that code. It stops the run, and becomes a
/// [`Shortage`], which is the kind of fault that a run does not count against a strategy.
pub fn to_fault(py: Python, error: PyErr) -> Fault {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        Gate::stop_current_run();
        return Shortage("it was interrupted".to_owned()).into();
    }

    let message = error.to_string();
    match format_traceback(py, error) {
        Ok(traceback) => traceback.into(),
        // Formatting runs Python code, so an interrupt can arrive there too.
        Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(py) => to_fault(py, error),
        Err(_) => message.into(),
    }
}

/// Returns an exception's traceback as text, as shortened by `isnork._errors.format_traceback`.
fn format_traceback(py: Python, error: PyErr) -> PyResult<String> {
    let exception = error.into_value(py);
    py.import("isnork._errors")?
        .call_method1("format_traceback", (exception,))?
        .extract()
}
