use crate::engine::Engine;
use crate::{Dive, DiveError, Outcome};
use isnork_snorkeler::{LAST_MINUTE, Team, View};
use scoring::Points;

/// A dive that pauses in each minute, after the scoring and before anyone acts.
///
/// Methods that take a snorkeler's index panic if there is no such one.
pub struct Stepper<'a> {
    engine: Engine<'a>,
    minute: u32,
    is_over: bool,
}

impl<'a> Stepper<'a> {
    /// Pauses in minute 0.
    pub fn new(dive: &'a Dive, team: &Team) -> Result<Self, DiveError> {
        let mut engine = Engine::new(dive, team)?;
        engine.move_and_score(0);
        Ok(Self {
            engine,
            minute: 0,
            is_over: false,
        })
    }

    /// The minute in which it has paused.
    pub fn minute(&self) -> u32 {
        self.minute
    }

    /// All that this snorkeler knows now.
    pub fn view(&mut self, snorkeler: usize) -> View<'_> {
        self.engine.view(self.minute, snorkeler)
    }

    /// Her happiness so far, without any rescue penalty.
    pub fn happiness(&self, snorkeler: usize) -> Points {
        self.engine.scorer.ledger(snorkeler).total()
    }

    /// Has everyone act, and pauses in the next minute. From the last minute on, it gives the
    /// outcome that [`Dive::play`] would.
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
