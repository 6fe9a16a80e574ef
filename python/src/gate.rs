//! Controls how a run's threads enter the Python interpreter.
//!
//! A thread must be *attached* to the interpreter, which means holding the GIL, to run a user's
//! Python code. A run's threads attach through a [`Gate`]. The gate limits how many of them run
//! Python code at once. It also records which threads are inside, so that they can be interrupted
//! on Ctrl-C and when the interpreter exits.

use std::cell::RefCell;
use std::ffi::c_ulong;
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use pyo3::ffi;
use pyo3::prelude::*;

thread_local! {
    /// This thread's current permit to run Python code, if it holds one.
    static CURRENT_PERMIT: RefCell<Weak<Permit>> = const { RefCell::new(Weak::new()) };
}

/// Every thread in the process that holds a permit to run Python code, listed so that the threads
/// can be interrupted.
static PERMIT_HOLDERS: Mutex<Vec<PermitHolder>> = Mutex::new(Vec::new());

/// The thread that is shutting the interpreter down. It is unset until the shutdown begins.
static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();

/// How long Python's shutdown waits for isnork's threads to leave the interpreter. A thread that
/// has not left by then is assumed to be blocked, and never to run Python code again.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// How often, while Python shuts down, `KeyboardInterrupt` is raised in those of isnork's threads
/// that are still running Python code.
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Identifies a thread that holds a permit to run Python code, so that it can be interrupted.
struct PermitHolder {
    /// Python's identifier of the thread.
    thread: c_ulong,
    /// The address of the gate that issued the permit, which serves as the gate's identity.
    gate_address: usize,
}

/// Locks a mutex, even if a panic has poisoned it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the threads of all runs leave the interpreter, and keeps them out. Python calls this
/// function when it exits.
///
/// An exiting interpreter ends any thread that is still inside it by unwinding the thread's stack.
/// That would crash the process when the unwinding reached Rust's frames.
#[pyfunction]
pub fn close_gates(py: Python) {
    EXITING_THREAD.get_or_init(|| std::thread::current().id());
    let deadline = Instant::now() + EXIT_TIMEOUT;
    while !lock(&PERMIT_HOLDERS).is_empty() && Instant::now() < deadline {
        interrupt_threads(py, |_| true);
        py.detach(|| std::thread::sleep(EXIT_POLL_INTERVAL));
    }
}

/// Blocks the calling thread for ever if the interpreter is exiting.
///
/// The exiting thread itself is not blocked, because a later `atexit` handler may call isnork.
fn park_if_exiting() {
    if let Some(&exiting_thread) = EXITING_THREAD.get()
        && exiting_thread != std::thread::current().id()
    {
        loop {
            std::thread::park();
        }
    }
}

/// Raises `KeyboardInterrupt` in each thread that holds a permit to run Python code, if `is_chosen`
/// returns true for that thread.
///
/// Python delivers signals only to its main thread, so Ctrl-C alone does not reach these threads.
#[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
fn interrupt_threads(_: Python, is_chosen: impl Fn(&PermitHolder) -> bool) {
    for holder in lock(&PERMIT_HOLDERS).iter() {
        if is_chosen(holder) {
            // SAFETY: the `Python` token shows that the caller is attached. Python ignores the
            // identifier of a thread that it does not know.
            unsafe {
                ffi::PyThreadState_SetAsyncExc(holder.thread as _, ffi::PyExc_KeyboardInterrupt)
            };
        }
    }
}

/// Returns Python's identifier of the calling thread.
fn python_thread_id(py: Python) -> PyResult<c_ulong> {
    py.import("_thread")?.call_method0("get_ident")?.extract()
}

/// A semaphore that limits how many threads of one command run Python code at once. It can also
/// interrupt those threads.
pub struct Gate {
    /// Setting this flag makes the command's run save its progress and end.
    pub stop: Arc<AtomicBool>,
    /// The largest number of threads that may hold a permit to run Python code at the same time.
    capacity: usize,
    /// The number of threads that currently hold one of this gate's permits to run Python code.
    admitted: Mutex<usize>,
    /// Wakes a waiting thread when another thread drops its permit.
    permit_dropped: Condvar,
}

