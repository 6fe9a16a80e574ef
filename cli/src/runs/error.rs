use isnork_tournament::Error as RunError;

/// Why `tune` or `tournament` did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Failed(String),
    #[error("interrupted, with progress saved. To continue:\n  {0}")]
    Interrupted(String),
}

impl Error {
    pub const INTERRUPTED: u8 = 130;

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Input(_) => 2,
            Self::Failed(_) => 1,
            Self::Interrupted(_) => Self::INTERRUPTED,
        }
    }

    pub(super) fn input(problem: impl std::fmt::Display) -> Self {
        Self::Input(format!("{problem:#}"))
    }

    /// Adds the fix, in the command line's terms. `again` is the command that continues the run.
    pub(super) fn of_run(error: RunError, again: &str) -> Self {
        use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match &error {
            RunError::Occupied { is_run: true, .. } => Self::Input(format!(
                "{error}; add --resume to continue it or --force to replace it, or choose another --out"
            )),
            RunError::Occupied { .. } => Self::Input(format!(
                "{error}; choose another --out, or add --force to write there all the same"
            )),
            RunError::Changed { .. } => Self::Input(format!(
                "{error}\nUndo the change to continue this run, or choose another --out to start a new one."
            )),
            RunError::Io { cause, .. }
                if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                Self::Failed(format!(
                    "{error}\nWhat was saved is intact. Make room, then continue:\n  {again}"
                ))
            }
            RunError::Backend(_) => Self::Failed(format!(
                "{error}\nWhat was saved is intact. To continue:\n  {again}"
            )),
            _ => Self::input(error),
        }
    }
}
