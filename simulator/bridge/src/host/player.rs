//! A program as a strategy.

use super::pool::Pool;
use super::program::Program;
use super::team::Crew;
use super::{Home, Options, StartError};
use crate::{Sleep, wire};
use isnork_snorkeler::{
    Action, Briefing, Fault, Note, Rules, Senses, Snorkeler, Space, Strategy, Team, Values, View,
};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// A program that plays over the protocol, as a [`Strategy`] named `exec:COMMAND`.
///
/// Each snorkeler has a process to herself, unless the program offers to play a whole team.
/// Processes are kept for later dives. One that breaks the protocol is killed, and its dive ends
/// with a [`Failure`](crate::Failure) as the fault.
///
/// The processes and their children end when this value and its teams are dropped, or when the
/// host ends in any way. They have the host's rights, unless their [`Home`] has a sandbox.
///
/// On Unix, the first start raises the host's soft limit on open files.
#[derive(Debug)]
pub struct Player {
    name: String,
    pool: Arc<Pool>,
    /// For a player of the course, the fields that are its parameters.
    fields: Option<Space>,
}

impl Player {
    /// What sets a command apart from a built-in strategy's name.
    pub const PREFIX: &str = "exec:";

    /// Runs `command` and asks for its parameters.
    ///
    /// The command is split into words at spaces, with quotes as in a POSIX shell. No shell runs
    /// it, so nothing is expanded. On Windows a backslash stands for itself.
    pub fn start(command: &str, options: Options) -> Result<Self, StartError> {
        Self::start_in(command, &Home::default(), options)
    }

    /// Like [`Self::start`], in this folder and sandbox.
    pub fn start_in(command: &str, home: &Home, options: Options) -> Result<Self, StartError> {
        let program = Program::new(Self::words(command)?, home)?;
        Self::launch(format!("{}{command}", Self::PREFIX), program, options, None)
    }

    pub(super) fn launch(
        name: String,
        program: Program,
        options: Options,
        fields: Option<Space>,
    ) -> Result<Self, StartError> {
        let pool = Arc::new(Pool::new(program, options)?);
        Ok(Self { name, pool, fields })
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
        self.pool.started()
    }

    /// Whether one process plays a whole team.
    pub fn shares_a_process(&self) -> bool {
        self.pool.is_shared()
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
        let declared = self.pool.greeting.parameters(rules);
        self.fields.as_ref().unwrap_or(declared).clone()
    }

    fn is_repeatable(&self) -> bool {
        self.fields.is_none()
    }

    fn apart(&self) -> Option<Result<Arc<dyn Strategy>, Fault>> {
        // The course's players rely on the static fields that they share.
        (self.shares_a_process() && self.fields.is_none()).then(|| {
            let (name, program) = (self.name.clone(), self.pool.program.clone());
            let options = self.pool.options.separate_processes(true);
            Ok(Arc::new(Self::launch(name, program, options, None)?) as _)
        })
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let (pool, briefing, values) = (Arc::clone(&self.pool), briefing.clone(), values.clone());
        let latest = RefCell::new(Weak::<RefCell<Crew>>::new());
        let remote = move |seat| {
            // A team can be played again, and its new snorkelers are then a new crew.
            let forming = (latest.borrow().upgrade()).filter(|crew| !crew.borrow().has_begun());
            let crew = forming.unwrap_or_else(|| {
                let grid = briefing.setting().grid();
                Rc::new(RefCell::new(Crew::new(Arc::clone(&pool), grid)))
            });
            latest.replace(Rc::downgrade(&crew));
            let dive = wire::write_dive(&briefing, &values, &seat);
            let member = crew.borrow_mut().join(seat.index(), dive);
            Remote {
                crew,
                member,
                sleep: Sleep::default(),
                is_awake: None,
                note: None,
            }
        };
        Team::new(remote).with_senses(Senses::Preview)
    }
}

/// A snorkeler whose mind is in another process.
struct Remote {
    crew: Rc<RefCell<Crew>>,
    member: usize,
    sleep: Sleep,
    /// Known from this minute's preview until she acts.
    is_awake: Option<bool>,
    note: Option<Note>,
}

impl Snorkeler for Remote {
    fn preview(&mut self, view: &View) -> Result<(), Fault> {
        if *self.is_awake.insert(!self.sleep.skips(view)) {
            self.crew.borrow_mut().show(self.member, view)?;
        }
        Ok(())
    }

    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        // A team that wraps her need not pass previews on.
        if self.is_awake.is_none() {
            self.preview(view)?;
        }
        if self.is_awake.take() == Some(false) {
            return Ok(Action::WAIT);
        }
        let answer = self.crew.borrow_mut().answer(self.member, view)?;
        self.sleep.until(answer.sleep_until);
        self.note = answer.note;
        Ok(answer.action)
    }

    fn note(&self) -> Option<Note> {
        self.note.clone()
    }
}
