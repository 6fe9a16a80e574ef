//! Starts a player's processes, and keeps them between dives so that they can be reused.

use super::clock::DiveClock;
use super::course::jvm;
use super::failure::{Problem, is_shortage};
use super::process::Process;
use super::program::Program;
use super::{Options, StartError};
use crate::wire::{self, Greeting, MessageType};
use isnork_snorkeler::{Fault, Shortage};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long processes get to save their logs and profiles after their stdin has been closed.
const SHUTDOWN_TIME: Duration = Duration::from_secs(1);

/// The idle processes of one player, and what is needed to start more. All threads share the pool.
///
/// Dropping the pool closes each idle process's stdin, and kills those that do not exit in time.
#[derive(Debug)]
pub(super) struct Pool {
    pub(super) program: Program,
    pub(super) options: Options,
    /// The `hello` message of the player's first process. Every later process must send the same.
    pub(super) greeting: Greeting,
    idle: Mutex<Vec<Process>>,
    /// Whether the idle processes have played dives. Until then, only the first process is idle.
    are_idle_used: AtomicBool,
    processes_started: AtomicUsize,
}

impl Pool {
    /// Starts the first process, and reads its `hello`.
    pub(super) fn new(program: Program, options: Options) -> Result<Self, StartError> {
        let (process, greeting) = start_process(&program, options)?;
        Ok(Self {
            program,
            options,
            greeting,
            idle: Mutex::new(vec![process]),
            are_idle_used: AtomicBool::new(false),
            processes_started: AtomicUsize::new(1),
        })
    }

    pub(super) fn processes_started(&self) -> usize {
        self.processes_started.load(Ordering::Relaxed)
    }

    /// Returns whether one process plays a whole team.
    pub(super) fn shares_a_process(&self) -> bool {
        self.greeting.plays_team && !self.options.separate_processes
    }

    /// Sends `message`, the `dive` message for snorkeler number `index`, to one of the player's
    /// processes. Returns that process once it has answered `ready`.
    ///
    /// The message goes to `shared` if her team already has a shared process. Otherwise it goes to
    /// an idle process, or to a new one.
    pub(super) fn send_dive(
        &self,
        shared: Option<Process>,
        index: usize,
        message: &[u8],
        clock: &mut DiveClock,
    ) -> Result<Process, Fault> {
        let mut send = |process: &mut Process| {
            process.label_stderr(format_args!("snorkeler {index}, briefing"));
            clock.charge(self.options.time_to_start(), |limit| {
                process.ask(message, limit, wire::read_ready)
            })
        };

        if shared.is_none() {
            while let Some(mut process) = self.take_idle() {
                process.begin_dive();
                match send(&mut process) {
                    Ok(()) => return Ok(process),
                    // A player that exits after each dive is slow, but is not wrong. If this were a
                    // failure, the number of threads would decide which dives fail.
                    Err(Problem::Exited(status)) if status.success() => {}
                    Err(problem) => return Err(into_fault(process, MessageType::Dive, problem)),
                }
            }
        }

        let mut process = match shared {
            Some(process) => process,
            None => self.start_another()?,
        };
        match send(&mut process) {
            Ok(()) => Ok(process),
            Err(problem) => Err(into_fault(process, MessageType::Dive, problem)),
        }
    }

    /// Returns a process that has not played any dive. If one has to be started, it takes the place
    /// of an idle process, so that the number of processes does not grow.
    pub(super) fn take_unused(&self) -> Result<Process, Fault> {
        if let Some(mut process) = self.take_idle() {
            if !self.are_idle_used.load(Ordering::SeqCst) {
                process.begin_dive();
                return Ok(process);
            }
            process.close_stdin();
            process.await_exit(Instant::now() + SHUTDOWN_TIME);
        }
        self.start_another()
    }

    /// Keeps a process for a later dive.
    pub(super) fn take_back(&self, mut process: Process) {
        process.forget_stderr();
        self.are_idle_used.store(true, Ordering::SeqCst);
        self.lock_idle().push(process);
    }

    fn take_idle(&self) -> Option<Process> {
        self.lock_idle().pop()
    }

    fn lock_idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts one more process, and checks that its `hello` matches the first process's.
    fn start_another(&self) -> Result<Process, Fault> {
        self.processes_started.fetch_add(1, Ordering::Relaxed);
        match start_process(&self.program, self.options) {
            Ok((process, greeting)) if greeting == self.greeting => Ok(process),
            Ok((process, _)) => Err(into_fault(
                process,
                MessageType::Hello,
                Problem::ChangedHello,
            )),
            Err(StartError::Failed(failure)) => Err(failure.into()),
            Err(error) if error.is_shortage() => Err(Shortage(error.to_string()).into()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut idle = self.lock_idle();
        for process in idle.iter_mut() {
            process.label_stderr(format_args!("end"));
            process.close_stdin();
        }

        let deadline = Instant::now() + SHUTDOWN_TIME;
        for mut process in idle.drain(..) {
            process.await_exit(deadline);
        }
    }
}

/// Starts a process, and exchanges `hello` messages with it.
fn start_process(program: &Program, options: Options) -> Result<(Process, Greeting), StartError> {
    let mut process = Process::spawn(program, options)?;
    process.label_stderr(format_args!("start-up"));

    let hello = wire::write_hello();
    let problem = match process.ask(&hello, options.time_to_start(), Greeting::read) {
        Ok(greeting) => {
            process.end_start_up();
            return Ok((process, greeting));
        }
        Err(problem) => problem,
    };

    let mut jvm_error = None;
    if program.is_course_host
        && let Problem::BadLine { line, .. } = &problem
    {
        let stdout = [line.as_bytes(), b"\n", process.remaining_stdout()].concat();
        jvm_error = jvm::start_failure(&stdout);
    }
    Err(match process.fail(MessageType::Hello, &problem) {
        Ok(failure) => jvm_error.map_or(failure.into(), StartError::from),
        Err(Shortage(shortage)) => StartError::Shortage(shortage),
    })
}

/// Kills a process that gave no valid answer, and returns the fault that ends its dive.
///
/// The fault is a [`Shortage`] if the machine ran out of resources. Otherwise it is the player's
/// [`Failure`](crate::Failure).
pub(super) fn into_fault(process: Process, asked: MessageType, problem: Problem) -> Fault {
    match problem {
        Problem::Io(error) if is_shortage(&error) => Shortage(error.to_string()).into(),
        problem => match process.fail(asked, &problem) {
            Ok(failure) => failure.into(),
            Err(shortage) => shortage.into(),
        },
    }
}
