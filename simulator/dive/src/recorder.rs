use crate::engine::Engine;
use isnork_snorkeler::{Cell, Letter, Note, Sighting};
use scoring::Points;

/// Watches a dive. Without one, the engine keeps no record at all.
pub trait Recorder {
    /// Called at the end of each minute, from 0 to the last, after everyone has acted.
    fn minute(&mut self, frame: &Frame);
}

impl<F: FnMut(&Frame)> Recorder for F {
    fn minute(&mut self, frame: &Frame) {
        self(frame);
    }
}

/// A creature that changed a snorkeler's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The snorkeler's index.
    pub snorkeler: usize,
    /// The creature's place in [`Ocean::creatures`](creatures::Ocean::creatures).
    pub creature: usize,
    /// Happiness gained.
    pub earned: Points,
    /// Happiness lost to danger, as a positive amount.
    pub penalty: Points,
}

/// One minute of a dive. Methods that take a snorkeler's index panic if there is no such one.
pub struct Frame<'a> {
    pub(crate) engine: &'a Engine<'a>,
    pub(crate) minute: u32,
}

impl Frame<'_> {
    /// The minute.
    pub fn minute(&self) -> u32 {
        self.minute
    }

    /// Every creature as a snorkeler would see it, in the order of
    /// [`Ocean::creatures`](creatures::Ocean::creatures).
    pub fn creatures(&self) -> impl ExactSizeIterator<Item = Sighting> {
        let positions = &self.engine.positions;
        (0..positions.len()).map(|creature| positions.sighting(creature))
    }

    /// The places in [`Self::creatures`] of those that this snorkeler sees.
    pub fn in_sight(&self, snorkeler: usize) -> impl Iterator<Item = usize> {
        let positions = &self.engine.positions;
        let cell = self.engine.cells[snorkeler];
        let sight = self.engine.setting.sight();
        (0..positions.len()).filter(move |&creature| sight.reaches(cell, positions.cell(creature)))
    }

    /// Each snorkeler's cell.
    pub fn snorkelers(&self) -> &[Cell] {
        &self.engine.cells
    }

    /// What each snorkeler pressed in this minute.
    pub fn letters(&self) -> &[Option<Letter>] {
        &self.engine.letters
    }

    /// What changed the score in this minute, ordered by snorkeler and then by creature.
    pub fn events(&self) -> &[Event] {
        self.engine.scorer.events()
    }

    /// This snorkeler's happiness so far, without any rescue penalty.
    pub fn happiness(&self, snorkeler: usize) -> Points {
        self.engine.scorer.ledger(snorkeler).total()
    }

    /// What this snorkeler has in mind, if her strategy says.
    pub fn note(&self, snorkeler: usize) -> Option<Note> {
        self.engine.snorkelers[snorkeler].note()
    }
}
