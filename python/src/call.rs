//! A command, and the events that Python follows it by.

use std::ffi::OsString;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use isnork_commands::{CallError, Caller, Event};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{RunError, raised};
use crate::function::Function;
use crate::gate::Gate;
use crate::strategy::{Entrant, PythonStrategy};

/// As a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// It is told whether to play its trials on the thread that runs it.
type Command = Box<dyn FnOnce(bool) + Send>;

#[pyclass(frozen, module = "isnork._native")]
pub struct Call {
    caller: Caller,
    gate: Arc<Gate>,
    events: Mutex<Receiver<Event>>,
    ended: Mutex<Receiver<Result<(), CallError>>>,
    command: Mutex<Option<Command>>,
}

#[pymethods]
impl Call {
    #[new]
    fn new(
        words: Vec<OsString>,
        entrants: Vec<Entrant>,
        function: Option<Function>,
    ) -> PyResult<Self> {
        // Dives of Python classes take turns, so that what they share cannot mix their results.
        let gate = Gate::new(if function.is_some() { usize::MAX } else { 1 });
        let cli = PythonStrategy::cli(entrants, Some(gate.clone()))?;
        let ((caller, events), (end, ended)) = (Caller::new(), mpsc::channel());
        let (own_caller, own_gate) = (caller.clone(), gate.clone());
        let command = move |is_inline| {
            let ended = own_caller.inline(is_inline).run(|| match function {
                Some(function) => function.run(&words, own_gate),
                None => cli.call(&words),
            });
            let _nobody_has_to_wait = end.send(ended);
        };
        Ok(Self {
            caller,
            gate,
            events: Mutex::new(events),
            ended: Mutex::new(ended),
            command: Mutex::new(Some(Box::new(command))),
        })
    }

    /// Runs it to its end on this thread, or else starts it on one of its own.
    fn start(&self, py: Python, inline: bool) -> PyResult<()> {
        let command = self
            .command
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        match command {
            Some(command) if inline => py.detach(|| command(true)),
            Some(command) => {
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                thread.spawn(|| command(false))?;
            }
            None => {}
        }
        Ok(())
    }

    /// Waits for at most `seconds`, and tells whether the command has ended or raises its error.
    fn wait(&self, py: Python, seconds: f32) -> PyResult<bool> {
        let waited = py.detach(|| {
            let ended = self.ended.lock().unwrap_or_else(PoisonError::into_inner);
            ended.recv_timeout(Duration::from_secs_f32(seconds))
        });
        match waited {
            Ok(ended) => ended.map(|()| true).map_err(raised),
            Err(RecvTimeoutError::Timeout) => Ok(false),
            Err(RecvTimeoutError::Disconnected) => Err(RunError::new_err(
                "isnork met a fault of its own, which stderr describes",
            )),
        }
    }

    /// The events since the last look, each as its kind and its contents.
    fn events(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let events = self.events.lock().unwrap_or_else(PoisonError::into_inner);
        let convert = |event| match event {
            Event::Printed(text) => ("printed", text).into_py_any(py),
            Event::Note(text) => ("note", text).into_py_any(py),
            Event::Warning(text) => ("warning", text).into_py_any(py),
            Event::Folder(path) => ("folder", path.into_os_string()).into_py_any(py),
            Event::Progress { done, total, unit } => {
                ("progress", (done, total, unit)).into_py_any(py)
            }
            other => ("note", format!("{other:?}")).into_py_any(py),
        };
        events.try_iter().map(convert).collect()
    }

    /// Has the run save its progress and end, and interrupts the Python that it is running.
    fn stop(&self, py: Python) {
        self.caller.stop();
        self.gate.interrupt(py);
    }
}
