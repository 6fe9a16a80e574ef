//! Lets a caller follow a command's progress, and stop the command.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tuner::Waypoint;

/// Something that a command reports while it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// An informational message, which is shown even with `--quiet`.
    Note(String),
    /// A message about a problem that does not stop the command.
    Warning(String),
    /// The run is about to begin in this folder. From here on, the command obeys [`Monitor::stop`].
    Started(PathBuf),
    /// A line of text about the run's progress, which `--quiet` hides.
    Status(String),
    /// A few words on the best values that a search has found so far, for the progress line.
    Best(String),
    /// An update on the number of dives that the run has played.
    Progress {
        /// The number of dives played so far.
        done: u64,
        /// The expected total number of dives, or `None` until that is known.
        total: Option<u64>,
        /// The game's word for one dive, such as `dive` or `game`.
        unit: String,
        /// The longest-running dive that is still in progress: its entry's label, and its time so
        /// far.
        slowest: Option<(String, Duration)>,
    },
}

/// A function that watches a search. See [`Monitor::with_callback`].
type Callback = dyn Fn(&Waypoint) -> ControlFlow<()> + Send + Sync;

/// Receives a command's events, and holds the flag that stops the command. Events may arrive on any
/// thread.
#[derive(Clone)]
pub struct Monitor {
    /// Set this flag to stop the run. The trials in progress finish first.
    pub stop: Arc<AtomicBool>,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
    callback: Arc<Callback>,
}

impl Monitor {
    /// Creates a monitor that calls `listener` with each event.
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            stop: Arc::default(),
            listener: Arc::new(listener),
            callback: Arc::new(|_| ControlFlow::Continue(())),
        }
    }

    /// Makes [`tune`](crate::tune) call `callback` after each batch of its search. The callback can
    /// end the search, as [`Tuner::on_batch`](tuner::Tuner::on_batch) describes.
    #[must_use]
    pub fn with_callback(
        self,
        callback: impl Fn(&Waypoint) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        let callback = Arc::new(callback);
        Self { callback, ..self }
    }

    /// Passes a search's progress to the callback, and returns the callback's decision.
    pub(crate) fn after_batch(&self, progress: &Waypoint) -> ControlFlow<()> {
        (self.callback)(progress)
    }

    /// Passes `event` to the listener.
    pub fn send(&self, event: Event) {
        (self.listener)(event);
    }

    /// Sends an [`Event::Warning`].
    pub fn warn(&self, message: impl Display) {
        self.send(Event::Warning(message.to_string()));
    }
}
