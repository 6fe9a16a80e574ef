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
    pub fn deed(&self) -> String {
        let step = self
            .action
            .step
            .map_or("no step".to_owned(), |step| format!("step {step}"));
        let letter = self
            .action
            .letter
            .map_or("no letter".to_owned(), |letter| format!("letter {letter}"));
        format!("{step} and {letter}")
    }
}

pub struct Log {
    pub turns: Vec<Turn>,
    pub outcome: Outcome,
}

impl Log {
    pub fn of(case: &Case, player: &dyn Strategy) -> Result<Self, DiveError> {
        let team = player.team(case.dive.briefing(), &case.values);
        let turns = Rc::new(RefCell::new(Vec::new()));
        let shared = Rc::clone(&turns);
        // Without previews, snorkelers are asked one by one, so each turn's time is her own.
        let watched = Team::new(move |seat| Watched {
            index: seat.index(),
            snorkeler: team.snorkeler(seat),
            turns: Rc::clone(&shared),
        });
        let outcome = case.dive.play(&watched)?;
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
            .find(|(one, other)| one.action != other.action)
    }
}

struct Watched {
    index: usize,
    snorkeler: Box<dyn Snorkeler>,
    turns: Rc<RefCell<Vec<Turn>>>,
}

impl Snorkeler for Watched {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let started = Instant::now();
        let action = self.snorkeler.act(view)?;
        let (snorkeler, minute, cell) = (self.index, view.minute(), view.cell());
        self.turns.borrow_mut().push(Turn {
            snorkeler,
            minute,
            cell,
            action,
            time: started.elapsed(),
        });
        Ok(action)
    }
}
