//! Why a command did not finish.

use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};

/// Why a command did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An option or a file is wrong.
    #[error("{0}")]
    BadInput(String),
    /// A dive or the machine failed, through no fault of the input.
    #[error("{0}")]
    Failed(String),
    /// The same, and the run can be continued from what it saved.
    #[error("{0}")]
    Halted(String),
    /// It finished, and a condition that was set on its result does not hold.
    #[error("{0}")]
    Unmet(String),
    /// It was stopped, and the run's progress is saved.
    #[error("interrupted, with progress saved.")]
    Interrupted,
}

/// Why one entry cannot start. That does not keep its rivals from playing.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unplayable(pub String);

/// Marks an error that is no fault of the input. Any other counts as bad input.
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
                "{error}; add --resume to continue it or --force to replace it, or choose another --out"
            )),
            Occupied { .. } => Self::BadInput(format!(
                "{error}; choose another --out, or add --force to write there all the same"
            )),
            OverwritesInput { .. } => Self::BadInput(format!(
                "{error}. Nothing was changed; choose another --out, or copy the input elsewhere and name the copy"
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

/// The message, then each cause that it does not already quote.
fn with_causes(error: &anyhow::Error) -> String {
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}
