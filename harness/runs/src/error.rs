//! The errors of starting, playing and saving a run.

use std::io;
use std::path::{Path, PathBuf};

/// The reason why a run could not start or continue. Whatever the run had saved is left intact.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The run's settings are invalid.
    #[error("{0}")]
    Settings(String),
    /// The folder of a new run already holds a run or other files.
    #[error("the folder {} already holds {}", .folder.display(), if *.is_run { "a run" } else { "other files" })]
    Occupied { folder: PathBuf, is_run: bool },
    /// A new run would delete or overwrite one of its own inputs.
    #[error("this run reads {}, which a new run in {} would delete or overwrite", .input.display(), .folder.display())]
    OverwritesInput { folder: PathBuf, input: PathBuf },
    /// Another run is using the folder.
    #[error("another run is using {}; wait for it, or choose another folder", .folder.display())]
    Busy { folder: PathBuf },
    /// Another process wrote to the folder after this run had read it, and before this run locked it.
    #[error("another run changed {} while this one was starting. Nothing was changed; try again", .folder.display())]
    Overtaken { folder: PathBuf },
    /// The saved run cannot be resumed, because something that its results depend on has changed.
    #[error("cannot resume {}: {}", .folder.display(), .changes.join("; "))]
    Changed {
        folder: PathBuf,
        changes: Vec<String>,
    },
    /// A run that was to overwrite the old run in its folder got no result from any dive, so the
    /// old run was kept.
    #[error("the new run got no result, so {} stays as it was{}", .folder.display(), first_failure_sentence(.failure))]
    NoResult {
        folder: PathBuf,
        failure: Option<String>,
    },
    /// A saved file is missing, damaged, or of an unknown format.
    #[error("{} {problem}. Nothing was changed; restore it, or start again in another folder", .path.display())]
    Damaged { path: PathBuf, problem: String },
    /// A file or folder could not be read or written.
    #[error("cannot use {}: {cause}", .path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// The threads or machines that play the trials failed.
    #[error("{0}")]
    Backend(String),
    /// The stop flag was set, or a run that only replays reached the end of its journal.
    /// Tournaments and tuning runs catch this error, and return their unfinished results.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn damaged(path: &Path, problem: impl Into<String>) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            problem: problem.into(),
        }
    }

    /// Returns a function for `map_err`, which attaches `path` to an I/O error.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

/// Returns the sentence that ends the message of [`Error::NoResult`]. It is empty if no dive failed.
fn first_failure_sentence(failure: &Option<String>) -> String {
    match failure {
        Some(message) => format!(". The first failure: {message}"),
        None => String::new(),
    }
}
