//! One process of a player: a line in, a line out, in time.

use super::clock::{PULSE, Stopwatch};
use super::failure::{Failure, MAX_LINE_BYTES, Problem, StartError, quote};
use super::guard::Tether;
use super::pipes::{Inbox, Pipes, SystemPipes};
use super::program::Program;
use super::stderr::Tail;
use super::{Options, sandbox};
use crate::wire::{Flaw, Type};
use std::process::{Child, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, io};
use tempfile::TempDir;

/// How long a process that has closed its stdout gets to show how it ends.
const LAST_WORDS: Duration = Duration::from_secs(2);
const EXIT_POLL: Duration = Duration::from_millis(2);
/// More chunks than a pipe holds, so that only a flood is cut short.
const BACKLOG_CHUNKS: usize = 16;
const SHOWN_FRAMES: usize = 8;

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
    is_java: bool,
    /// The temporary folder of a confined process.
    scratch: Option<TempDir>,
}

impl Process {
    pub(super) fn spawn(program: &Program, options: Options) -> Result<Self, StartError> {
        let refused = |cause| StartError::Spawn {
            program: program.words[0].clone(),
            cause,
        };
        let (mut command, scratch) = program.command().map_err(refused)?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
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
            is_java: program.is_java(),
            scratch,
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

    /// Returns the stdout that has not been taken as an answer, once the process has closed its
    /// stdout or has had [`LAST_WORDS`] to do so.
    pub(super) fn remaining_stdout(&mut self) -> &[u8] {
        let deadline = Instant::now() + LAST_WORDS;
        while !self.inbox.stdout_ended && Instant::now() < deadline {
            if self.pipes.pump(&mut self.inbox, EXIT_POLL).is_err() {
                break;
            }
        }
        &self.inbox.stdout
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
        let hangs = matches!(problem, Problem::Late { .. } | Problem::DiveTooLong(_));
        let stack = (hangs && self.is_java).then(|| self.java_stack());
        self.kill();
        self.read_backlog(EXIT_POLL);
        let mut failure = Failure::new(problem, asked, self.inbox.stderr.text());
        let denial = self
            .scratch
            .as_ref()
            .map(|_| sandbox::hint(&failure.to_string()));
        failure.remark = stack.flatten().or(denial.flatten());
        failure
    }

    /// Where a JVM's main thread is. On SIGQUIT, a JVM prints all of its threads to stdout.
    fn java_stack(&mut self) -> Option<String> {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process};
            kill_process(Pid::from_child(&self.child), Signal::QUIT).ok()?;
        }
        let (started, mut frames) = (Instant::now(), None::<Vec<String>>);
        while let Ok(length) = self.await_line(LAST_WORDS.checked_sub(started.elapsed())?) {
            let line = quote(&Vec::from_iter(self.inbox.stdout.drain(..=length)));
            let is_own = !line.contains("(java.base") && !line.contains("isnork.sim.Host");
            match &mut frames {
                None => frames = line.starts_with("\"main\"").then(Vec::new),
                Some(_) if line.is_empty() => break,
                Some(frames) if line.starts_with("at ") && is_own => frames.push(line),
                Some(_) => {}
            }
        }
        let frames = frames.filter(|it| !it.is_empty())?;
        let shown = frames[..frames.len().min(SHOWN_FRAMES)].join("\n  | ");
        Some(format!("it was busy:\n  | {shown}"))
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
