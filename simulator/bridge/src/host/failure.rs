//! The errors of starting and running a player, and the wording of their messages.

use super::CourseError;
use crate::wire::{Flaw, MessageType};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fmt, io};

/// The longest line that a player may write.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
/// The most characters of a player's line that an error message quotes.
const MAX_QUOTED_CHARS: usize = 120;
/// The most stack frames of a hanging player that a failure shows.
const SHOWN_FRAMES: usize = 8;

/// Why a [`Player`](crate::Player) could not be started, or why a call of a
/// [`Script`](crate::Script) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The command is empty, or contains only spaces.
    #[error("the command is empty")]
    EmptyCommand,
    /// The command opens a quote and does not close it, so it cannot be split into words.
    #[error("the command has a quote that is not closed")]
    OpenQuote,
    /// The player's working folder does not exist, or is a file.
    #[error("its working folder `{}` is not a folder", .0.display())]
    NoFolder(PathBuf),
    /// The operating system could not start the program.
    #[error("cannot run `{program}`: {cause}{}", spawn_hint(.cause))]
    #[non_exhaustive]
    Spawn {
        /// The name of the program, which is the command's first word.
        program: String,
        /// The operating system's error.
        cause: io::Error,
    },
    /// This machine lacks the kernel features that a [`Sandbox`](crate::Sandbox) needs.
    #[error("this machine cannot confine players: {0}")]
    NoSandbox(io::Error),
    /// The sandbox does not allow the file that the program links to, or that interprets it.
    #[error(
        "cannot run `{program}` in the sandbox, because it needs `{}`, which a confined player \
         may not read; if that holds nothing private, add it to `allow` in the roster entry, or \
         give it to {}",
        .needed.display(),
        isnork_text::spelling::option("--allow")
    )]
    #[non_exhaustive]
    Denied {
        /// The name of the program, which is the command's first word.
        program: String,
        /// The installation, or the single file, that the program needs.
        needed: PathBuf,
    },
    /// The machine has run out of something that the program needs. The string says what, and which
    /// player used the most of it.
    #[error("{0}")]
    Shortage(String),
    /// A player for the course's simulator cannot be compiled or loaded.
    #[error(transparent)]
    Course(#[from] CourseError),
    /// The program ran, but a player sent no valid `hello`, or a script printed no valid number.
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl StartError {
    /// Returns whether the machine has run out of memory, processes, threads or open files. Neither
    /// the command nor the player is at fault then.
    pub fn is_shortage(&self) -> bool {
        match self {
            Self::Spawn { cause, .. } => is_shortage(cause),
            Self::Shortage(_) | Self::Course(CourseError::NoJvm(_)) => true,
            _ => false,
        }
    }
}

/// Returns whether `error` means that the system has run out of memory, processes or open files.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(rustix::io::Errno::MFILE | rustix::io::Errno::NFILE) =
        rustix::io::Errno::from_io_error(error)
    {
        return true;
    }
    // `fork` reports the limit on processes as EAGAIN, which Rust calls `WouldBlock`.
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

/// Describes what a player's or a script's process did wrong.
///
/// When it is displayed, the description is followed by the last lines of the process's stderr.
#[derive(Clone, Debug)]
pub struct Failure {
    /// A sentence that says what went wrong.
    problem: String,
    /// The last lines of the process's stderr, or `None` if the user has already been shown them.
    pub(super) stderr: Option<String>,
    /// Whether the process ended by itself with an exit code, as opposed to being killed.
    pub(super) has_exited: bool,
    /// Extra text about the cause: the stack trace of a hanging player, or a hint that the sandbox
    /// may have denied something.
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

    /// Creates the failure of a script. Its message is "the script" followed by `problem`, such as
    /// "printed nothing".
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

/// Why a message to a player got no valid answer.
#[derive(Debug)]
pub(super) enum Problem {
    /// The process ended.
    Exited(ExitStatus),
    /// The process closed its stdout, but kept running.
    ClosedStdout,
    /// No complete line arrived within `limit`. `unfinished` quotes what did arrive.
    Late { limit: Duration, unfinished: String },
    /// The team's answers in one dive together took longer than the dive limit, which is the
    /// duration given.
    DiveTooLong(Duration),
    /// The process wrote a line longer than [`MAX_LINE_BYTES`]. `start` quotes the line's
    /// beginning.
    LineTooLong { start: String },
    /// A line arrived, but is not a valid answer.
    BadLine { line: String, flaw: Flaw },
    /// The process has left so much of its stdin unread that no more can be written.
    NotReading,
    /// A later process of the player sent a different `hello` than the first process did.
    ChangedHello,
    /// The host could not use the process's pipes.
    Io(io::Error),
}

impl Problem {
    /// Describes the problem in words that can follow "the player", such as "closed its stdout".
    /// `asked` is the type of the message that got no valid answer.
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

/// Describes where a player hangs, given its stack with the innermost frame first. Returns `None` if
/// there are no frames.
pub(super) fn describe_stack(frames: &[String]) -> Option<String> {
    if frames.is_empty() {
        return None;
    }
    let shown = &frames[..frames.len().min(SHOWN_FRAMES)];
    Some(format!("it was busy:\n  | {}", shown.join("\n  | ")))
}

/// Returns the start of a player's line, in a form that is safe to show in a terminal.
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

/// Replaces any control character except a tab, so that a player's output cannot send escape
/// sequences to the user's terminal.
pub(super) fn printable(character: char) -> char {
    if character.is_control() && character != '\t' {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}
