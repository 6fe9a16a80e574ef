//! Errors, on their way from Rust to Python and back.

use isnork::lab::snorkeler::{Fault, Shortage};
use isnork_commands::Error;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::gate::Gate;

pyo3::import_exception!(isnork._errors, InputError);
pyo3::import_exception!(isnork._errors, RunError);

pub fn raised(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::BadInput(message) => InputError::new_err(message),
        Error::Failed(message) | Error::Unmet(message) => RunError::new_err(message),
        Error::Halted(message) => RunError::new_err(format!(
            "{message} To continue, call it again with resume=True."
        )),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

pub fn bad_input(error: impl ToString) -> PyErr {
    InputError::new_err(error.to_string())
}

/// An exception in a user's code, as its traceback. An interrupt is not that code's failure.
pub fn fault(py: Python, error: PyErr) -> Fault {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        Gate::stop_own_run();
        return Shortage("it was interrupted".to_owned()).into();
    }
    let (plain, error) = (error.to_string(), error.into_value(py));
    let described = (py.import("isnork._errors"))
        .and_then(|errors| errors.call_method1("describe", (error,))?.extract());
    match described {
        Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(py) => fault(py, error),
        described => described.unwrap_or(plain).into(),
    }
}
