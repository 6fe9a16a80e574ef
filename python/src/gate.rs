//! How a run's threads get into Python.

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
    static PASS: RefCell<Weak<Pass>> = const { RefCell::new(Weak::new()) };
}

/// Python's identifiers of the threads that have a pass, each with its gate's address.
static INSIDE: Mutex<Vec<(c_ulong, usize)>> = Mutex::new(Vec::new());
static EXITING: OnceLock<ThreadId> = OnceLock::new();
/// A thread that has not left by then is blocked, and will not run Python again.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gets every thread out of Python, for good. The interpreter ends any thread that is still inside
/// when it exits, by unwinding through our frames, which crashes.
#[pyfunction]
pub fn close_gates(py: Python) {
    EXITING.get_or_init(|| std::thread::current().id());
    let deadline = Instant::now() + EXIT_PATIENCE;
    while !lock(&INSIDE).is_empty() && Instant::now() < deadline {
        interrupt(py, |_| true);
        py.detach(|| std::thread::sleep(Duration::from_millis(10)));
    }
}

/// The exiting thread itself goes on, since a later exit handler may make a call.
fn stay_out_if_exiting() {
    while EXITING
        .get()
        .is_some_and(|&it| it != std::thread::current().id())
    {
        std::thread::park();
    }
}

/// Raises `KeyboardInterrupt` in the threads inside these gates, which no signal reaches.
#[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
fn interrupt(_: Python, is_chosen: impl Fn(usize) -> bool) {
    for &(thread, _) in lock(&INSIDE).iter().filter(|it| is_chosen(it.1)) {
        // SAFETY: the caller is attached, and an unknown identifier is ignored.
        unsafe { ffi::PyThreadState_SetAsyncExc(thread as _, ffi::PyExc_KeyboardInterrupt) };
    }
}

/// Lets a limited number of one call's threads run Python, and can interrupt them.
pub struct Gate {
    /// Stops the call's run.
    pub stop: Arc<AtomicBool>,
    room: usize,
    admitted: Mutex<usize>,
    left: Condvar,
}

/// Keeps its thread attached to the interpreter. Attaching for each turn would cost more than the
/// turn, and `Python::attach` cannot span the calls that the engine makes.
pub struct Pass {
    gate: Arc<Gate>,
    thread: c_ulong,
    before: ffi::PyGILState_STATE,
}

#[allow(unsafe_code, reason = "PyO3 has no safe form of these calls")]
impl Gate {
    pub fn new(room: usize) -> Arc<Self> {
        let (stop, admitted, left) = Default::default();
        Arc::new(Self {
            stop,
            room,
            admitted,
            left,
        })
    }

    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Waits for room. A thread shares the pass that it has, and must not be attached otherwise.
    pub fn enter(self: &Arc<Self>) -> Rc<Pass> {
        if let Some(pass) = PASS.with_borrow(Weak::upgrade) {
            return pass;
        }
        let waited = self
            .left
            .wait_while(lock(&self.admitted), |it| *it == self.room);
        *waited.unwrap_or_else(PoisonError::into_inner) += 1;
        stay_out_if_exiting();
        // SAFETY: Python has loaded this module, so it is initialised.
        let before = unsafe { ffi::PyGILState_Ensure() };
        let identify = |py: Python| py.import("_thread")?.call_method0("get_ident")?.extract();
        let (gate, thread) = (self.clone(), Python::attach(identify).unwrap_or_default());
        lock(&INSIDE).push((thread, self.address()));
        let pass = Rc::new(Pass {
            gate,
            thread,
            before,
        });
        PASS.set(Rc::downgrade(&pass));
        pass
    }

    /// Stops the run whose Python this thread is in.
    pub fn stop_own_run() {
        if let Some(pass) = PASS.with_borrow(Weak::upgrade) {
            pass.gate.stop.store(true, Ordering::SeqCst);
        }
    }

    /// Has the run save its progress and end, and interrupts the Python that it is running.
    pub fn interrupt(&self, py: Python) {
        self.stop.store(true, Ordering::SeqCst);
        interrupt(py, |gate| gate == self.address());
    }
}

#[allow(unsafe_code, reason = "it undoes `Gate::enter`")]
impl Drop for Pass {
    fn drop(&mut self) {
        lock(&INSIDE).retain(|it| it.0 != self.thread);
        // SAFETY: a pass is only ever in an `Rc`, so this is the thread that attached.
        unsafe { ffi::PyGILState_Release(self.before) };
        stay_out_if_exiting();
        *lock(&self.gate.admitted) -= 1;
        self.gate.left.notify_one();
    }
}
