//! The commands' error type, and its conversions from other errors.

use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};

use isnork_text::spelling::{option, switch};

/// The reason why a command did not succeed. The variant decides the exit code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An option or a file is wrong.
    #[error("{0}")]
    BadInput(String),
    /// A dive or the machine failed, through no fault of the input.
    #[error("{0}")]
    Failed(String),
    /// The run failed through no fault of the input, for example on a full disk. It can be resumed
    /// from its saved progress.
    #[error("{0}")]
    Halted(String),
    /// The run finished, but its result breaks a condition such as `--fail-if-worse`.
    #[error("{0}")]
    Unmet(String),
    /// The user stopped the run, and its progress is saved.
    #[error("interrupted, with progress saved.")]
    Interrupted,
}

/// The reason why one entry cannot start. A tournament records the entry's dives as failed, and
/// plays the other entries.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unplayable(pub String);

/// Marks `error` as an [`Error::Failed`], which is not the fault of the input. An unmarked error is
/// treated as [`Error::BadInput`].
pub fn failed(error: impl Into<anyhow::Error>) -> anyhow::Error {
    Error::Failed(with_causes(&error.into())).into()
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast_ref() {
            None | Some(Self::BadInput(_)) => Self::BadInput(with_causes(&error)),
            Some(Self::Failed(_)) => Self::Failed(with_causes(&error)),
            Some(other) => other.clone(),
        }
    }
}

impl From<isnork_runs::Error> for Error {
    fn from(error: isnork_runs::Error) -> Self {
        use isnork_runs::Error::*;
        match &error {
            Occupied { is_run: true, .. } => Self::BadInput(format!(
                "{error}; add {} to continue it or {} to replace it, or choose another {}",
                switch("--resume"),
                switch("--force"),
                option("--out")
            )),
            Occupied { .. } => Self::BadInput(format!(
                "{error}; choose another {}, or add {} to write there all the same",
                option("--out"),
                switch("--force")
            )),
            OverwritesInput { .. } => Self::BadInput(format!(
                "{error}. Nothing was changed; choose another {}, or copy the input elsewhere and name the copy",
                option("--out")
            )),
            Io { cause, .. }
                if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                Self::Halted(format!(
                    "{error}\nWhat was saved is intact. Make room first."
                ))
            }
            Backend(_) => Self::Halted(format!("{error}\nWhat was saved is intact.")),
            Interrupted => Self::Interrupted,
            _ => Self::BadInput(error.to_string()),
        }
    }
}

/// Returns the error's message followed by its causes, separated by colons. A cause is left out if
/// the message contains it already.
fn with_causes(error: &anyhow::Error) -> String {
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}
