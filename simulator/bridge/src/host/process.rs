//! Runs one child process: sends it lines, and reads its answers within a time limit.

use super::clock::{Stopwatch, WAKE_INTERVAL};
use super::failure::{
    Failure, MAX_LINE_BYTES, Problem, StartError, describe_stack, is_shortage, quote,
};
use super::guard::Guard;
use super::pipes::{Output, Pipes, SystemPipes};
use super::program::Program;
use super::resources::{self, Account, Cause, Holder};
use super::stderr::Stderr;
use super::{Options, python, sandbox};
use crate::wire::{Flaw, MessageType};
use isnork_snorkeler::Shortage;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, io};

/// How long the host waits for a failing process to reveal more: its exit status, the rest of its
/// output, or a JVM's stack.
const DIAGNOSIS_TIME: Duration = Duration::from_secs(2);
/// How often the host checks whether a process that is about to end has ended.
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(2);
/// The limit on reads when the host drains output that is already waiting in a pipe. This many
/// reads empty a full pipe, so the limit only matters for a process that writes without end.
const BACKLOG_READS: usize = 16;

/// A running child process. Dropping it kills the process and all of its descendants.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    /// Kills the descendants when it is dropped. It is `None` once the process has been killed.
    guard: Option<Guard>,
    pipes: SystemPipes,
    output: Output,
    /// The messages that have been queued, but not yet flushed.
    queued: Vec<u8>,
    /// The number of messages whose answers have not been read yet.
    outstanding_answers: usize,
    /// Whether a message could not be sent, because the process had not read the earlier ones.
    has_stopped_reading: bool,
    shows_stderr: bool,
    is_java: bool,
    /// The first word of the process's command.
    program_name: String,
    is_confined: bool,
    /// The record of what the process takes from the machine.
    account: Account,
}

/// The result of running a process to its end.
pub(super) struct Finished {
    /// The exit status, or `None` if the process was killed at the time limit.
    pub(super) status: Option<ExitStatus>,
    pub(super) output: Output,
    /// What the machine ran out of, if that is why the process did not succeed.
    pub(super) shortage: Option<String>,
}

