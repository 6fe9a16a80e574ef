//! Plays a dive one minute at a time, under the caller's control.

use crate::engine::Engine;
use crate::{Dive, DiveError, Outcome};
use isnork_snorkeler::{LAST_MINUTE, Seat, Team, View};
use scoring::Points;

/// A dive in progress that the caller advances one minute at a time.
///
/// The dive pauses in each minute after the sightings have been scored, and before any snorkeler
/// acts. Methods that take a snorkeler's index panic if the index is out of range.
pub struct Stepper<'a> {
    engine: Engine<'a>,
    minute: u32,
    is_over: bool,
}

impl<'a> Stepper<'a> {
    /// Starts `dive` with `team`, and pauses in minute 0.
    ///
    /// # Errors
    ///
    /// Returns [`DiveError::TooLarge`] if the team refuses the dive.
    pub fn new(dive: &'a Dive, team: &Team) -> Result<Self, DiveError> {
        let mut engine = Engine::new(dive, team, Seat::all(dive.seed))?;
        engine.move_and_score(0);
        Ok(Self {
            engine,
            minute: 0,
            is_over: false,
        })
    }

    /// Returns the minute in which the dive is paused.
    pub fn minute(&self) -> u32 {
        self.minute
    }

    /// Returns what `snorkeler` can observe in the current minute.
    pub fn view(&mut self, snorkeler: usize) -> View<'_> {
        self.engine.view(self.minute, snorkeler)
    }

    /// Returns the score of `snorkeler` so far, without any rescue penalty.
    pub fn happiness(&self, snorkeler: usize) -> Points {
        self.engine.scorer.ledger(snorkeler).total()
    }

    /// Lets every snorkeler act, and then advances to the next minute.
    ///
    /// Returns `None` until the snorkelers have acted in the last minute. That call and all later
    /// calls return the outcome that [`Dive::play`] would give.
    ///
    /// # Errors
    ///
    /// Returns an error if a snorkeler fails.
    pub fn step(&mut self) -> Result<Option<Outcome>, DiveError> {
        if !self.is_over {
            self.engine.decide(self.minute)?;
        }
        self.is_over = self.minute == LAST_MINUTE;
        if self.is_over {
            return Ok(Some(self.engine.outcome()));
        }
        self.minute += 1;
        self.engine.move_and_score(self.minute);
        Ok(None)
    }
}
