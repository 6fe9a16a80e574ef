//! Commands as calls, for a program that keeps its terminal, its signals and its process.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use crate::exit;

thread_local! {
    static CURRENT: RefCell<Option<Caller>> = const { RefCell::new(None) };
}

/// What a command would have shown on the terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Lines of its results.
    Printed(String),
    /// A remark.
    Note(String),
    /// A warning.
    Warning(String),
    /// The folder of its run.
    Folder(PathBuf),
    /// How far its run has come.
    Progress {
        /// The trials so far.
        done: u64,
        /// About how many there will be, once that is known.
        total: Option<u64>,
        /// What they are called, such as `dives`.
        unit: String,
    },
}

/// What a command's exit code and message would have been.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    /// Exit code 2.
    #[error("{0}")]
    BadInput(String),
    /// Exit code 1.
    #[error("{0}")]
    Failed(String),
    /// [`Caller::stop`] was called, and the run's progress is saved.
    #[error("interrupted, with progress saved")]
    Interrupted,
}

/// Runs commands that print nothing, catch no signal and never end the process.
///
/// ```
/// use isnork_commands::{CallError, Caller, Event, output};
///
/// let (caller, events) = Caller::new();
/// let ended: Result<(), _> = caller.run(|| {
///     output::warn("the tide is out");
///     anyhow::bail!("there is no water")
/// });
/// assert_eq!(events.recv(), Ok(Event::Warning("the tide is out".into())));
/// assert_eq!(ended, Err(CallError::BadInput("there is no water".into())));
/// ```
#[derive(Clone, Debug)]
pub struct Caller {
    events: Sender<Event>,
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) is_inline: bool,
}

impl Caller {
    /// A caller, and the events of its commands.
    pub fn new() -> (Self, Receiver<Event>) {
        let ((events, received), stop) = (mpsc::channel(), Arc::default());
        let is_inline = false;
        (
            Self {
                events,
                stop,
                is_inline,
            },
            received,
        )
    }

    /// Sets whether its runs play their trials on the thread that calls [`Self::run`].
    #[must_use]
    pub fn inline(self, is_inline: bool) -> Self {
        Self { is_inline, ..self }
    }

    /// Runs `command` on this thread.
    pub fn run<T>(&self, command: impl FnOnce() -> anyhow::Result<T>) -> Result<T, CallError> {
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        command().map_err(|error| match exit::code(&error) {
            exit::INTERRUPTED => CallError::Interrupted,
            exit::RUN_FAILED => CallError::Failed(exit::with_causes(&error)),
            _ => CallError::BadInput(match error.downcast_ref() {
                Some(refusal) => without_usage(refusal),
                None => exit::with_causes(&error),
            }),
        })
    }

    /// Stops its run, from any thread, once the trials under way have ended.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::SeqCst);
    }

    /// The one whose command this thread is running.
    pub fn current() -> Option<Self> {
        CURRENT.with_borrow(Clone::clone)
    }

    pub(crate) fn send(&self, event: Event) {
        // Nobody has to listen.
        let _ = self.events.send(event);
    }

    /// Sends text without its styles.
    pub(crate) fn say(&self, kind: fn(String) -> Event, text: impl Display) {
        self.send(kind(
            anstream::adapter::strip_str(&text.to_string()).to_string(),
        ));
    }
}

/// Puts back the thread's earlier caller, even after a panic.
struct Restore(Option<Caller>);

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

/// The parser's complaint and its tips, without the lines about the command line.
fn without_usage(refusal: &clap::Error) -> String {
    let text = refusal.to_string();
    let parts = text.trim_start_matches("error: ").split("\n\n");
    let is_usage = |part: &&str| part.starts_with("Usage:") || part.starts_with("For more");
    Vec::from_iter(parts.take_while(|part| !is_usage(part))).join("\n")
}
