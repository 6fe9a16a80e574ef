//! Runs one command for Python, and passes the command's events and result back.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use isnork_commands::{Error, Event, Monitor, Waypoint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::callback::Callback;
use crate::commands::Context;
use crate::errors::{RunError, to_exception};
use crate::function::Function;
use crate::gate::{Gate, lock};
use crate::strategy::{PythonStrategy, StrategyClass};

/// The stack size of the thread that runs a command. A main thread usually has 8 MiB too, so a
/// user's code can recurse as deeply here as it can there.
const STACK_BYTES: usize = 8 << 20;

/// Something that the command needs the calling thread to handle.
enum Message {
    /// A batch of the search has ended. The command waits for the callback's decision.
    Batch {
        progress: Waypoint,
        decision: Sender<ControlFlow<()>>,
    },
    /// The command has ended with this result, which is JSON.
    End(Result<String, Error>),
}

/// One call of a command, such as `tune`.
///
/// Python starts the call, and then polls `events` and `wait`. Between two polls, Python can show
/// the progress and handle Ctrl-C.
#[pyclass(frozen, module = "isnork._native")]
pub struct Call {
    gate: Arc<Gate>,
    /// Receives the command's notes, warnings and progress.
    events: Mutex<Receiver<Event>>,
    /// Receives the batches for the callback, and finally the command's result.
    messages: Mutex<Receiver<Message>>,
    callback: Option<Arc<Callback>>,
    /// The closure that runs the command. It is `None` once the call has started.
    job: Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

#[pymethods]
impl Call {
    /// Prepares a call of `command`, whose options are the JSON object `keywords`.
    ///
    /// The options may name any of `classes` as a strategy. If there is a `function`, the command
    /// evaluates that function instead of playing dives. A search reports to the `callback`.
    #[new]
    fn new(
        command: String,
        keywords: String,
        classes: Vec<StrategyClass>,
        function: Option<Function>,
        callback: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let gate = if function.is_some() {
            Gate::unlimited()
        } else {
            Gate::one_at_a_time()
        };
        let registry = PythonStrategy::registry(classes, Some(gate.clone()))?;

        // Python may have stopped listening, so neither channel treats a failed send as an error.
        let (event_sender, event_receiver) = mpsc::channel();
        let (message_sender, message_receiver) = mpsc::channel();

        let stop = gate.stop.clone();
        let mut monitor = Monitor::new(move |event| {
            let _ = event_sender.send(event);
        });
        monitor.stop = stop.clone();

        let callback = callback.map(|call| Arc::new(Callback::new(call, gate.clone())));
        if let Some(callback) = &callback {
            let watcher = on_this_thread(callback.clone(), gate.clone(), message_sender.clone());
            monitor = monitor.with_callback(watcher);
        }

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
                // An interrupt can surface as any error, such as a failed dive.
                Err(_) if stop.load(Ordering::SeqCst) => Err(Error::Interrupted),
                Err(error) => Err(error.into()),
            };
            let _ = message_sender.send(Message::End(result));
        };

        Ok(Self {
            gate,
            events: Mutex::new(event_receiver),
            messages: Mutex::new(message_receiver),
            callback,
            job: Mutex::new(Some(Box::new(job))),
        })
    }

    /// Starts the command, unless it has been started already.
    ///
    /// If `inline` is true, the command runs to its end on the calling thread. Otherwise it runs on
    /// a new thread, and this method returns at once. Raises `RunError` if that thread cannot start.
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

    /// Waits for the command to end, for at most `seconds`. If the command finishes a batch first,
    /// this method calls the callback and returns early.
    ///
    /// Returns the command's result as JSON, or `None` if the command is still running. If the
    /// command has failed, raises its error, or the callback's exception if that has stopped it.
    fn wait(&self, py: Python, seconds: f32) -> PyResult<Option<String>> {
        let timeout = Duration::from_secs_f32(seconds);
        match py.detach(|| lock(&self.messages).recv_timeout(timeout)) {
            Ok(Message::Batch { progress, decision }) => {
                if let Some(callback) = &self.callback {
                    let _ = decision.send(callback.call(py, &progress));
                }
                Ok(None)
            }
            Ok(Message::End(Ok(json))) => Ok(Some(json)),
            Ok(Message::End(Err(error))) => {
                let raised = self.callback.as_deref().and_then(Callback::take_exception);
                Err(raised.unwrap_or_else(|| to_exception(error)))
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            // The command's thread has panicked, and has printed the panic's message.
            Err(RecvTimeoutError::Disconnected) => Err(RunError::new_err(
                "isnork met a fault of its own, which stderr describes",
            )),
        }
    }

    /// Returns the events that have arrived since this method was last called. Each event is a
    /// Python tuple of its kind and its contents.
    fn events(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        let to_tuple = |event| match event {
            Event::Note(text) | Event::Status(text) => ("note", text).into_py_any(py),
            Event::Warning(text) => ("warning", text).into_py_any(py),
            Event::Best(text) => ("best", text).into_py_any(py),
            Event::Started(path) => ("folder", path.into_os_string()).into_py_any(py),
            Event::Progress {
                done, total, unit, ..
            } => ("progress", (done, total, unit + "s")).into_py_any(py),
        };
        lock(&self.events).try_iter().map(to_tuple).collect()
    }

    /// Asks the command to save its progress and end, and interrupts any Python code that the
    /// command is running. This method does not wait for the command to end.
    fn stop(&self, py: Python) {
        self.gate.interrupt(py);
    }
}

/// Returns a function that any thread can call to have `callback` run on the current thread, which
/// must then be either running the command or polling [`Call::wait`].
fn on_this_thread(
    callback: Arc<Callback>,
    gate: Arc<Gate>,
    messages: Sender<Message>,
) -> impl Fn(&Waypoint) -> ControlFlow<()> {
    let users_thread = std::thread::current().id();
    move |progress| {
        if std::thread::current().id() == users_thread {
            let _permit = gate.enter();
            return Python::attach(|py| callback.call(py, progress));
        }
        // After an interrupt, Python may have stopped polling.
        if gate.stop.load(Ordering::SeqCst) {
            return ControlFlow::Continue(());
        }
        let (decision, answer) = mpsc::channel();
        let progress = progress.clone();
        let _ = messages.send(Message::Batch { progress, decision });
        answer.recv().unwrap_or(ControlFlow::Continue(()))
    }
}
