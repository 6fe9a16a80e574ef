//! Which exit code each error gets.

pub(crate) const RUN_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
pub(crate) const INTERRUPTED: u8 = 130;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Failed(anyhow::Error);

/// A run was stopped, and this command continues it.
#[derive(Debug, thiserror::Error)]
#[error("interrupted, with progress saved. To continue:\n  {0}")]
pub(crate) struct Interrupted(pub String);

/// Marks an error that is no fault of the input. Any other counts as bad input.
pub fn failed(error: impl Into<anyhow::Error>) -> anyhow::Error {
    Failed(error.into()).into()
}

pub(crate) fn code(error: &anyhow::Error) -> u8 {
    match error {
        _ if error.is::<Interrupted>() => INTERRUPTED,
        _ if error.is::<Failed>() => RUN_FAILED,
        _ => BAD_INPUT,
    }
}

/// The message, then each cause that it does not already quote.
pub(crate) fn with_causes(error: &anyhow::Error) -> String {
    let error = error.downcast_ref().map_or(error, |Failed(inner)| inner);
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}
