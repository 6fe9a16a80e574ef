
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
    static CURRENT_PERMIT: RefCell<Weak<Permit>> = const { RefCell::new(Weak::new()) };
}

static PERMIT_HOLDERS: Mutex<Vec<PermitHolder>> = Mutex::new(Vec::new());

static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();

const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(10);

struct PermitHolder {
    thread: c_ulong,
    gate_address: usize,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyfunction]
pub fn close_gates(py: Python) {
    EXITING_THREAD.get_or_init(|| std::thread::current().id());
    let deadline = Instant::now() + EXIT_TIMEOUT;
    while !lock(&PERMIT_HOLDERS).is_empty() && Instant::now() < deadline {
        interrupt_threads(py, |_| true);
        py.detach(|| std::thread::sleep(EXIT_POLL_INTERVAL));
    }
}

fn park_if_exiting() {
    if let Some(&exiting_thread) = EXITING_THREAD.get()
        && exiting_thread != std::thread::current().id()
    {
        loop {
            std::thread::park();
        }
    }
}

#[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
fn interrupt_threads(_: Python, is_chosen: impl Fn(&PermitHolder) -> bool) {
    for holder in lock(&PERMIT_HOLDERS).iter() {
        if is_chosen(holder) {
            unsafe {
                ffi::PyThreadState_SetAsyncExc(holder.thread as _, ffi::PyExc_KeyboardInterrupt)
            };
        }
    }
}

fn python_thread_id(py: Python) -> PyResult<c_ulong> {
    py.import("_thread")?.call_method0("get_ident")?.extract()
}

pub struct Gate {
    pub stop: Arc<AtomicBool>,
    capacity: usize,
    admitted: Mutex<usize>,
    permit_dropped: Condvar,
}

pub struct Permit {
    gate: Arc<Gate>,
    thread: c_ulong,
    previous_gil_state: ffi::PyGILState_STATE,
}

impl Gate {
    pub fn one_at_a_time() -> Arc<Self> {
        Self::with_capacity(1)
    }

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

    #[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
    pub fn enter(self: &Arc<Self>) -> Rc<Permit> {
        if let Some(permit) = CURRENT_PERMIT.with_borrow(Weak::upgrade) {
            return permit;
        }
        self.wait_for_room();
        park_if_exiting();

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

    fn wait_for_room(&self) {
        let mut admitted = self
            .permit_dropped
            .wait_while(lock(&self.admitted), |admitted| *admitted == self.capacity)
            .unwrap_or_else(PoisonError::into_inner);
        *admitted += 1;
    }

    pub fn stop_current_run() {
        if let Some(permit) = CURRENT_PERMIT.with_borrow(Weak::upgrade) {
            permit.gate.stop.store(true, Ordering::SeqCst);
        }
    }

    pub fn interrupt(&self, py: Python) {
        self.stop.store(true, Ordering::SeqCst);
        interrupt_threads(py, |holder| holder.gate_address == self.address());
    }
}

#[allow(unsafe_code, reason = "it undoes `Gate::enter`")]
impl Drop for Permit {
    fn drop(&mut self) {
        lock(&PERMIT_HOLDERS).retain(|holder| holder.thread != self.thread);
        unsafe { ffi::PyGILState_Release(self.previous_gil_state) };
        park_if_exiting();

        *lock(&self.gate.admitted) -= 1;
        self.gate.permit_dropped.notify_one();
    }
}
