//! A record of all that a team did in one dive.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use isnork_dive::{DiveError, Outcome};
use isnork_snorkeler::{Action, Cell, Fault, Snorkeler, Strategy, Team, View};

use super::cases::Case;

pub struct Turn {
    pub snorkeler: usize,
    pub minute: u32,
    pub cell: Cell,
    pub action: Action,
    pub time: Duration,
}

impl Turn {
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

pub struct Log {
    pub turns: Vec<Turn>,
    pub outcome: Outcome,
}

impl Log {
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

    /// The first turn in which two plays of one dive part. Up to it, both saw the same.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<(&'a Turn, &'a Turn)> {
        self.turns
            .iter()
            .zip(&other.turns)
            .find(|(ours, theirs)| ours.action != theirs.action)
    }
}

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
