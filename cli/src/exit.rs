//! How errors are shown, and which exit code each gets.

use std::process::ExitCode;

use crate::{output, runs};

const RUN_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Failed(anyhow::Error);

/// Marks an error that is no fault of the input. Any other counts as bad input.
pub fn failed(error: impl Into<anyhow::Error>) -> anyhow::Error {
    Failed(error.into()).into()
}

/// Prints the error, if there is one, and picks the exit code.
pub fn report(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    match error.downcast_ref() {
        Some(runs::Error::Interrupted(_)) => output::note(&error),
        _ => output::error(with_causes(&error)),
    }
    ExitCode::from(code(&error))
}

fn code(error: &anyhow::Error) -> u8 {
    match error.downcast_ref::<runs::Error>() {
        Some(error) => error.exit_code(),
        None if error.is::<Failed>() => RUN_FAILED,
        None => BAD_INPUT,
    }
}

/// The message, then each cause that it does not already quote.
fn with_causes(error: &anyhow::Error) -> String {
    let error = error.downcast_ref().map_or(error, |Failed(inner)| inner);
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    message
}
