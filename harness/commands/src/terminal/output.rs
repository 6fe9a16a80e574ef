//! Prints results to stdout and messages to stderr, opens pages in a browser, and chooses the exit
//! code.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::Context;

use crate::files::write_file;
use crate::{Error, failed};

/// The exit code for a run that failed although its input was valid.
const EXIT_FAILED: u8 = 1;
/// The exit code for a wrong option or input file. Clap uses the same code.
const EXIT_BAD_INPUT: u8 = 2;
/// The exit code for a result that breaks a condition such as `--fail-if-worse`.
const EXIT_UNMET: u8 = 3;
/// The exit code after Ctrl-C. By the shells' convention, it is 128 plus the number of SIGINT.
pub(super) const EXIT_INTERRUPTED: u8 = 130;

/// Prints a result and a newline to stdout. A broken pipe is not an error, because a reader such as
/// `head` may stop early.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    match writeln!(anstream::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error)
            .context("cannot write the results")
            .map_err(failed),
        _ => Ok(()),
    }
}

/// Prints an informational message to stderr.
pub fn note(message: impl Display) {
    // If stderr fails, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr().lock(), "{message}");
}

/// Prints a warning to stderr.
pub fn warn(message: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    note(format_args!("{style}warning:{style:#} {message}"));
}

/// Runs `command`, prints its error if it fails, and returns the exit code for the process.
pub fn run(command: impl FnOnce() -> anyhow::Result<()>) -> ExitCode {
    // By default, exceeding the limit on file sizes kills the process. With a handler installed,
    // the write returns an error instead, as it does on a full disk.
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

/// Writes an HTML page to `path`, and prints the path. If `open` is true, also opens the page in a
/// browser.
pub fn write_page(path: &Path, html: &str, open: bool) -> anyhow::Result<()> {
    write_file(path, html)?;
    note(format_args!("Wrote {}", path.display()));
    if open {
        open_page(path);
    }
    Ok(())
}

/// Opens a page in the user's browser. Prints a warning if no browser can be started.
pub fn open_page(path: &Path) {
    // The browser could mistake a relative path that starts with `-` for an option.
    if let Err(error) = opener::open_browser(std::path::absolute(path).unwrap_or_default()) {
        warn(format!(
            "cannot start a browser ({error}); open {} yourself",
            path.display()
        ));
    }
}
