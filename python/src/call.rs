
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use isnork_commands::{Error, Event, Monitor};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::commands::Context;
use crate::errors::{RunError, to_exception};
use crate::function::Function;
use crate::gate::{Gate, lock};
use crate::strategy::{PythonStrategy, StrategyClass};

const STACK_BYTES: usize = 8 << 20;

#[pyclass(frozen, module = "isnork._native")]
pub struct Call {
    gate: Arc<Gate>,
    events: Mutex<Receiver<Event>>,
    result: Mutex<Receiver<Result<String, Error>>>,
    job: Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

#[pymethods]
impl Call {
    #[new]
    fn new(
        command: String,
        keywords: String,
        classes: Vec<StrategyClass>,
        function: Option<Function>,
    ) -> PyResult<Self> {
        let gate = if function.is_some() {
            Gate::unlimited()
        } else {
            Gate::one_at_a_time()
        };
        let registry = PythonStrategy::registry(classes, Some(gate.clone()))?;

        let (event_sender, event_receiver) = mpsc::channel();
        let (result_sender, result_receiver) = mpsc::channel();

        let stop = gate.stop.clone();
        let mut monitor = Monitor::new(move |event| {
            let _ = event_sender.send(event);
        });
        monitor.stop = stop.clone();

        let context = Context {
            keywords,
            registry,
            function,
            gate: gate.clone(),
            monitor,
        };
        let job = move || {
            let result = match context.call(&command) {
                Ok(json) => Ok(json.to_string()),
                Err(_) if stop.load(Ordering::SeqCst) => Err(Error::Interrupted),
                Err(error) => Err(error.into()),
            };
            let _ = result_sender.send(result);
        };

        Ok(Self {
            gate,
            events: Mutex::new(event_receiver),
            result: Mutex::new(result_receiver),
            job: Mutex::new(Some(Box::new(job))),
        })
    }

    fn start(&self, py: Python, inline: bool) -> PyResult<()> {
        let Some(job) = lock(&self.job).take() else {
            return Ok(());
        };
        if inline {
            py.detach(job);
        } else {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn(job).map_err(|error| {
                RunError::new_err(format!("the machine cannot start a thread: {error}"))
            })?;
        }
        Ok(())
    }

    fn wait(&self, py: Python, seconds: f32) -> PyResult<Option<String>> {
        let timeout = Duration::from_secs_f32(seconds);
        match py.detach(|| lock(&self.result).recv_timeout(timeout)) {
            Ok(Ok(json)) => Ok(Some(json)),
            Ok(Err(error)) => Err(to_exception(error)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(RunError::new_err(
                "isnork met a fault of its own, which stderr describes",
            )),
        }
    }

    fn events(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let to_tuple = |event| match event {
            Event::Note(text) | Event::Status(text) => ("note", text).into_py_any(py),
            Event::Warning(text) => ("warning", text).into_py_any(py),
            Event::Started(path) => ("folder", path.into_os_string()).into_py_any(py),
            Event::Progress {
                done, total, unit, ..
            } => ("progress", (done, total, unit + "s")).into_py_any(py),
        };
        lock(&self.events).try_iter().map(to_tuple).collect()
    }

    fn stop(&self, py: Python) {
        self.gate.interrupt(py);
    }
}
