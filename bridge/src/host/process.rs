//! One process of a player: a line in, a line out, in time.

use super::Options;
use super::clock::{PULSE, Stopwatch};
use super::failure::{Failure, MAX_LINE_BYTES, Problem, StartError, quote};
use super::pipes::{Inbox, Pipes, SystemPipes};
use super::stderr::Tail;
use super::tether::Tether;
use crate::wire::{Flaw, Type};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, io};

/// How long a process that has closed its stdout gets to show how it ends.
const LAST_WORDS: Duration = Duration::from_secs(2);
const EXIT_POLL: Duration = Duration::from_millis(2);
/// More chunks than a pipe holds, so that only a flood is cut short.
const BACKLOG_CHUNKS: usize = 16;

/// What to run, and where.
#[derive(Debug)]
pub(super) struct Program {
    pub(super) words: Vec<String>,
    /// An absolute path, or none for the host's own folder.
    pub(super) folder: Option<PathBuf>,
    /// Variables to set, beside the host's own.
    pub(super) environment: &'static [(&'static str, &'static str)],
}

impl Program {
    pub(super) fn new(words: Vec<String>) -> Self {
        Self {
            words,
            folder: None,
            environment: &[],
        }
    }

    /// Checks a working folder, and makes its path absolute.
    pub(super) fn folder(folder: &Path) -> Result<PathBuf, StartError> {
        let whole = std::path::absolute(folder.join(".")).ok();
        (whole.filter(|it| it.is_dir())).ok_or_else(|| StartError::NoFolder(folder.to_owned()))
    }
}

/// Dropping it kills the process and all that it started.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    tether: Option<Tether>,
    pipes: SystemPipes,
    inbox: Inbox,
    outbox: Vec<u8>,
    /// The number of messages whose answers have not been taken.
    owed: usize,
    is_deaf: bool,
    shows_stderr: bool,
}

