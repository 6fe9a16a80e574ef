//! A program as a strategy.

use super::failure::{Problem, is_shortage};
use super::process::Process;
use super::{Options, StartError};
use crate::wire::{self, Answer, Greeting, Type};
use isnork_snorkeler::{
    Action, Briefing, Fault, Grid, Note, Rules, Shortage, Snorkeler, Space, Strategy, Team, Values,
    View,
};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long processes get to save their logs and profiles once their input has ended.
const FAREWELL: Duration = Duration::from_secs(1);

/// A program that plays over the protocol, as a [`Strategy`] named `exec:COMMAND`.
///
/// Each snorkeler has a process to herself, which is kept for a later dive. One that breaks the
/// protocol is killed, and its dive ends with a [`Failure`](crate::Failure) as the fault.
///
/// The processes and their children end when this value and its teams are dropped, or when the
/// host ends in any way. This is no sandbox: they run with the host's rights.
///
/// On Unix, the first start raises the host's soft limit on open files.
#[derive(Debug)]
pub struct Player {
    name: String,
    pool: Arc<Pool>,
}

impl Player {
    /// What sets a command apart from a built-in strategy's name.
    pub const PREFIX: &str = "exec:";

    /// Runs `command` and asks for its parameters.
    ///
    /// The command is split into words at spaces, with quotes as in a POSIX shell. No shell runs
    /// it, so nothing is expanded. On Windows a backslash stands for itself.
    pub fn start(command: &str, options: Options) -> Result<Self, StartError> {
        Self::launch(command, None, options)
    }

    /// Like [`Self::start`], with `folder` as the processes' working folder. Relative paths in the
    /// command start there.
    pub fn start_in(command: &str, folder: &Path, options: Options) -> Result<Self, StartError> {
        let whole = std::path::absolute(folder.join("."))
            .ok()
            .filter(|it| it.is_dir());
        let whole = whole.ok_or_else(|| StartError::NoFolder(folder.to_owned()))?;
        Self::launch(command, Some(whole), options)
    }

    fn launch(
        command: &str,
        folder: Option<PathBuf>,
        options: Options,
    ) -> Result<Self, StartError> {
        let words = Self::words(command)?;
        let (process, greeting) = greet(&words, folder.as_deref(), options)?;
        let pool = Pool {
            words,
            folder,
            options,
            greeting,
            idle: Mutex::new(vec![process]),
            started: AtomicUsize::new(1),
        };
        Ok(Self {
            name: format!("{}{command}", Self::PREFIX),
            pool: Arc::new(pool),
        })
    }

    /// The words of a command, as [`Self::start`] splits it.
    pub fn words(command: &str) -> Result<Vec<String>, StartError> {
        let escaped = if cfg!(windows) {
            command.replace('\\', r"\\")
        } else {
            command.to_owned()
        };
        shell_words::split(&escaped).map_err(|_| StartError::OpenQuote)
    }

    /// How many processes have been started so far.
    pub fn processes_started(&self) -> usize {
        self.pool.started.load(Ordering::Relaxed)
    }
}

impl Strategy for Player {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.pool.greeting.description
    }

    fn parameters(&self, rules: Rules) -> Space {
        self.pool.greeting.parameters(rules).clone()
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let (pool, briefing, values) = (Arc::clone(&self.pool), briefing.clone(), values.clone());
        let spent = Rc::default();
        Team::new(move |seat| Remote {
            pool: Arc::clone(&pool),
            grid: briefing.setting().grid(),
            dive: Some(wire::write_dive(&briefing, &values, &seat)),
            spent: Rc::clone(&spent),
            process: None,
            note: None,
        })
    }
}

fn greet(
    words: &[String],
    folder: Option<&Path>,
    options: Options,
) -> Result<(Process, Greeting), StartError> {
    let mut process = Process::spawn(words, folder, options)?;
    match process.ask(
        Type::Hello,
        wire::write_hello(),
        &Cell::default(),
        Greeting::read,
    ) {
        Ok(greeting) => Ok((process, greeting)),
        Err(problem) => Err(process.fail(Type::Hello, &problem).into()),
    }
}

/// Ends a process that gave no valid answer, and says whose fault that is.
fn fault(process: Process, asked: Type, problem: Problem) -> Fault {
    match problem {
        Problem::Io(error) if is_shortage(&error) => Shortage(error.to_string()).into(),
        problem => process.fail(asked, &problem).into(),
    }
}

/// The processes that are between dives, and how to make more.
#[derive(Debug)]
struct Pool {
    words: Vec<String>,
    folder: Option<PathBuf>,
    options: Options,
    greeting: Greeting,
    idle: Mutex<Vec<Process>>,
    started: AtomicUsize,
}

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A process that has answered this `dive` message.
    fn brief(&self, dive: &[u8], spent: &Cell<Duration>) -> Result<Process, Fault> {
        loop {
            let kept = self.idle().pop();
            let was_kept = kept.is_some();
            let mut process = kept.map_or_else(|| self.start_another(), Ok)?;
            match process.ask(Type::Dive, dive.to_vec(), spent, wire::read_ready) {
                Ok(()) => return Ok(process),
                // Leaving after a dive is only slow. Were it a failure, which dives fail would
                // depend on the number of threads.
                Err(Problem::Exited(status)) if was_kept && status.success() => {}
                Err(problem) => return Err(fault(process, Type::Dive, problem)),
            }
        }
    }

    fn start_another(&self) -> Result<Process, Fault> {
        self.started.fetch_add(1, Ordering::Relaxed);
        match greet(&self.words, self.folder.as_deref(), self.options) {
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
        idle.iter_mut().for_each(Process::close_stdin);
        let deadline = Instant::now() + FAREWELL;
        for mut process in idle.drain(..) {
            process.await_exit(deadline);
        }
    }
}

/// A snorkeler whose mind is in another process.
struct Remote {
    pool: Arc<Pool>,
    grid: Grid,
    /// Sent in her first turn: there it can fail, and teammates start one at a time, so that none
    /// spends its start-up limit waiting for the others.
    dive: Option<Vec<u8>>,
    /// The time that the whole team has taken in this dive.
    spent: Rc<Cell<Duration>>,
    process: Option<Process>,
    note: Option<Note>,
}

impl Snorkeler for Remote {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if let Some(dive) = self.dive.take() {
            self.process = Some(self.pool.brief(&dive, &self.spent)?);
        }
        let mut process = self
            .process
            .take()
            .ok_or("the player has failed earlier in this dive")?;
        match process.ask(Type::Turn, wire::write_turn(view), &self.spent, |line| {
            Answer::read(line, view, self.grid)
        }) {
            Ok(Answer { action, note }) => {
                (self.process, self.note) = (Some(process), note);
                Ok(action)
            }
            Err(problem) => Err(fault(process, Type::Turn, problem)),
        }
    }

    fn note(&self) -> Option<Note> {
        self.note.clone()
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.forget_stderr();
            self.pool.idle().push(process);
        }
    }
}
