//! Presents a program that speaks the protocol as an ordinary [`Strategy`].

use super::pool::Pool;
use super::printing::PrintingRecord;
use super::program::Program;
use super::team::{Printouts, RemoteTeam};
use super::{Home, Options, StartError, python};
use crate::{MalformedFields, Notebook, Sleep, wire};
use isnork_snorkeler::{
    Action, Briefing, Fault, Note, Printout, Rules, Seat, Senses, Snorkeler, Space, Strategy, Team,
    Values, View,
};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// A program that plays over the protocol. It is a [`Strategy`] with the name `exec:COMMAND`.
///
/// Each snorkeler has a process of her own, unless the program offers to play a whole team in one
/// process. Processes are reused in later dives, except that a recorded dive that keeps its printouts
/// gets new ones. A process that breaks the protocol is killed, and its dive ends with a
/// [`Failure`](crate::Failure) as the fault.
///
/// The processes and their children are killed when this value and its teams have been dropped, or
/// when the host ends for any reason. They run with the host's rights, unless their [`Home`] has a
/// sandbox.
///
/// On Unix, starting the first player raises the host's soft limit on open files.
#[derive(Debug)]
pub struct Player {
    name: String,
    pool: Arc<Pool>,
    kind: PlayerKind,
    malformed_fields: MalformedFields,
    printing: Arc<PrintingRecord>,
}

/// Distinguishes the two kinds of program that a [`Player`] can run.
#[derive(Debug)]
pub(super) enum PlayerKind {
    /// The user's own command, which declares its parameters in its `hello`.
    Command,
    /// The JVM that hosts a course player. Its parameters are the Java fields that are being tuned.
    Course { parameters: Space },
}

impl Player {
    /// The prefix that marks a strategy's name as a command, as in `exec:java Starter`.
    pub const PREFIX: &str = "exec:";

    /// Runs `command`, and reads the parameters that it declares in its `hello`.
    ///
    /// The command is split into words at spaces, with quotes as in a POSIX shell. No shell runs
    /// the command, so variables and wildcards are not expanded. On Windows, a backslash is an
    /// ordinary character.
    pub fn start(command: &str, options: Options) -> Result<Self, StartError> {
        Self::start_in(command, &Home::default(), options)
    }

    /// Like [`Self::start`], but runs the command in the folder and the sandbox of `home`.
    pub fn start_in(command: &str, home: &Home, options: Options) -> Result<Self, StartError> {
        let mut program = Program::new(Self::words(command)?, home)?;
        program.environment = python::ENVIRONMENT;
        let name = format!("{}{command}", Self::PREFIX);
        Self::launch(name, program, options, PlayerKind::Command)
    }

    /// Starts the first process of `program`, reads its `hello`, and returns a player called
    /// `name`.
    pub(super) fn launch(
        name: String,
        program: Program,
        options: Options,
        kind: PlayerKind,
    ) -> Result<Self, StartError> {
        let pool = Arc::new(Pool::new(program, options)?);
        Ok(Self {
            name,
            pool,
            kind,
            malformed_fields: MalformedFields::default(),
            printing: Arc::default(),
        })
    }

    /// Splits a command into words, in the same way as [`Self::start`].
    pub fn words(command: &str) -> Result<Vec<String>, StartError> {
        let escaped = if cfg!(windows) {
            command.replace('\\', r"\\")
        } else {
            command.to_owned()
        };
        shell_words::split(&escaped).map_err(|_| StartError::OpenQuote)
    }

    /// Returns the number of processes that this player has started so far, including any that
    /// have ended.
    pub fn processes_started(&self) -> usize {
        self.pool.processes_started()
    }

    /// Returns whether one process plays all the snorkelers of a team.
    pub fn shares_a_process(&self) -> bool {
        self.pool.shares_a_process()
    }

    fn is_from_course(&self) -> bool {
        matches!(self.kind, PlayerKind::Course { .. })
    }

