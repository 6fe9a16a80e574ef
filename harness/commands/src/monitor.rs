//! How a caller follows a command, and stops it.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

/// What a command tells as it goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A remark.
    Note(String),
    /// A warning.
    Warning(String),
    /// Its run begins in this folder, and heeds [`Monitor::stop`] from now on.
    Started(PathBuf),
    /// A line about how its run is doing.
    Status(String),
    /// How far its run has come.
    Progress {
        /// The dives so far.
        done: u64,
        /// About how many there will be, once that is known.
        total: Option<u64>,
        /// What one is called, such as `dive`.
        unit: String,
        /// The label of the one under way that has taken longest, and its time so far.
        slowest: Option<(String, Duration)>,
    },
}

/// Follows a command, from any thread.
#[derive(Clone)]
pub struct Monitor {
    /// Raising it stops the run, once the trials under way have ended.
    pub stop: Arc<AtomicBool>,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Monitor {
    /// One that hands each event to `listener`.
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self {
            stop: Arc::default(),
            listener: Arc::new(listener),
        }
    }

    /// Tells the listener.
    pub fn send(&self, event: Event) {
        (self.listener)(event);
    }

    /// Sends an [`Event::Warning`].
    pub fn warn(&self, message: impl Display) {
        self.send(Event::Warning(message.to_string()));
    }
}
