use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Backend;

/// What to do when a run's folder already holds a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Fail, and leave it as it is.
    #[default]
    Refuse,
    /// Continue it. If there is none, start one.
    Resume,
    /// Discard it and start again.
    Replace,
}

/// Where a run is played and saved. None of this changes its results.
#[derive(Default)]
#[must_use]
pub struct RunOptions<'a> {
    pub(super) threads: usize,
    pub(super) folder: Option<PathBuf>,
    pub(super) existing: Existing,
    pub(super) stop: Arc<AtomicBool>,
    pub(super) on_progress: Option<Box<dyn FnMut(u64) + Send + 'a>>,
    pub(super) backend: Option<Box<dyn Backend + 'a>>,
    pub(super) arguments: Vec<String>,
}

impl<'a> RunOptions<'a> {
    /// Plays on every core, and saves nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of threads; 0 is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Saves results and progress in this folder, which is made if need be.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: Some(folder.into()),
            ..self
        }
    }

    /// Sets what happens to a run that is already in the folder.
    pub fn existing(self, existing: Existing) -> Self {
        Self { existing, ..self }
    }

    /// Stops the run, with its progress saved, when this flag is raised.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Calls `report` several times a second with the number of dives so far.
    pub fn on_progress(self, report: impl FnMut(u64) + Send + 'a) -> Self {
        Self {
            on_progress: Some(Box::new(report)),
            ..self
        }
    }

    /// Plays the trials somewhere other than on this process's threads.
    #[doc(hidden)]
    pub fn backend(self, backend: impl Backend + 'a) -> Self {
        Self {
            backend: Some(Box::new(backend)),
            ..self
        }
    }

    /// Keeps the command line with the run, for [`SavedRun`](super::SavedRun).
    #[doc(hidden)]
    pub fn arguments(self, arguments: Vec<String>) -> Self {
        Self { arguments, ..self }
    }
}