/// A thread's permission to run Python code. The thread stays attached to the interpreter until
/// the permit is dropped.
///
/// A permit lasts for a whole dive, because attaching for each turn would cost more than the turn.
/// `Python::attach` cannot do this job: it covers one closure, and the engine calls each turn
/// separately.
pub struct Permit {
    gate: Arc<Gate>,
    /// Python's identifier of the thread that holds this permit.
    thread: c_ulong,
    /// The thread's GIL state from before it attached, which is restored when the permit is dropped.
    previous_gil_state: ffi::PyGILState_STATE,
}

impl Gate {
    /// Returns a gate that admits one thread at a time.
    ///
    /// Dives of Python classes use such a gate. A class may have global state, such as the generator
    /// of the module `random`, and overlapping dives would then change each other's results.
    pub fn one_at_a_time() -> Arc<Self> {
        Self::with_capacity(1)
    }

    /// Returns a gate that admits any number of threads.
    pub fn unlimited() -> Arc<Self> {
        Self::with_capacity(usize::MAX)
    }

    fn with_capacity(capacity: usize) -> Arc<Self> {
        Arc::new(Self {
            stop: Arc::default(),
            capacity,
            admitted: Mutex::new(0),
            permit_dropped: Condvar::new(),
        })
    }

    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Waits until the gate has room, attaches the calling thread, and returns the thread's permit.
    ///
    /// A thread that already holds a permit gets that permit again, without waiting. Any other
    /// thread must be detached when it calls this method, or it would hold the GIL while it waits.
    #[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
    pub fn enter(self: &Arc<Self>) -> Rc<Permit> {
        if let Some(permit) = CURRENT_PERMIT.with_borrow(Weak::upgrade) {
            return permit;
        }
        self.wait_for_room();
        park_if_exiting();

        // SAFETY: Python has loaded this module, so the interpreter is initialised.
        let previous_gil_state = unsafe { ffi::PyGILState_Ensure() };
        let thread = Python::attach(python_thread_id).unwrap_or_default();
        lock(&PERMIT_HOLDERS).push(PermitHolder {
            thread,
            gate_address: self.address(),
        });

        let permit = Rc::new(Permit {
            gate: self.clone(),
            thread,
            previous_gil_state,
        });
        CURRENT_PERMIT.set(Rc::downgrade(&permit));
        permit
    }

    /// Waits until the gate is below its capacity, and counts the calling thread as admitted.
    fn wait_for_room(&self) {
        let mut admitted = self
            .permit_dropped
            .wait_while(lock(&self.admitted), |admitted| *admitted == self.capacity)
            .unwrap_or_else(PoisonError::into_inner);
        *admitted += 1;
    }

    /// Sets the stop flag of the run whose Python code the calling thread is executing. Does
    /// nothing if the thread holds no permit to run Python code.
    pub fn stop_current_run() {
        if let Some(permit) = CURRENT_PERMIT.with_borrow(Weak::upgrade) {
            permit.gate.stop.store(true, Ordering::SeqCst);
        }
    }

    /// Makes this gate's run save its progress and end, and interrupts the Python code that the
    /// run's threads are executing.
    pub fn interrupt(&self, py: Python) {
        self.stop.store(true, Ordering::SeqCst);
        interrupt_threads(py, |holder| holder.gate_address == self.address());
    }
}

#[allow(unsafe_code, reason = "it undoes `Gate::enter`")]
impl Drop for Permit {
    fn drop(&mut self) {
        lock(&PERMIT_HOLDERS).retain(|holder| holder.thread != self.thread);
        // SAFETY: a permit only ever exists in an `Rc`, which cannot move to another thread. So this
        // is the thread that attached.
        unsafe { ffi::PyGILState_Release(self.previous_gil_state) };
        park_if_exiting();

        *lock(&self.gate.admitted) -= 1;
        self.gate.permit_dropped.notify_one();
    }
}