impl Process {
    pub(super) fn spawn(program: &Program, options: Options) -> Result<Self, StartError> {
        let (mut command, confinement) = program.command().map_err(sandbox_error)?;
        let (temp_folder, supervision) = confinement
            .map(|confinement| (confinement.temp_folder, confinement.supervision))
            .unzip();
        let temp_path = temp_folder.as_ref().map(|folder| folder.path().to_owned());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let spawned = Guard::spawn(&mut command, temp_folder);
        let spawn_error = |cause| spawn_error(program, &command, cause);
        let (mut child, guard) = spawned.map_err(spawn_error)?;

        let holder = Holder {
            name: program.label(),
            group: guard.group(),
            temp_folder: temp_path,
        };
        let attach = || {
            let account = Account::open(holder)?;
            if let Some(supervision) = supervision {
                supervision.start(&child)?;
            }
            Ok((account, SystemPipes::take(&mut child)?))
        };
        let (account, pipes) = match attach() {
            Ok(attached) => attached,
            Err(cause) => {
                let error = spawn_error(cause);
                let _ = child.kill();
                let _ = child.wait();
                return Err(error);
            }
        };

        let mut output = Output::default();
        if options.show_stderr {
            output.stderr.forward_with_prefix(String::new());
        }
        Ok(Self {
            child,
            guard: Some(guard),
            pipes,
            output,
            queued: Vec::new(),
            outstanding_answers: 0,
            has_stopped_reading: false,
            shows_stderr: options.show_stderr,
            is_java: program.is_java(),
            program_name: program.words[0].clone(),
            is_confined: program.home.sandbox.is_some(),
            account,
        })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(super) fn is_java(&self) -> bool {
        self.is_java
    }

    pub(super) fn stderr(&mut self) -> &mut Stderr {
        &mut self.output.stderr
    }

    /// Marks the end of the process's start-up, by which time a runtime has started its threads.
    pub(super) fn end_start_up(&self) {
        self.account.count_threads(self.child.id());
    }

    /// Marks the start of a dive. A shortage affects only the dives during which it happens.
    pub(super) fn begin_dive(&mut self) {
        self.account.begin_dive();
    }

    /// Sends a message, waits up to `limit` for the answer, and parses the answer with `parse`.
    pub(super) fn ask<T>(
        &mut self,
        message: &[u8],
        limit: Duration,
        parse: impl FnOnce(&[u8]) -> Result<T, Flaw>,
    ) -> Result<T, Problem> {
        self.queue(message);
        self.flush();
        self.receive(limit, parse)
    }

    /// Adds a message to those that the next [`Self::flush`] sends.
    pub(super) fn queue(&mut self, message: &[u8]) {
        self.queue_batch(message, 1);
    }

    /// Like [`Self::queue`], but for a message that gets this number of `answers`.
    pub(super) fn queue_batch(&mut self, message: &[u8], answers: usize) {
        self.queued.extend_from_slice(message);
        self.outstanding_answers += answers;
    }

    /// Starts to send the queued messages, without blocking.
    pub(super) fn flush(&mut self) {
        let was_accepted = self.pipes.send(std::mem::take(&mut self.queued));
        if !was_accepted {
            self.has_stopped_reading = true;
        }
    }

    /// Waits up to `limit` for the next answer, and parses it with `parse`.
    pub(super) fn receive<T>(
        &mut self,
        limit: Duration,
        parse: impl FnOnce(&[u8]) -> Result<T, Flaw>,
    ) -> Result<T, Problem> {
        if self.has_stopped_reading {
            return Err(Problem::NotReading);
        }

        let length = self.await_line(limit)?;
        if let Some(shortage) = self.account.shortage() {
            return Err(Problem::Io(io::Error::other(shortage)));
        }
        let line = &self.output.stdout[..length];
        let answer = parse(line).map_err(|flaw| Problem::BadLine {
            line: quote(line),
            flaw,
        });
        self.output.stdout.drain(..=length);
        self.outstanding_answers = self.outstanding_answers.saturating_sub(1);

        if self.shows_stderr {
            // What the process printed before this answer must appear under the current label.
            self.read_backlog(Duration::ZERO);
        }
        answer
    }

    /// Waits up to `timeout` for the next answer, and returns whether the process is still working
    /// on it. An answer that arrives is left for [`Self::receive`].
    pub(super) fn is_busy_after(&mut self, timeout: Duration) -> bool {
        self.outstanding_answers > 0
            && !self.has_stopped_reading
            && matches!(self.await_line(timeout), Err(Problem::Late { .. }))
    }

    /// Reads and discards the actions that the process has yet to send, so that it can be reused in
    /// another dive.
    pub(super) fn discard_outstanding_answers(&mut self, deadline: Instant) -> Result<(), Problem> {
        while self.outstanding_answers > 0 {
            let time_left = deadline.saturating_duration_since(Instant::now());
            self.receive(time_left, |line| MessageType::Action.expect_in(line))?;
        }
        Ok(())
    }

    /// Sets the label, such as `snorkeler 2, minute 117`, that goes before each forwarded line of
    /// the process's stderr. This does nothing unless stderr is being shown.
    pub(super) fn label_stderr(&mut self, label: fmt::Arguments) {
        if self.shows_stderr {
            self.output
                .stderr
                .forward_with_prefix(format!("[{label}] "));
        }
    }

    /// Waits until the unread stdout starts with a complete line, and returns the length of that
    /// line without its newline.
    fn await_line(&mut self, limit: Duration) -> Result<usize, Problem> {
        let stopwatch = Stopwatch::start();
        // The number of bytes at the start of stdout that are known to contain no newline.
        let mut line_length = 0;
        let mut overdue_reads = 0;
        let mut exit_status = None;

        loop {
            let stdout = &self.output.stdout;
            let newline = stdout[line_length..].iter().position(|&byte| byte == b'\n');
            line_length = newline.map_or(stdout.len(), |offset| line_length + offset);
            if line_length > MAX_LINE_BYTES {
                return Err(Problem::LineTooLong {
                    start: quote(stdout),
                });
            }
            if newline.is_some() {
                return Ok(line_length);
            }
            if self.output.stdout_ended {
                return Err(match self.await_exit(Instant::now() + DIAGNOSIS_TIME) {
                    Some(status) => Problem::Exited(status),
                    None => Problem::ClosedStdout,
                });
            }

            let time_left = match exit_status {
                Some(_) => Duration::ZERO,
                None => limit.saturating_sub(stopwatch.elapsed()),
            };
            let made_progress = self
                .pipes
                .transfer(&mut self.output, time_left.min(WAKE_INTERVAL))
                .map_err(Problem::Io)?;

            if time_left.is_zero() {
                // Output that is already in the pipes still counts, since the host itself may have
                // been too busy to read it in time.
                overdue_reads += 1;
                if !made_progress || overdue_reads > BACKLOG_READS {
                    return Err(match exit_status {
                        Some(status) => Problem::Exited(status),
                        None => Problem::Late {
                            limit,
                            unfinished: quote(&self.output.stdout),
                        },
                    });
                }
            } else if !made_progress {
                // The process may have ended although its children keep its pipes open.
                exit_status = self.child.try_wait().map_err(Problem::Io)?;
            }
        }
    }

    /// Waits for the process to end, and returns its exit status, or `None` at the `deadline`.
    /// Meanwhile its stdout is discarded, so that a full pipe cannot block it.
    pub(super) fn await_exit(&mut self, deadline: Instant) -> Option<ExitStatus> {
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                self.read_backlog(Duration::ZERO);
                return status;
            }
            self.output.stdout.clear();
            self.pipes
                .transfer(&mut self.output, EXIT_POLL_INTERVAL)
                .ok()?;
        }
    }

    /// Closes stdin, waits up to `limit` for the process to end, and then kills the process and its
    /// descendants. Of a very long stdout, only the end is kept.
    pub(super) fn finish(mut self, limit: Duration) -> io::Result<Finished> {
        let stopwatch = Stopwatch::start();
        self.close_stdin();

        let status = loop {
            let status = self.child.try_wait()?;
            if status.is_some() || stopwatch.elapsed() >= limit {
                break status;
            }
            // The exit does not wake this thread, so it has to poll. The interval grows with the
            // time that has passed, which keeps the delay to a sixteenth of the running time.
            let timeout = (stopwatch.elapsed() / 16).min(WAKE_INTERVAL);
            self.pipes.transfer(&mut self.output, timeout)?;
            if self.output.stdout.len() > MAX_LINE_BYTES {
                self.output.stdout.drain(..MAX_LINE_BYTES / 2);
            }
        };
        let succeeded = status.is_some_and(|status| status.success());
        let reading = (!succeeded).then(|| self.account.read());
        self.kill();

        let has_all_it_needs = succeeded && self.output.stdout_ended && !self.shows_stderr;
        if !has_all_it_needs {
            self.read_backlog(EXIT_POLL_INTERVAL);
        }
        let cause =
            reading.map(|reading| self.account.cause_of_failure(&reading, &self.last_words()));
        let shortage = match cause {
            Some(Cause::Shortage(shortage)) => Some(shortage),
            _ => None,
        };
        Ok(Finished {
            status,
            output: std::mem::take(&mut self.output),
            shortage,
        })
    }

    /// Reads until the process closes its stdout, for at most [`DIAGNOSIS_TIME`]. Returns all the
    /// stdout that has not already been consumed as an answer.
    pub(super) fn remaining_stdout(&mut self) -> &[u8] {
        let deadline = Instant::now() + DIAGNOSIS_TIME;
        while !self.output.stdout_ended && Instant::now() < deadline {
            let transferred = self.pipes.transfer(&mut self.output, EXIT_POLL_INTERVAL);
            if transferred.is_err() {
                break;
            }
        }
        &self.output.stdout
    }

    /// Closes the process's stdin, which tells a player that no more dives will come.
    pub(super) fn close_stdin(&mut self) {
        self.pipes.close_stdin();
    }

    /// Discards the stderr collected so far, so that a failure in a later dive does not quote the
    /// output of earlier dives.
    pub(super) fn forget_stderr(&mut self) {
        if !self.shows_stderr {
            self.output.stderr = Stderr::default();
        }
    }

    /// Kills the process, and returns a failure that describes `problem` and quotes the process's
    /// stderr. `asked` is the type of the message that got no valid answer.
    ///
    /// If the machine has run out of something, the player is not to blame. The result is then a
    /// [`Shortage`].
    pub(super) fn fail(
        mut self,
        asked: MessageType,
        problem: &Problem,
    ) -> Result<Failure, Shortage> {
        let reading = self.account.read();
        let hangs = matches!(problem, Problem::Late { .. } | Problem::DiveTooLong(_));
        if hangs {
            self.account.check_processor();
        }
        let stack = if hangs && self.is_java {
            self.java_stack()
        } else if hangs {
            let program = self.program_name.clone();
            python::stack(&mut self, &program)
        } else {
            None
        };
        self.kill();
        self.read_backlog(EXIT_POLL_INTERVAL);

        let mut failure = Failure::of_player(problem, asked, self.output.stderr.last_lines());
        let output = format!("{failure}\n{}", self.last_words());
        failure.remark = match self.account.cause_of_failure(&reading, &output) {
            Cause::Shortage(shortage) => return Err(Shortage(shortage)),
            Cause::Limit(limit) => Some(limit),
            Cause::Player if stack.is_none() && self.is_confined => {
                sandbox::denial_hint(&failure.to_string())
            }
            Cause::Player => stack,
        };
        Ok(failure)
    }

    /// Returns the unread stdout and the end of the stderr. A JVM reports its troubles on both.
    fn last_words(&self) -> String {
        let stderr = self.output.stderr.last_lines().unwrap_or_default();
        format!("{}\n{stderr}", String::from_utf8_lossy(&self.output.stdout))
    }

    /// Returns the top of the stack of a JVM's main thread, without the frames of the JDK and of
    /// the course host. A JVM prints the stacks of all its threads to stdout when it gets SIGQUIT.
    fn java_stack(&mut self) -> Option<String> {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process};
            kill_process(Pid::from_child(&self.child), Signal::QUIT).ok()?;
        }

        let started = Instant::now();
        let mut is_in_main_thread = false;
        let mut frames = Vec::new();
        while let Ok(length) = self.await_line(DIAGNOSIS_TIME.checked_sub(started.elapsed())?) {
            let line = quote(&self.output.stdout[..length]);
            self.output.stdout.drain(..=length);

            let is_players_frame = line.starts_with("at ")
                && !line.contains("(java.base")
                && !line.contains("isnork.sim.Host");
            if !is_in_main_thread {
                is_in_main_thread = line.starts_with("\"main\"");
            } else if line.is_empty() {
                break;
            } else if is_players_frame {
                frames.push(line);
            }
        }

        describe_stack(&frames)
    }

    /// Reads what is waiting in stdout and stderr, until both have been quiet for `timeout`.
    pub(super) fn read_backlog(&mut self, timeout: Duration) {
        for _ in 0..2 * BACKLOG_READS {
            let transferred = self.pipes.transfer(&mut self.output, timeout);
            if !transferred.unwrap_or(false) {
                break;
            }
        }
    }

    /// Kills the process and its descendants. An error only means that it has already ended.
    fn kill(&mut self) {
        let _ = self.child.kill();
        self.guard = None;
        let _ = self.child.wait();
    }
}

/// Explains why a sandbox could not be set up. That is never the player's fault.
fn sandbox_error(cause: io::Error) -> StartError {
    let message = format!("cannot set up a sandbox: {cause}");
    StartError::Shortage(resources::shortage_behind(&message).unwrap_or(message))
}

/// Explains why `command` could not start a process of `program`.
fn spawn_error(program: &Program, command: &Command, cause: io::Error) -> StartError {
    if is_shortage(&cause)
        && let Some(shortage) = resources::shortage_behind(&cause.to_string())
    {
        return StartError::Shortage(shortage);
    }

    let name = program.words[0].clone();
    if program.home.sandbox.is_some()
        && cause.kind() == io::ErrorKind::PermissionDenied
        && let Some(needed) = sandbox::path_to_allow(Path::new(command.get_program()))
    {
        return StartError::Denied {
            program: name,
            needed,
        };
    }
    StartError::Spawn {
        program: name,
        cause,
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
