//! A command, and the events that Python follows it by.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use isnork_commands::{Error, Event, Monitor};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::commands::Context;
use crate::errors::{RunError, raised};
use crate::function::Function;
use crate::gate::{Gate, lock};
use crate::strategy::{Entrant, PythonStrategy};

/// As a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

#[pyclass(frozen, module = "isnork._native")]
pub struct Call {
    gate: Arc<Gate>,
    events: Mutex<Receiver<Event>>,
    ended: Mutex<Receiver<Result<String, Error>>>,
    command: Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

#[pymethods]
impl Call {
    #[new]
    fn new(
        command: String,
        keywords: String,
        entrants: Vec<Entrant>,
        function: Option<Function>,
    ) -> PyResult<Self> {
        // Dives of Python classes take turns, so that what they share cannot mix their results.
        let gate = Gate::new(if function.is_some() { usize::MAX } else { 1 });
        let registry = PythonStrategy::registry(entrants, Some(gate.clone()))?;
        let ((sender, events), (end, ended)) = (mpsc::channel(), mpsc::channel());
        let (mut monitor, stop) = (
            Monitor::new(move |event| drop(sender.send(event))),
            gate.stop.clone(),
        );
        monitor.stop = stop.clone();
        let context = Context {
            keywords,
            registry,
            function,
            gate: gate.clone(),
            monitor,
        };
        let command = move || {
            let ended = context.call(&command).map(|it| it.to_string());
            let _nobody_has_to_wait =
                end.send(ended.map_err(|error| match stop.load(Ordering::SeqCst) {
                    true => Error::Interrupted,
                    false => error.into(),
                }));
        };
        Ok(Self {
            gate,
            events: Mutex::new(events),
            ended: Mutex::new(ended),
            command: Mutex::new(Some(Box::new(command))),
        })
    }

    /// Runs it to its end on this thread, or else starts it on one of its own.
    fn start(&self, py: Python, inline: bool) -> PyResult<()> {
        let command = lock(&self.command).take();
        match command {
            Some(command) if inline => py.detach(command),
            Some(command) => {
                let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
                thread.spawn(command).map_err(|error| {
                    RunError::new_err(format!("the machine cannot start a thread: {error}"))
                })?;
            }
            None => {}
        }
        Ok(())
    }

    /// Waits for at most `seconds`. If the command has ended, gives its result in JSON or raises its error.
    fn wait(&self, py: Python, seconds: f32) -> PyResult<Option<String>> {
        match py.detach(|| lock(&self.ended).recv_timeout(Duration::from_secs_f32(seconds))) {
            Ok(ended) => ended.map(Some).map_err(raised),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(RunError::new_err(
                "isnork met a fault of its own, which stderr describes",
            )),
        }
    }

    /// The events since the last look, each as its kind and its contents.
    fn events(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let convert = |event| match event {
            Event::Note(text) | Event::Status(text) => ("note", text).into_py_any(py),
            Event::Warning(text) => ("warning", text).into_py_any(py),
            Event::Started(path) => ("folder", path.into_os_string()).into_py_any(py),
            Event::Progress {
                done, total, unit, ..
            } => ("progress", (done, total, unit + "s")).into_py_any(py),
        };
        lock(&self.events).try_iter().map(convert).collect()
    }

    fn stop(&self, py: Python) {
        self.gate.interrupt(py);
    }
}
