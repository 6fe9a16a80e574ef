//! Ends a call of a user's class that hangs, and reports its stack.
//!
//! A class runs inside this process, so it cannot be killed. Instead a second thread times each
//! call, and raises an exception in a call that takes too long.

use std::ffi::c_ulong;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use isnork::prelude::Fault;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::gate::{Gate, lock};

/// The Python module that inspects and wakes the dive's thread.
const HANGS_MODULE: &str = "isnork._hangs";
/// A class gets this many times the limit of a player in a process of its own. The class shares the
/// interpreter with the user's other threads, so only a much longer wait shows that it hangs.
const LIMIT_FACTOR: u32 = 10;
/// How often the watchdog's thread looks at the current call. Time is counted in these ticks, so a
/// suspension of the process, as by Ctrl-Z, counts as only one.
const TICK: Duration = Duration::from_millis(100);
/// How long a call may go on after the exception, before the user is told that it cannot be ended.
const GRACE_TIME: Duration = Duration::from_secs(2);

/// One call of a user's code that the watchdog times.
#[derive(Clone, Copy)]
pub struct Timed {
    /// The name of the method that is called.
    pub method: &'static str,
    /// The name of the limit that applies, such as `turn`.
    pub limit_name: &'static str,
    /// The limit that the user has set, or `None` for no limit.
    pub limit: Option<Duration>,
}

/// What the dive's thread and the watchdog's thread share. The dive's thread changes it only while
/// it is attached to the interpreter.
#[derive(Default)]
struct State {
    /// The number of calls that have begun, which identifies the latest call.
    calls: u64,
    /// The call that is under way, if there is one.
    current: Option<Timed>,
    /// The error message of the current call, once it has been found to hang.
    hang: Option<String>,
}

/// Times the calls of one dive. Dropping the watchdog ends its thread.
pub struct Watchdog {
    state: Arc<Mutex<State>>,
    /// Python's identifier of the dive's thread.
    thread: c_ulong,
    _keeps_running: Sender<()>,
}

impl Watchdog {
    /// Starts a watchdog for the calling thread. Returns `None` if the machine cannot start one.
    pub fn start(py: Python) -> Option<Self> {
        let hangs = py.import(HANGS_MODULE).ok()?;
        let thread = hangs.call_method0("prepare_to_wake").ok()?.extract().ok()?;
        let state = Arc::<Mutex<State>>::default();
        let (sender, receiver) = mpsc::channel();

        let timer = Timer {
            state: state.clone(),
            thread,
        };
        let spawned = std::thread::Builder::new().spawn(move || timer.run(&receiver));
        spawned.ok()?;
        Some(Self {
            state,
            thread,
            _keeps_running: sender,
        })
    }

    /// Returns the result of `call`, or a fault with the call's stack if it took too long.
    pub fn time<T>(&self, py: Python, timed: Timed, call: impl FnOnce() -> T) -> Result<T, Fault> {
        {
            let mut state = lock(&self.state);
            state.calls += 1;
            state.current = Some(timed);
        }
        let result = call();

        let mut state = lock(&self.state);
        state.current = None;
        match state.hang.take() {
            None => Ok(result),
            Some(message) => {
                // The call may have returned before the exception reached it.
                set_pending_exception(py, self.thread, None);
                Err(message.into())
            }
        }
    }
}

/// The part of a [`Watchdog`] that runs on a thread of its own.
struct Timer {
    state: Arc<Mutex<State>>,
    /// Python's identifier of the dive's thread.
    thread: c_ulong,
}

impl Timer {
    /// Checks the current call at every tick, until the sender of `stop` is dropped.
    fn run(&self, stop: &Receiver<()>) {
        let mut call = 0;
        let mut elapsed = Duration::ZERO;
        let mut is_debugged = false;

        while stop.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let state = lock(&self.state);
            let (latest_call, current) = (state.calls, state.current);
            drop(state);
            if latest_call != call {
                (call, elapsed, is_debugged) = (latest_call, Duration::ZERO, false);
                continue;
            }
            let Some(
                timed @ Timed {
                    limit: Some(limit), ..
                },
            ) = current
            else {
                continue;
            };
            let allowed = limit.saturating_mul(LIMIT_FACTOR);
            elapsed += TICK;
            if is_debugged || elapsed < allowed / 2 {
                continue;
            }

            // The permit keeps this thread out of an interpreter that is exiting.
            let _permit = Gate::unlimited().enter();
            // If Python cannot run the checks, the next tick tries again.
            let _ = Python::attach(|py| -> PyResult<()> {
                let hangs = py.import(HANGS_MODULE)?;
                is_debugged = hangs
                    .call_method1("is_being_debugged", (self.thread,))?
                    .extract()?;
                if !is_debugged && elapsed >= allowed {
                    self.interrupt(&hangs, call, timed, allowed, elapsed - allowed)?;
                }
                Ok(())
            });
        }
    }

    /// Raises an exception in the call with this number, unless the call has ended. The call is
    /// `overdue` by some time beyond the time that was `allowed`.
    fn interrupt(
        &self,
        hangs: &Bound<PyModule>,
        call: u64,
        timed: Timed,
        allowed: Duration,
        overdue: Duration,
    ) -> PyResult<()> {
        let stack = hangs.call_method1("describe_stack", (self.thread,))?;
        let stack: String = stack.extract()?;
        let exception = hangs.getattr("Hang")?;

        // No Python code runs while this lock is held, so the dive's thread cannot move on.
        let mut state = lock(&self.state);
        if state.calls != call || state.current.is_none() {
            return Ok(());
        }
        let message = state.hang.get_or_insert_with(|| {
            format!(
                "the class did not return from `{}` within {} s, which is {LIMIT_FACTOR} times the \
                 {} limit: it hangs or is slow\n{stack}",
                timed.method,
                allowed.as_secs_f64(),
                timed.limit_name,
            )
        });
        let message = message.clone();
        set_pending_exception(hangs.py(), self.thread, Some(&exception));
        drop(state);
        hangs.call_method1("wake", (self.thread,))?;

        if (GRACE_TIME..GRACE_TIME + TICK).contains(&overdue) {
            hangs.call_method1("report_blocked", (message,))?;
        }
        Ok(())
    }
}

/// Makes `thread` raise an exception of this class when it next runs Python code. `None` withdraws
/// an exception that has not been raised yet.
#[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
fn set_pending_exception(_: Python, thread: c_ulong, class: Option<&Bound<PyAny>>) {
    let class = class.map_or(std::ptr::null_mut(), Bound::as_ptr);
    // SAFETY: the `Python` token shows that the caller is attached. The class is alive or null.
    unsafe { ffi::PyThreadState_SetAsyncExc(thread as _, class) };
}
