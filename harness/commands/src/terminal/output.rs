//! Results to stdout, remarks to stderr, and pages to the browser.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::Context;

use crate::files::write_file;
use crate::{Error, failed};

const EXIT_FAILED: u8 = 1;
const EXIT_BAD_INPUT: u8 = 2;
const EXIT_UNMET: u8 = 3;
pub(super) const EXIT_INTERRUPTED: u8 = 130;

/// Prints a result and a line end. A reader that has gone away, such as `head`, is no error.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    match writeln!(anstream::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error)
            .context("cannot write the results")
            .map_err(failed),
        _ => Ok(()),
    }
}

/// Prints a remark to stderr.
pub fn note(message: impl Display) {
    // If stderr fails, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr().lock(), "{message}");
}

/// Prints a warning to stderr.
pub fn warn(message: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    note(format_args!("{style}warning:{style:#} {message}"));
}

/// Runs a command, prints its error if it has one, and picks the exit code.
pub fn run(command: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    // Caught, a limit on file sizes is an error like a full disk, and does not kill us.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    let Err(error) = command() else {
        return ExitCode::SUCCESS;
    };

    let error = Error::from(error);
    let code = match error {
        Error::Interrupted => return EXIT_INTERRUPTED.into(),
        Error::BadInput(_) => EXIT_BAD_INPUT,
        Error::Unmet(_) => EXIT_UNMET,
        Error::Failed(_) | Error::Halted(_) => EXIT_FAILED,
    };
    let style = AnsiColor::Red.on_default().bold();
    note(format_args!("{style}error:{style:#} {error}"));
    code.into()
}

/// Writes a page, says where it is, and on request opens it.
pub fn write_page(path: &Path, html: &str, open: bool) -> anyhow::Result<()> {
    write_file(path, html)?;
    note(format_args!("Wrote {}", path.display()));
    if open {
        open_page(path);
    }
    Ok(())
}

/// Shows a page in the user's browser, or says why not.
pub fn open_page(path: &Path) {
    // An absolute path cannot be taken for an option.
    if let Err(error) = opener::open_browser(std::path::absolute(path).unwrap_or_default()) {
        warn(format!(
            "cannot start a browser ({error}); open {} yourself",
            path.display()
        ));
    }
}
