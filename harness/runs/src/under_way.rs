//! Tracks the dives that are being played, so that a progress display can name a slow one.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Candidate;

/// What one thread is playing.
#[derive(Debug, Default)]
struct Activity {
    /// The label of the candidate whose dive the thread started most recently.
    label: String,
    /// When the dive started, or `None` if it has ended.
    started: Option<Instant>,
}

/// One thread's activity, shared between that thread and the [`UnderWay`] that watches it.
type Slot = Arc<Mutex<Activity>>;

thread_local! {
    /// The record of the dive that this thread is playing, for the progress display. It is unset on
    /// a thread that no `UnderWay` watches.
    static OWN_SLOT: OnceCell<Slot> = const { OnceCell::new() };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A view of the dives that a run's threads have [announced](Candidate::announce).
#[derive(Clone, Debug, Default)]
pub struct UnderWay(Arc<Mutex<Vec<Slot>>>);

impl UnderWay {
    /// Finds the dive that has been running longest, and returns its candidate's label and its time
    /// so far. Returns `None` if no dive is running.
    pub fn longest(&self) -> Option<(String, Duration)> {
        let current_dive = |slot: &Slot| {
            let activity = lock(slot);
            Some((activity.label.clone(), activity.started?.elapsed()))
        };
        lock(&self.0)
            .iter()
            .filter_map(current_dive)
            .max_by_key(|(_, elapsed)| *elapsed)
    }

    /// Adds the calling thread to the threads whose dives this view shows.
    pub(crate) fn watch_this_thread(&self) {
        let slot = OWN_SLOT.with(|own| own.get_or_init(Slot::default).clone());
        lock(&self.0).push(slot);
    }
}

/// Changes the calling thread's activity. Does nothing if the thread is not watched.
fn update(change: impl FnOnce(&mut Activity)) {
    OWN_SLOT.with(|own| {
        if let Some(slot) = own.get() {
            change(&mut lock(slot));
        }
    });
}

/// Records that the calling thread has finished its dive.
pub(crate) fn end_dive() {
    update(|activity| activity.started = None);
}

impl Candidate {
    /// Records that the calling thread is starting a dive of this candidate, for the progress
    /// display. An objective should call this method before each dive.
    pub fn announce(&self) {
        update(|activity| {
            activity.label.clone_from(&self.label);
            activity.started = Some(Instant::now());
        });
    }
}