    /// Returns a team whose snorkelers are played by this player's processes.
    fn remote_team(&self, briefing: &Briefing, values: &Values, printouts: Printouts) -> Team {
        let pool = Arc::clone(&self.pool);
        let briefing = briefing.clone();
        let values = values.clone();
        let malformed_fields = self.malformed_fields.clone();
        let printing = Arc::clone(&self.printing);
        let latest_team = RefCell::new(Weak::<RefCell<RemoteTeam>>::new());

        let make_snorkeler = move |seat: Seat| {
            // A `Team` can be played more than once. A snorkeler who is made after the latest dive
            // has begun therefore belongs to a new dive.
            let latest = latest_team.borrow().upgrade();
            let team = match latest {
                Some(team) if !team.borrow().has_begun() => team,
                _ => Rc::new(RefCell::new(RemoteTeam::new(
                    Arc::clone(&pool),
                    *briefing.setting(),
                    printouts,
                    Arc::clone(&printing),
                ))),
            };
            latest_team.replace(Rc::downgrade(&team));

            // To the player, a user who reads its stderr is watching too.
            let is_watched = seat.is_watched() || pool.options.show_stderr;
            let dive = wire::write_dive(&briefing, &values, &seat.clone().watched(is_watched));
            let member = team.borrow_mut().join(&seat, dive);
            RemoteSnorkeler {
                team,
                member,
                sleep: Sleep::default(),
                turn: TurnState::NotPreviewed,
                notebook: Notebook::new(malformed_fields.clone()),
            }
        };
        Team::new(make_snorkeler).with_senses(Senses::Preview)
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
        match &self.kind {
            PlayerKind::Command => self.pool.greeting.parameters(rules).clone(),
            PlayerKind::Course { parameters } => parameters.clone(),
        }
    }

    fn is_repeatable(&self) -> bool {
        // A course player's generators are seeded, but it may still watch the clock. Besides, the
        // dives that earlier releases stored were not seeded, and their runs must resume.
        !self.is_from_course()
    }

    fn apart(&self) -> Option<Result<Arc<dyn Strategy>, Fault>> {
        // A course player cannot be split up, because its teammates rely on shared static fields.
        if !self.shares_a_process() || self.is_from_course() {
            return None;
        }

        let program = self.pool.program.clone();
        let options = self.pool.options.separate_processes(true);
        let launched = Self::launch(self.name.clone(), program, options, PlayerKind::Command);
        Some(match launched {
            Ok(player) => Ok(Arc::new(player)),
            Err(error) => Err(error.into()),
        })
    }

    fn take_warning(&self) -> Option<String> {
        self.malformed_fields.take_warning()
    }

    fn has_unshown_output(&self) -> bool {
        self.printing.has_unshown_output()
    }

    fn is_silent(&self) -> bool {
        self.printing.is_silent() && !self.pool.options.show_stderr
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        self.remote_team(briefing, values, Printouts::Keep)
    }

    fn team_without_printouts(&self, briefing: &Briefing, values: &Values) -> Team {
        self.remote_team(briefing, values, Printouts::Detect)
    }
}

/// How far a [`RemoteSnorkeler`] has got in the current minute.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TurnState {
    /// The snorkeler has not been shown this minute's view yet.
    NotPreviewed,
    /// The snorkeler has asked to sleep through this minute, so her process gets no `turn` message.
    Asleep,
    /// The snorkeler's `turn` message is queued or sent, and her answer has not been read yet.
    Queued,
}

/// A snorkeler whose decisions are made in another process.
struct RemoteSnorkeler {
    team: Rc<RefCell<RemoteTeam>>,
    /// The number by which `team` identifies this snorkeler. It differs from her index in the dive
    /// if another strategy controls some of her teammates.
    member: usize,
    sleep: Sleep,
    turn: TurnState,
    notebook: Notebook,
}

impl Snorkeler for RemoteSnorkeler {
    fn preview(&mut self, view: &View) -> Result<(), Fault> {
        if self.sleep.skips(view) {
            self.turn = TurnState::Asleep;
            return Ok(());
        }
        self.turn = TurnState::Queued;
        self.team.borrow_mut().queue_turn(self.member, view)
    }

    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        // A strategy that wraps this one may not pass previews on.
        if self.turn == TurnState::NotPreviewed {
            self.preview(view)?;
        }
        let is_asleep = self.turn == TurnState::Asleep;
        self.turn = TurnState::NotPreviewed;
        if is_asleep {
            return Ok(Action::WAIT);
        }

        let mut answer = self.team.borrow_mut().answer(self.member, view)?;
        self.sleep.until(answer.sleep_until);
        self.notebook.update(&mut answer, view);
        Ok(answer.action)
    }

    fn note(&self) -> Option<Note> {
        Some(self.notebook.note())
    }

    fn take_printout(&mut self) -> Option<Printout> {
        self.team.borrow().printout(self.member)
    }
}
