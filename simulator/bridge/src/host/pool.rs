//! The processes that are between dives, and how to make more.

use super::clock::Clock;
use super::course::jvm;
use super::failure::{Problem, is_shortage};
use super::process::Process;
use super::program::Program;
use super::{Options, StartError};
use crate::wire::{self, Greeting, Type};
use isnork_snorkeler::{Fault, Shortage};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long processes get to save their logs and profiles once their input has ended.
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct Pool {
    pub(super) program: Program,
    pub(super) options: Options,
    pub(super) greeting: Greeting,
    idle: Mutex<Vec<Process>>,
    started: AtomicUsize,
}

impl Pool {
    /// Starts the first process.
    pub(super) fn new(program: Program, options: Options) -> Result<Self, StartError> {
        let (process, greeting) = greet(&program, options)?;
        Ok(Self {
            program,
            options,
            greeting,
            idle: Mutex::new(vec![process]),
            started: AtomicUsize::new(1),
        })
    }

    pub(super) fn started(&self) -> usize {
        self.started.load(Ordering::Relaxed)
    }

    /// Whether one process plays a whole team.
    pub(super) fn is_shared(&self) -> bool {
        self.greeting.plays_team && !self.options.separate_processes
    }

    /// A process that has answered this snorkeler's `dive` message: her team's, if one is given.
    pub(super) fn brief(
        &self,
        mut teams: Option<Process>,
        index: usize,
        dive: &[u8],
        clock: &mut Clock,
    ) -> Result<Process, Fault> {
        loop {
            let kept = teams.is_none().then(|| self.idle().pop()).flatten();
            let was_kept = kept.is_some();
            let mut process = (teams.take().or(kept)).map_or_else(|| self.start_another(), Ok)?;
            process.label_stderr(format_args!("snorkeler {index}, briefing"));
            let ask = |limit| process.ask(dive, limit, wire::read_ready);
            match clock.time(self.options.time_to_start(), ask) {
                Ok(()) => return Ok(process),
                // Leaving after a dive is only slow. Were it a failure, which dives fail would
                // depend on the number of threads.
                Err(Problem::Exited(status)) if was_kept && status.success() => {}
                Err(problem) => return Err(fault(process, Type::Dive, problem)),
            }
        }
    }

    /// Takes a process back for a later dive.
    pub(super) fn keep(&self, mut process: Process) {
        process.forget_stderr();
        self.idle().push(process);
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start_another(&self) -> Result<Process, Fault> {
        self.started.fetch_add(1, Ordering::Relaxed);
        match greet(&self.program, self.options) {
            Ok((process, greeting)) if greeting == self.greeting => Ok(process),
            Ok((process, _)) => Err(process.fail(Type::Hello, &Problem::ChangedHello).into()),
            Err(StartError::Failed(failure)) => Err(failure.into()),
            Err(error) if error.is_shortage() => Err(Shortage(error.to_string()).into()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut idle = self.idle();
        for process in idle.iter_mut() {
            process.label_stderr(format_args!("end"));
            process.close_stdin();
        }
        let deadline = Instant::now() + FAREWELL;
        for mut process in idle.drain(..) {
            process.await_exit(deadline);
        }
    }
}

fn greet(program: &Program, options: Options) -> Result<(Process, Greeting), StartError> {
    let mut process = Process::spawn(program, options)?;
    process.label_stderr(format_args!("start-up"));
    match process.ask(
        &wire::write_hello(),
        options.time_to_start(),
        Greeting::read,
    ) {
        Ok(greeting) => Ok((process, greeting)),
        Err(problem) => {
            if program.is_course_host
                && let Problem::BadLine { line, .. } = &problem
            {
                let stdout = [line.as_bytes(), b"\n", process.remaining_stdout()].concat();
                if let Some(error) = jvm::start_failure(&stdout) {
                    return Err(error.into());
                }
            }
            Err(process.fail(Type::Hello, &problem).into())
        }
    }
}

/// Ends a process that gave no valid answer, and says whose fault that is.
pub(super) fn fault(process: Process, asked: Type, problem: Problem) -> Fault {
    match problem {
        Problem::Io(error) if is_shortage(&error) => Shortage(error.to_string()).into(),
        problem => process.fail(asked, &problem).into(),
    }
}
