//! How a run's threads get into Python.

use std::cell::RefCell;
use std::ffi::c_ulong;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use pyo3::ffi;
use pyo3::prelude::*;

thread_local! {
    static PASS: RefCell<Weak<Pass>> = const { RefCell::new(Weak::new()) };
}

/// Lets a limited number of one call's threads run Python, and can interrupt them.
pub struct Gate {
    room: usize,
    state: Mutex<State>,
    left: Condvar,
}

#[derive(Default)]
struct State {
    admitted: usize,
    /// Python's identifiers of those that have the interpreter.
    attached: Vec<c_ulong>,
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
        let (state, left) = Default::default();
        Arc::new(Self { room, state, left })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for room. A thread shares the pass that it has, and must not be attached otherwise.
    pub fn enter(self: &Arc<Self>) -> Rc<Pass> {
        if let Some(pass) = PASS.with_borrow(Weak::upgrade) {
            return pass;
        }
        let is_full = |state: &mut State| state.admitted == self.room;
        let waited = self.left.wait_while(self.state(), is_full);
        waited.unwrap_or_else(PoisonError::into_inner).admitted += 1;
        // SAFETY: Python has loaded this module, so it is initialised.
        let before = unsafe { ffi::PyGILState_Ensure() };
        let identify = |py: Python| py.import("_thread")?.call_method0("get_ident")?.extract();
        let (gate, thread) = (self.clone(), Python::attach(identify).unwrap_or_default());
        self.state().attached.push(thread);
        let pass = Rc::new(Pass {
            gate,
            thread,
            before,
        });
        PASS.set(Rc::downgrade(&pass));
        pass
    }

    /// Raises `KeyboardInterrupt` in the threads inside, which no signal reaches.
    pub fn interrupt(&self, _: Python) {
        for &thread in &self.state().attached {
            // SAFETY: the caller is attached, and an unknown identifier is ignored.
            unsafe { ffi::PyThreadState_SetAsyncExc(thread as _, ffi::PyExc_KeyboardInterrupt) };
        }
    }
}

#[allow(unsafe_code, reason = "it undoes `Gate::enter`")]
impl Drop for Pass {
    fn drop(&mut self) {
        self.gate.state().attached.retain(|&it| it != self.thread);
        // SAFETY: a pass is only ever in an `Rc`, so this is the thread that attached.
        unsafe { ffi::PyGILState_Release(self.before) };
        self.gate.state().admitted -= 1;
        self.gate.left.notify_one();
    }
}
