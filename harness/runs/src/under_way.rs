//! Which dives are being played now, so that progress can name a slow one.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Candidate;

/// A thread's latest label, and since when it has been playing, if it still is.
type Slot = Arc<Mutex<(String, Option<Instant>)>>;

thread_local!(static OWN: OnceCell<Slot> = const { OnceCell::new() });

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A view of the dives that a run's threads have [announced](Candidate::announce).
#[derive(Clone, Debug, Default)]
pub struct UnderWay(Arc<Mutex<Vec<Slot>>>);

impl UnderWay {
    /// The label of the dive that has gone on longest, and its time so far.
    pub fn longest(&self) -> Option<(String, Duration)> {
        let read = |slot: &Slot| {
            let (label, since) = &*lock(slot);
            Some((label.clone(), since.as_ref()?.elapsed()))
        };
        lock(&self.0).iter().filter_map(read).max_by_key(|it| it.1)
    }

    pub(crate) fn watch_this_thread(&self) {
        OWN.with(|own| lock(&self.0).push(own.get_or_init(Slot::default).clone()));
    }
}

fn update(change: impl FnOnce(&mut (String, Option<Instant>))) {
    OWN.with(|own| own.get().map(|slot| change(&mut lock(slot))));
}

pub(crate) fn end_dive() {
    update(|(_, since)| *since = None);
}

impl Candidate {
    /// Tells the run's progress that this thread now plays this candidate. An objective calls it
    /// before each dive.
    pub fn announce(&self) {
        update(|(label, since)| {
            label.clone_from(&self.label);
            *since = Some(Instant::now());
        });
    }
}