impl Process {
    pub(super) fn spawn(
        Program {
            words,
            folder,
            environment,
        }: &Program,
        options: Options,
    ) -> Result<Self, StartError> {
        let (program, arguments) = words.split_first().ok_or(StartError::EmptyCommand)?;
        let mut command = Command::new(match folder {
            // Systems differ in where they look for `./program`.
            Some(folder) if program.contains(std::path::is_separator) => folder.join(program),
            _ => program.into(),
        });
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        command
            .args(arguments)
            .envs(environment.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let refused = |cause| StartError::Spawn {
            program: program.clone(),
            cause,
        };
        let (mut child, tether) = Tether::spawn(&mut command).map_err(refused)?;
        let pipes = SystemPipes::take(&mut child).map_err(refused)?;
        let mut inbox = Inbox::default();
        if options.show_stderr {
            inbox.stderr.show(String::new());
        }
        Ok(Self {
            child,
            tether: Some(tether),
            pipes,
            inbox,
            outbox: Vec::new(),
            owed: 0,
            is_deaf: false,
            shows_stderr: options.show_stderr,
        })
    }

    /// Sends a message, and reads the answer with `read`.
    pub(super) fn ask<T>(
        &mut self,
        message: &[u8],
        limit: Duration,
        read: impl FnOnce(&[u8]) -> Result<T, Flaw>,
    ) -> Result<T, Problem> {
        self.queue(message);
        self.flush();
        self.receive(limit, read)
    }

    pub(super) fn queue(&mut self, message: &[u8]) {
        self.outbox.extend_from_slice(message);
        self.owed += 1;
    }

    /// Starts to send what is queued.
    pub(super) fn flush(&mut self) {
        self.is_deaf |= !self.pipes.send(std::mem::take(&mut self.outbox));
    }

    /// Reads the next answer with `read`.
    pub(super) fn receive<T>(
        &mut self,
        limit: Duration,
        read: impl FnOnce(&[u8]) -> Result<T, Flaw>,
    ) -> Result<T, Problem> {
        if self.is_deaf {
            return Err(Problem::NotReading);
        }
        let length = self.await_line(limit)?;
        let line = &self.inbox.stdout[..length];
        let answer = read(line).map_err(|flaw| Problem::BadLine {
            line: quote(line),
            flaw,
        });
        self.inbox.stdout.drain(..=length);
        self.owed = self.owed.saturating_sub(1);
        if self.shows_stderr {
            // What it printed before this answer belongs under the present label.
            self.read_backlog(Duration::ZERO);
        }
        answer
    }

    /// Whether it still works on an answer after this long.
    pub(super) fn is_busy_after(&mut self, patience: Duration) -> bool {
        self.owed > 0
            && !self.is_deaf
            && matches!(self.await_line(patience), Err(Problem::Late { .. }))
    }

    /// Drops the actions that it owes, and tells whether all came in time.
    pub(super) fn catches_up(&mut self, deadline: Instant) -> bool {
        (0..self.owed).all(|_| {
            let left = deadline.saturating_duration_since(Instant::now());
            (self.receive(left, |line| Type::Action.expect_in(line))).is_ok()
        })
    }

    /// Says what the process is working on, for the lines of its stderr that are shown.
    pub(super) fn label_stderr(&mut self, label: fmt::Arguments) {
        if self.shows_stderr {
            self.inbox.stderr.show(format!("[{label}] "));
        }
    }

    /// Waits until the inbox starts with a whole line, and gives its length.
    fn await_line(&mut self, limit: Duration) -> Result<usize, Problem> {
        let started = Stopwatch::start();
        let (mut searched, mut late_chunks, mut exit) = (0, 0, None);
        loop {
            let written = &self.inbox.stdout;
            let newline = written[searched..].iter().position(|&byte| byte == b'\n');
            searched = newline.map_or(written.len(), |offset| searched + offset);
            if searched > MAX_LINE_BYTES {
                return Err(Problem::EndlessLine {
                    start: quote(written),
                });
            } else if newline.is_some() {
                return Ok(searched);
            } else if self.inbox.stdout_ended {
                return Err(self
                    .await_exit(Instant::now() + LAST_WORDS)
                    .map_or(Problem::ClosedStdout, Problem::Exited));
            }

            // What is in the pipes still counts, since the host itself may have been held up.
            let patience = if exit.is_some() {
                Duration::ZERO
            } else {
                limit.saturating_sub(started.elapsed())
            };
            let moved = self
                .pipes
                .pump(&mut self.inbox, patience.min(PULSE))
                .map_err(Problem::Io)?;
            if patience.is_zero() {
                late_chunks += 1;
                if !moved || late_chunks > BACKLOG_CHUNKS {
                    let late = || Problem::Late {
                        limit,
                        unfinished: quote(&self.inbox.stdout),
                    };
                    return Err(exit.map_or_else(late, Problem::Exited));
                }
            } else if !moved {
                // Its children can hold its pipes open.
                exit = self.child.try_wait().map_err(Problem::Io)?;
            }
        }
    }

    /// Keeps the pipes from filling until the process ends, or until `deadline`.
    pub(super) fn await_exit(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                self.read_backlog(Duration::ZERO);
                return status;
            }
            self.inbox.stdout.clear();
            self.pipes.pump(&mut self.inbox, EXIT_POLL).ok()?;
        }
    }

    /// Waits for the process to end, and then ends all that it started. With no exit status, it
    /// was killed at the `limit`. Only the end of its stdout is kept.
    pub(super) fn finish(mut self, limit: Duration) -> io::Result<(Option<ExitStatus>, Inbox)> {
        let started = Stopwatch::start();
        self.close_stdin();
        let status = loop {
            let status = self.child.try_wait()?;
            if status.is_some() || started.elapsed() >= limit {
                break status;
            }
            // Nothing wakes us when it ends, so a quick process is checked more often.
            let patience = (started.elapsed() / 16).min(PULSE);
            self.pipes.pump(&mut self.inbox, patience)?;
            if self.inbox.stdout.len() > MAX_LINE_BYTES {
                self.inbox.stdout.drain(..MAX_LINE_BYTES / 2);
            }
        };
        self.kill();
        let is_whole = self.inbox.stdout_ended && status.is_some_and(|status| status.success());
        if !is_whole || self.shows_stderr {
            self.read_backlog(EXIT_POLL);
        }
        Ok((status, std::mem::take(&mut self.inbox)))
    }

    /// Tells the process that no more dives will come.
    pub(super) fn close_stdin(&mut self) {
        self.pipes.close_stdin();
    }

    /// Keeps an earlier dive's output out of this dive's failure.
    pub(super) fn forget_stderr(&mut self) {
        if !self.shows_stderr {
            self.inbox.stderr = Tail::default();
        }
    }

    /// Ends the process, and adds its stderr to what it did wrong.
    pub(super) fn fail(mut self, asked: Type, problem: &Problem) -> Failure {
        self.kill();
        self.read_backlog(EXIT_POLL);
        Failure::new(problem, asked, self.inbox.stderr.text())
    }

    fn read_backlog(&mut self, patience: Duration) {
        for _ in 0..2 * BACKLOG_CHUNKS {
            if !self.pipes.pump(&mut self.inbox, patience).unwrap_or(false) {
                break;
            }
        }
    }

    fn kill(&mut self) {
        let _ = self.child.kill();
        self.tether = None;
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
