use std::io;
use std::path::{Path, PathBuf};

/// Why a run could not start or go on. What it had saved stays as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The run's settings make no sense.
    #[error("{0}")]
    Settings(String),
    /// A new run would overwrite something.
    #[error("the folder {} already holds {}", .folder.display(), if *.is_run { "a run" } else { "other files" })]
    Occupied { folder: PathBuf, is_run: bool },
    /// A new run would delete or overwrite one of its own inputs.
    #[error("this run reads {}, which a new run in {} would delete or overwrite", .input.display(), .folder.display())]
    OverwritesInput { folder: PathBuf, input: PathBuf },
    /// Another process holds the folder.
    #[error("another run is using {}; wait for it, or choose another folder", .folder.display())]
    Busy { folder: PathBuf },
    /// Another process wrote to the folder after this run had read it, and before this run locked it.
    #[error("another run changed {} while this one was starting. Nothing was changed; try again", .folder.display())]
    Overtaken { folder: PathBuf },
    /// The run to be resumed was started with something else.
    #[error("cannot resume {}: {}", .folder.display(), .changes.join("; "))]
    Changed {
        folder: PathBuf,
        changes: Vec<String>,
    },
    /// A run that was to replace another got no result.
    #[error("the new run got no result, so {} stays as it was{}", .folder.display(), first_failure_sentence(.failure))]
    NoResult {
        folder: PathBuf,
        failure: Option<String>,
    },
    /// A saved file cannot be trusted.
    #[error("{} {problem}. Nothing was changed; restore it, or start again in another folder", .path.display())]
    Damaged { path: PathBuf, problem: String },
    /// The operating system refused.
    #[error("cannot use {}: {cause}", .path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// The threads or machines that play the trials failed.
    #[error("{0}")]
    Backend(String),
    /// The stop flag was raised, or a replay reached the end of the journal. Tournaments and
    /// tuning return unfinished results instead.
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
