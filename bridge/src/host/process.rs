//! One process of a player: a line in, a line out, in time.

use super::Options;
use super::failure::{Failure, MAX_LINE_BYTES, Problem, StartError, quote};
use super::pipes::{Inbox, Pipes, SystemPipes};
use super::stderr::Tail;
use super::tether::Tether;
use crate::wire::{Flaw, Type};
use std::cell::Cell;
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How often a silent process is checked for life. Its children can hold its pipes open.
const PULSE: Duration = Duration::from_millis(200);
/// How long a process that has closed its stdout gets to show how it ends.
const LAST_WORDS: Duration = Duration::from_secs(2);
const EXIT_POLL: Duration = Duration::from_millis(2);
/// More chunks than a pipe holds, so that only a flood is cut short.
const BACKLOG_CHUNKS: usize = 16;

/// Dropping it kills the process and all that it started.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    tether: Option<Tether>,
    pipes: SystemPipes,
    inbox: Inbox,
    options: Options,
}

impl Process {
    pub(super) fn spawn(
        words: &[String],
        folder: Option<&Path>,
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
        let stderr = if options.show_stderr {
            Stdio::inherit()
        } else {
            Stdio::piped()
        };
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr);
        let refused = |cause| StartError::Spawn {
            program: program.clone(),
            cause,
        };
        let (mut child, tether) = Tether::spawn(&mut command).map_err(refused)?;
        let pipes = SystemPipes::take(&mut child).map_err(refused)?;
        Ok(Self {
            child,
            tether: Some(tether),
            pipes,
            inbox: Inbox::default(),
            options,
        })
    }

    /// Sends a message of type `asked`, and reads the answer with `read`. The wait is added to
    /// `spent`, the time that the dive has taken.
    pub(super) fn ask<T>(
        &mut self,
        asked: Type,
        message: Vec<u8>,
        spent: &Cell<Duration>,
        read: impl FnOnce(&[u8]) -> Result<T, Flaw>,
    ) -> Result<T, Problem> {
        if !self.pipes.send(message) {
            return Err(Problem::NotReading);
        }
        let limit = if asked == Type::Turn {
            self.options.turn_limit
        } else {
            self.options.startup_limit
        };
        let dive_limit = (self.options.dive_limit)
            .filter(|_| asked != Type::Hello)
            .unwrap_or(Duration::MAX);
        let (started, left) = (Instant::now(), dive_limit.saturating_sub(spent.get()));
        let length = self.await_line(limit.unwrap_or(Duration::MAX).min(left));
        spent.set(spent.get() + started.elapsed());
        let length = match length {
            Ok(_) | Err(Problem::Late { .. }) if spent.get() >= dive_limit => {
                return Err(Problem::DiveTooLong(dive_limit));
            }
            length => length?,
        };
        let line = &self.inbox.stdout[..length];
        let answer = read(line).map_err(|flaw| Problem::BadLine {
            line: quote(line),
            flaw,
        });
        self.inbox.stdout.drain(..=length);
        answer
    }

    /// Waits until the inbox starts with a whole line, and gives its length.
    fn await_line(&mut self, limit: Duration) -> Result<usize, Problem> {
        let started = Instant::now();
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
                exit = self.child.try_wait().map_err(Problem::Io)?;
            }
        }
    }

    /// Keeps the pipes from filling until the process ends, or until `deadline`.
    pub(super) fn await_exit(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            self.inbox.stdout.clear();
            self.pipes.pump(&mut self.inbox, EXIT_POLL).ok()?;
        }
    }

    /// Waits for the process to end, and then ends all that it started. With no exit status, it
    /// was killed at the `limit`. Only the end of its stdout is kept.
    pub(super) fn finish(mut self, limit: Duration) -> io::Result<(Option<ExitStatus>, Inbox)> {
        let started = Instant::now();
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
        if !(self.inbox.stdout_ended && status.is_some_and(|status| status.success())) {
            self.read_backlog();
        }
        Ok((status, std::mem::take(&mut self.inbox)))
    }

    /// Tells the process that no more dives will come.
    pub(super) fn close_stdin(&mut self) {
        self.pipes.close_stdin();
    }

    /// Keeps an earlier dive's output out of this dive's failure.
    pub(super) fn forget_stderr(&mut self) {
        self.inbox.stderr = Tail::default();
    }

    /// Ends the process, and adds its stderr to what it did wrong.
    pub(super) fn fail(mut self, asked: Type, problem: &Problem) -> Failure {
        self.kill();
        self.read_backlog();
        Failure::new(
            problem,
            asked,
            (!self.options.show_stderr).then(|| self.inbox.stderr.text()),
        )
    }

    fn read_backlog(&mut self) {
        for _ in 0..2 * BACKLOG_CHUNKS {
            if !self.pipes.pump(&mut self.inbox, EXIT_POLL).unwrap_or(false) {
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
