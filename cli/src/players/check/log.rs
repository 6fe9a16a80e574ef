//! Records every action of a team in a test dive, and how long each action took.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use isnork_dive::{DiveError, Outcome};
use isnork_snorkeler::{Action, Cell, Fault, Snorkeler, Strategy, Team, View};

use super::cases::Case;

/// One snorkeler's action in one minute.
pub struct Turn {
    /// The snorkeler's index in her team.
    pub snorkeler: usize,
    pub minute: u32,
    /// The snorkeler's cell before she acted.
    pub cell: Cell,
    pub action: Action,
    /// The time that the player took to answer.
    pub time: Duration,
}

impl Turn {
    /// Returns the action in words, such as "step N and no letter".
    pub fn describe_action(&self) -> String {
        let step = match self.action.step {
            Some(step) => format!("step {step}"),
            None => "no step".to_owned(),
        };
        let letter = match self.action.letter {
            Some(letter) => format!("letter {letter}"),
            None => "no letter".to_owned(),
        };
        format!("{step} and {letter}")
    }
}

/// A test dive that the player finished, with the log of what it did.
pub struct PlayedCase {
    pub case: Case,
    pub log: Log,
}

/// All the turns of one dive, in the order in which they were played, and the dive's outcome.
pub struct Log {
    pub turns: Vec<Turn>,
    pub outcome: Outcome,
}

impl Log {
    /// Plays the test dive `case` with `player`, and returns a log of every turn and of the
    /// outcome.
    pub fn record(case: &Case, player: &dyn Strategy) -> Result<Self, DiveError> {
        let team = player.team(case.dive.briefing(), &case.values);
        let turns = Rc::new(RefCell::new(Vec::new()));
        let shared = Rc::clone(&turns);
        // The wrapper passes on no previews. So the snorkelers are asked one at a time, and the time
        // of a turn belongs to one snorkeler alone.
        let logged_team = Team::new(move |seat| LoggedSnorkeler {
            index: seat.index(),
            snorkeler: team.snorkeler(seat),
            turns: Rc::clone(&shared),
        });
        let outcome = case.dive.play(&logged_team)?;
        Ok(Self {
            turns: turns.take(),
            outcome,
        })
    }

    /// Compares two logs of the same dive, and returns the earliest turn whose actions differ, as
    /// recorded in `self` and in `other`. Until that turn, the player's input was identical.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<(&'a Turn, &'a Turn)> {
        self.turns
            .iter()
            .zip(&other.turns)
            .find(|(ours, theirs)| ours.action != theirs.action)
    }
}

/// Wraps a snorkeler, and adds each of her turns to a list that the whole team shares.
struct LoggedSnorkeler {
    index: usize,
    snorkeler: Box<dyn Snorkeler>,
    turns: Rc<RefCell<Vec<Turn>>>,
}

impl Snorkeler for LoggedSnorkeler {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let started = Instant::now();
        let action = self.snorkeler.act(view)?;
        self.turns.borrow_mut().push(Turn {
            snorkeler: self.index,
            minute: view.minute(),
            cell: view.cell(),
            action,
            time: started.elapsed(),
        });
        Ok(action)
    }
}
