//! The errors of starting and running a player, and the wording of their messages.

use super::CourseError;
use crate::wire::{Flaw, MessageType};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fmt, io};

/// The longest line that a player may write.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_QUOTED_CHARS: usize = 120;

/// Why a [`Player`](crate::Player) could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The command has no words.
    #[error("the command is empty")]
    EmptyCommand,
    /// The command cannot be split into words.
    #[error("the command has a quote that is not closed")]
    OpenQuote,
    /// The working folder is missing, or is a file.
    #[error("its working folder `{}` is not a folder", .0.display())]
    NoFolder(PathBuf),
    /// The system would not run the program.
    #[error("cannot run `{program}`: {cause}{}", spawn_hint(.cause))]
    #[non_exhaustive]
    Spawn {
        /// The command's first word.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The machine cannot make a [`Sandbox`](crate::Sandbox).
    #[error("this machine cannot confine players, which takes Linux 6.12 with Landlock")]
    NoSandbox(#[source] io::Error),
    /// A player for the course's simulator cannot be compiled or loaded.
    #[error(transparent)]
    Course(#[from] CourseError),
    /// The program ran, but a player sent no valid `hello`, or a script printed no valid number.
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl StartError {
    /// Whether the host has run out of something, so that neither the command nor the player is at
    /// fault.
    pub fn is_shortage(&self) -> bool {
        match self {
            Self::Spawn { cause, .. } => is_shortage(cause),
            Self::Course(CourseError::NoJvm(_)) => true,
            _ => false,
        }
    }
}

/// Whether the system has no more memory, processes or open files to give.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(rustix::io::Errno::MFILE | rustix::io::Errno::NFILE) =
        rustix::io::Errno::from_io_error(error)
    {
        return true;
    }
    matches!(
        error.kind(),
        io::ErrorKind::OutOfMemory | io::ErrorKind::WouldBlock
    )
}

/// Returns advice to append to the message of a [`StartError::Spawn`], or an empty string.
fn spawn_hint(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
            let python = if cfg!(windows) { "python" } else { "python3" };
            format!(
                "; the first word must be a program on the PATH or the path of one, \
                 as in `{python} my_player.py` or `./my_player`"
            )
        }
        _ if is_shortage(cause) => "; each snorkeler on each thread takes two processes and four \
            open files, so use fewer threads or raise the limits"
            .to_owned(),
        _ => String::new(),
    }
}

/// What a player's process did wrong. It prints with the end of the process's stderr.
#[derive(Clone, Debug)]
pub struct Failure {
    problem: String,
    pub(super) stderr: Option<String>,
    pub(super) has_exited: bool,
    /// What else is known of the cause.
    pub(super) remark: Option<String>,
}

impl Failure {
    /// Creates the failure of a player that did not answer a message of the type `asked`.
    pub(super) fn of_player(problem: &Problem, asked: MessageType, stderr: Option<String>) -> Self {
        Self {
            problem: format!("the player {}", problem.describe(asked)),
            stderr,
            has_exited: matches!(problem, Problem::Exited(status) if status.code().is_some()),
            remark: None,
        }
    }

    /// Creates the failure of a script. `problem` continues a sentence that starts "the script".
    pub(super) fn of_script(problem: &str, stderr: Option<String>) -> Self {
        Self {
            problem: format!("the script {problem}"),
            stderr,
            has_exited: false,
            remark: None,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)?;
        match self.stderr.as_deref() {
            None => {}
            Some("") => f.write_str("\nits stderr is empty")?,
            Some(stderr) => {
                f.write_str("\nits stderr ends with:")?;
                for line in stderr.lines() {
                    write!(f, "\n  | {line}")?;
                }
            }
        }
        if let Some(remark) = &self.remark {
            write!(f, "\n{remark}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}

/// Why a message got no valid answer.
#[derive(Debug)]
pub(super) enum Problem {
    Exited(ExitStatus),
    ClosedStdout,
    Late { limit: Duration, unfinished: String },
    DiveTooLong(Duration),
    /// The line is longer than [`MAX_LINE_BYTES`]. `start` quotes its beginning.
    LineTooLong { start: String },
    /// A line arrived, but is not a valid answer.
    BadLine { line: String, flaw: Flaw },
    NotReading,
    ChangedHello,
    Io(io::Error),
}

impl Problem {
    /// Returns the rest of a sentence that starts "the player".
    fn describe(&self, asked: MessageType) -> String {
        match self {
            Self::Exited(status) => format!("ended ({status}) before it answered `{asked}`"),
            Self::ClosedStdout => format!("closed its stdout before it answered `{asked}`"),
            Self::Late { limit, unfinished } => {
                let limit_name = if asked == MessageType::Turn {
                    "turn"
                } else {
                    "start-up"
                };
                let hint = if unfinished.is_empty() {
                    "it hangs, is slow, or does not flush its stdout".to_owned()
                } else {
                    format!("it wrote `{unfinished}` and no newline")
                };
                format!(
                    "did not answer `{asked}` within the {limit_name} limit of {} s: {hint}",
                    limit.as_secs_f64()
                )
            }
            Self::DiveTooLong(limit) => format!(
                "used up the dive limit of {} s, which is for all of the team's answers together",
                limit.as_secs_f64()
            ),
            Self::LineTooLong { start } => format!(
                "wrote a line of more than {} MiB, which starts `{start}`",
                MAX_LINE_BYTES >> 20
            ),
            Self::BadLine {
                line,
                flaw: Flaw::NoMessage,
            } => {
                let printed = if line.is_empty() {
                    "an empty line".to_owned()
                } else {
                    format!("`{line}`")
                };
                format!(
                    "printed {printed} where its answer to `{asked}` is due: \
                     stdout is for the protocol alone, so print to stderr"
                )
            }
            Self::BadLine { line, flaw } => format!("answered `{asked}` with `{line}`: {flaw}"),
            Self::NotReading => "answers without reading its stdin".to_owned(),
            Self::ChangedHello => "gave another `hello` than when it was first started".to_owned(),
            Self::Io(error) => format!("cannot be reached: {error}"),
        }
    }
}

/// The start of a player's line, fit to show in a terminal.
pub(super) fn quote(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line.trim_ascii());
    let mut characters = text.chars().map(printable);
    let start: String = characters.by_ref().take(MAX_QUOTED_CHARS).collect();
    if characters.next().is_some() {
        start + "…"
    } else {
        start
    }
}

/// Keeps a player's output from steering the terminal.
pub(super) fn printable(character: char) -> char {
    if character.is_control() && character != '\t' {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}
