//! Calls a user's class on behalf of one snorkeler, times the call, and collects what it prints.

use std::rc::Rc;
use std::sync::Mutex;

use isnork::lab::snorkeler::{Printout, TimeLimits};
use isnork::prelude::Fault;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::to_fault;
use crate::gate::lock;
use crate::watchdog::{Timed, Watchdog};

/// The Python module that copies printed text to a [`Sink`].
const OUTPUT_MODULE: &str = "isnork._output";

/// A Python callable that adds its argument to a snorkeler's printout.
#[pyclass(frozen, module = "isnork._native")]
struct Sink(Mutex<Printout>);

#[pymethods]
impl Sink {
    fn __call__(&self, text: &Bound<PyString>) {
        lock(&self.0).write(text.to_string_lossy().as_bytes());
    }
}

/// The method of a user's class that is called.
#[derive(Clone, Copy)]
pub enum Method {
    Init,
    Act { minute: u32 },
}

/// Watches over all the calls of one snorkeler's Python object.
pub struct Supervisor {
    limits: TimeLimits,
    /// The watchdog of the snorkeler's team, or `None` if calls are not timed.
    watchdog: Option<Rc<Watchdog>>,
    /// Takes what the snorkeler prints, or is `None` if that is not recorded.
    sink: Option<Py<Sink>>,
}

impl Supervisor {
    /// Returns a supervisor that adds what the snorkeler prints to `printout`, if there is one.
    pub fn new(
        py: Python,
        limits: TimeLimits,
        watchdog: Option<Rc<Watchdog>>,
        printout: Option<Printout>,
    ) -> Self {
        let sink = printout.and_then(|printout| Py::new(py, Sink(Mutex::new(printout))).ok());
        Self {
            limits,
            watchdog,
            sink,
        }
    }

    /// Runs `call`, which calls `method` of the user's class. An exception or a hang is a fault.
    pub fn call<T>(
        &self,
        py: Python,
        method: Method,
        call: impl FnOnce() -> PyResult<T>,
    ) -> Result<T, Fault> {
        let fault = |error| to_fault(py, error);
        let Some(sink) = &self.sink else {
            return self.timed(py, method, call)?.map_err(fault);
        };

        if let Method::Act { minute } = method {
            lock(&sink.get().0).begin_minute(minute);
        }
        let output = py.import(OUTPUT_MODULE).map_err(fault)?;
        output
            .call_method1(intern!(py, "start_copying"), (sink,))
            .map_err(fault)?;
        let result = self.timed(py, method, call);
        output
            .call_method0(intern!(py, "stop_copying"))
            .map_err(fault)?;
        result?.map_err(fault)
    }

    fn timed<T>(&self, py: Python, method: Method, call: impl FnOnce() -> T) -> Result<T, Fault> {
        let Some(watchdog) = &self.watchdog else {
            return Ok(call());
        };
        let timed = match method {
            Method::Init => Timed {
                method: "__init__",
                limit_name: "start-up",
                limit: self.limits.start_up,
            },
            Method::Act { .. } => Timed {
                method: "act",
                limit_name: "turn",
                limit: self.limits.turn,
            },
        };
        watchdog.time(py, timed, call)
    }

    /// Returns what the snorkeler has printed, if that is recorded.
    pub fn printout(&self) -> Option<Printout> {
        Some(lock(&self.sink.as_ref()?.get().0).clone())
    }
}
