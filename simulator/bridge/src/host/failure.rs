use crate::wire::{Flaw, Type};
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
    Course(#[from] super::CourseError),
    /// The program ran, but gave no valid `hello`.
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl StartError {
    /// Whether the host has run out of something, so that neither the command nor the player is at
    /// fault.
    pub fn is_shortage(&self) -> bool {
        match self {
            Self::Spawn { cause, .. } => is_shortage(cause),
            Self::Course(super::CourseError::NoJvm(_)) => true,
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

fn spawn_hint(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
            "; the first word must be a program on the PATH or the path of one, as in `python3 my_player.py` or `./my_player`"
        }
        _ if is_shortage(cause) => {
            "; each snorkeler on each thread takes two processes and four open files, so use fewer threads or raise the limits"
        }
        _ => "",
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
    pub(super) fn new(problem: &Problem, asked: Type, stderr: Option<String>) -> Self {
        Self {
            problem: format!("the player {}", problem.describe(asked)),
            stderr,
            has_exited: matches!(problem, Problem::Exited(status) if status.code().is_some()),
            remark: None,
        }
    }

    pub(super) fn of_script(problem: String, stderr: Option<String>) -> Self {
        let problem = format!("the script {problem}");
        Self {
            problem,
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
                stderr
                    .lines()
                    .try_for_each(|line| write!(f, "\n  | {line}"))?;
            }
        }
        self.remark.iter().try_for_each(|it| write!(f, "\n{it}"))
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
    EndlessLine { start: String },
    BadLine { line: String, flaw: Flaw },
    NotReading,
    ChangedHello,
    Io(io::Error),
}

impl Problem {
    fn describe(&self, asked: Type) -> String {
        match self {
            Self::Exited(status) => format!("ended ({status}) before it answered `{asked}`"),
            Self::ClosedStdout => format!("closed its stdout before it answered `{asked}`"),
            Self::Late { limit, unfinished } => {
                let which = if asked == Type::Turn {
                    "turn"
                } else {
                    "start-up"
                };
                let hint = match unfinished.as_str() {
                    "" => "it hangs, is slow, or does not flush its stdout".to_owned(),
                    _ => format!("it wrote `{unfinished}` and no newline"),
                };
                format!(
                    "did not answer `{asked}` within the {which} limit of {} s: {hint}",
                    limit.as_secs_f64()
                )
            }
            Self::DiveTooLong(limit) => format!(
                "used up the dive limit of {} s, which is for all of the team's answers together",
                limit.as_secs_f64()
            ),
            Self::EndlessLine { start } => {
                format!(
                    "wrote a line of more than {} MiB, which starts `{start}`",
                    MAX_LINE_BYTES >> 20
                )
            }
            Self::BadLine {
                line,
                flaw: Flaw::NoMessage,
            } => {
                let what = if line.is_empty() {
                    "an empty line".to_owned()
                } else {
                    format!("`{line}`")
                };
                format!(
                    "printed {what} where its answer to `{asked}` is due: stdout is for the protocol alone, so print to stderr"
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
