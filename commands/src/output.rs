//! Results to stdout, remarks to stderr, and files that are written whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use atomic_write_file::AtomicWriteFile;

use crate::{Caller, Event, exit};

/// The style of headings.
pub const BOLD: Style = Style::new().bold();

/// Prints a result and a line end. A reader that has gone away, such as `head`, is no error.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    if let Some(caller) = Caller::current() {
        caller.say(Event::Printed, result);
        return Ok(());
    }
    match writeln!(anstream::stdout().lock(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error)
            .context("cannot write the results")
            .map_err(exit::failed),
        _ => Ok(()),
    }
}

/// Prints a remark to stderr.
pub fn note(message: impl Display) {
    if let Some(caller) = Caller::current() {
        return caller.say(Event::Note, message);
    }
    // If stderr fails, there is nowhere left to say so.
    let _ = writeln!(anstream::stderr().lock(), "{message}");
}

/// Prints a warning to stderr.
pub fn warn(message: impl Display) {
    if let Some(caller) = Caller::current() {
        return caller.say(Event::Warning, message);
    }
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
    let (code, style) = (exit::code(&error), AnsiColor::Red.on_default().bold());
    match code {
        exit::INTERRUPTED => note(error),
        _ => note(format_args!(
            "{style}error:{style:#} {}",
            exit::with_causes(&error)
        )),
    }
    code.into()
}

/// Lines up `rows` under a bold first row. Columns for which `is_figure` holds go to the right.
pub fn table(rows: &[Vec<String>], is_figure: impl Fn(usize) -> bool) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    // One very long cell should not push every row off the screen.
    let widths: Vec<_> = (0..rows[0].len())
        .map(|column| width(column).unwrap_or(0).min(60))
        .collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .enumerate()
            .map(|(column, (cell, &width))| {
                let cell = cell.replace(char::is_control, " ");
                if is_figure(column) {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:width$}")
                }
            });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    let mut lines: Vec<_> = rows.iter().map(line).collect();
    lines[0] = format!("{BOLD}{}{BOLD:#}", lines[0]);
    lines.join("\n")
}

/// Writes a file, which takes the place of any old one only once it is complete.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut file = NewFile::create(path)?;
    let written = file.write_all(contents.as_ref());
    written
        .and_then(|()| file.commit())
        .or_else(|error| write_failure(path, error))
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
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let browser = std::env::var_os("BROWSER").filter(|browser| !browser.is_empty());
    // An absolute path cannot be taken for an option.
    let opened = std::path::absolute(path).and_then(|path| {
        let mut command = Command::new(browser.unwrap_or_else(|| opener.into()));
        command
            .arg(path)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    });
    if let Err(error) = opened {
        warn(format!(
            "cannot start a browser ({error}); open {} yourself",
            path.display()
        ));
    }
}

/// What a failure in the middle of writing `path` means for the command.
pub fn write_failure(path: &Path, error: io::Error) -> anyhow::Result<()> {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return Ok(());
    }
    Err(error)
        .with_context(|| format!("cannot write {}", path.display()))
        .map_err(exit::failed)
}

/// A file that is being written. Dropping it leaves any old file as it was.
pub enum NewFile {
    /// A file on disk.
    Regular(AtomicWriteFile),
    /// A pipe or a device, which a rename would replace.
    Stream(File),
}

impl NewFile {
    /// Starts the file, and makes its folder if need be.
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let file =
            if path == "/dev/stdout" || fs::metadata(path).is_ok_and(|about| !about.is_file()) {
                File::options().append(true).open(path).map(Self::Stream)
            } else {
                let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                let folder = target.parent().unwrap_or(&target);
                fs::create_dir_all(folder)
                    .and_then(|()| AtomicWriteFile::open(&target))
                    .map(Self::Regular)
            };
        file.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Puts it in the place of any old file.
    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Regular(file) => file.commit(),
            Self::Stream(_) => Ok(()),
        }
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Regular(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Refuses to write `output` over a file that the command also uses.
pub fn protect<'a>(
    output: &Path,
    others: impl IntoIterator<Item = &'a Path>,
) -> anyhow::Result<()> {
    let resolve = |path: &Path| {
        fs::canonicalize(path)
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    let is_same = |other: &Path| resolve(other) == resolve(output);
    anyhow::ensure!(
        !others.into_iter().any(is_same),
        "{} is already in use by this command; write to another file",
        output.display()
    );
    Ok(())
}
