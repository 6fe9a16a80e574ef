//! Calls the user's `callback=` after each batch of a search.
//!
//! The callback always runs on the thread that called `tune`, because some objects, such as a
//! SQLite connection or a plot's window, work only on the thread that made them. A command that runs
//! on a thread of its own therefore hands each batch to that thread, and waits for the decision.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use isnork_commands::Waypoint;
use pyo3::prelude::*;

use crate::function::values_json;
use crate::gate::{Gate, lock};

/// A user's callback, and the exception with which it has stopped the run, if any.
pub struct Callback {
    /// A wrapper around the callback. It takes the dives so far and the best values as JSON, and
    /// returns whether the search goes on.
    call: Py<PyAny>,
    gate: Arc<Gate>,
    exception: Mutex<Option<PyErr>>,
}

impl Callback {
    /// Wraps `call`. An exception in `call` stops the run that enters Python through `gate`.
    pub fn new(call: Py<PyAny>, gate: Arc<Gate>) -> Self {
        Self {
            call,
            gate,
            exception: Mutex::new(None),
        }
    }

    /// Calls the callback, unless the run is stopping, and returns its decision.
    ///
    /// An exception is no decision to end the search. It stops the run as Ctrl-C does, so that the
    /// run can be resumed as if nothing had happened.
    pub fn call(&self, py: Python, progress: &Waypoint) -> ControlFlow<()> {
        if self.gate.stop.load(Ordering::SeqCst) {
            return ControlFlow::Continue(());
        }
        let arguments = (progress.dives, values_json(progress.values.iter()));
        let goes_on = self.call.call1(py, arguments);
        match goes_on.and_then(|goes_on| goes_on.is_truthy(py)) {
            Ok(true) => ControlFlow::Continue(()),
            Ok(false) => ControlFlow::Break(()),
            Err(exception) => {
                *lock(&self.exception) = Some(exception);
                self.gate.stop.store(true, Ordering::SeqCst);
                ControlFlow::Continue(())
            }
        }
    }

    /// Returns the exception that the callback has raised, if any.
    pub fn take_exception(&self) -> Option<PyErr> {
        lock(&self.exception).take()
    }
}
