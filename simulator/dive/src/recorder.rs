//! The hook through which replays and traces watch a dive.

use crate::engine::Engine;
use isnork_snorkeler::{Cell, Letter, Note, Printout, Sighting};
use scoring::Points;

/// An observer that is shown every minute of a dive. Any closure that takes a [`Frame`] is a
/// recorder.
///
/// A dive that is played without a recorder does no recording work.
pub trait Recorder {
    /// Receives the state of the dive at the end of a minute, after every snorkeler has acted. The
    /// engine calls this method once for each minute, in order from minute 0.
    fn minute(&mut self, frame: &Frame);

    /// Returns whether this recorder reads the snorkelers' notes and printed output, which is the
    /// default. Their seats are then [watched](isnork_snorkeler::Seat::is_watched).
    fn reads_thoughts(&self) -> bool {
        true
    }

    /// Receives what `snorkeler` has printed, when the dive has ended or her team has failed. By
    /// default the printout is discarded.
    fn printout(&mut self, _snorkeler: usize, _printout: Printout) {}
}

impl<F: FnMut(&Frame)> Recorder for F {
    fn minute(&mut self, frame: &Frame) {
        self(frame);
    }
}

/// A payment or penalty that one creature caused for one snorkeler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The index of the snorkeler whose score changed.
    pub snorkeler: usize,
    /// The creature's index in [`Ocean::creatures`](creatures::Ocean::creatures).
    pub creature: usize,
    /// The happiness that the snorkeler earned.
    pub earned: Points,
    /// The danger penalty that the snorkeler paid, as a positive amount.
    pub penalty: Points,
}

/// The full state of a dive at the end of one minute, as a [`Recorder`] sees it.
///
/// Methods that take a snorkeler's index panic if the index is out of range.
pub struct Frame<'a> {
    pub(crate) engine: &'a Engine<'a>,
    pub(crate) minute: u32,
}

impl Frame<'_> {
    /// Returns the minute that this frame shows.
    pub fn minute(&self) -> u32 {
        self.minute
    }

    /// Returns every creature in the ocean, whether or not anyone sees it, in the order of
    /// [`Ocean::creatures`](creatures::Ocean::creatures).
    pub fn creatures(&self) -> impl ExactSizeIterator<Item = Sighting> {
        let positions = &self.engine.positions;
        (0..positions.len()).map(|creature| positions.sighting(creature))
    }

    /// Returns the creatures that `snorkeler` can see, as indices into [`Self::creatures`].
    pub fn in_sight(&self, snorkeler: usize) -> impl Iterator<Item = usize> {
        let positions = &self.engine.positions;
        let cell = self.engine.cells[snorkeler];
        let sight = self.engine.setting.sight();
        (0..positions.len()).filter(move |&creature| sight.reaches(cell, positions.cell(creature)))
    }

    /// Returns each snorkeler's cell, by index.
    pub fn snorkelers(&self) -> &[Cell] {
        &self.engine.cells
    }

    /// Returns the letter that each snorkeler pressed in this minute, by index.
    pub fn letters(&self) -> &[Option<Letter>] {
        &self.engine.letters
    }

    /// Returns this minute's payments and penalties, ordered by snorkeler and then by creature.
    pub fn events(&self) -> &[Event] {
        self.engine.scorer.events()
    }

    /// Returns the score of `snorkeler` so far, without any rescue penalty.
    pub fn happiness(&self, snorkeler: usize) -> Points {
        self.engine.scorer.ledger(snorkeler).total()
    }

    /// Returns the explanation that `snorkeler` gives for her latest action, if her strategy
    /// provides one.
    pub fn note(&self, snorkeler: usize) -> Option<Note> {
        self.engine.snorkelers[snorkeler].note()
    }
}
