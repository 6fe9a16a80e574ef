//! The [`Convention`] trait, with the types that a convention is built from, encodes and returns.

use crate::{Letter, Word};
use ocean_core::{Cell, Direction};

/// The facts about one species that the built-in conventions use to assign words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures {
    pub(crate) happiness: u32,
    pub(crate) max_count: u32,
    pub(crate) moves: bool,
    pub(crate) initial: Option<Letter>,
}

impl Figures {
    /// Describes a species that is worth `happiness`, does not move, and has at most `max_count`
    /// individuals.
    ///
    /// If either number is 0, the built-in conventions give the species no word.
    pub const fn new(happiness: u32, max_count: u32) -> Self {
        Self {
            happiness,
            max_count,
            moves: false,
            initial: None,
        }
    }

    /// Sets whether the species moves. A [`Codebook`](crate::Codebook) encodes headings only for
    /// moving species.
    #[must_use]
    pub const fn moves(self, moves: bool) -> Self {
        Self { moves, ..self }
    }

    /// Sets the letter that people would expect for the species, such as C for clam.
    /// [`SpeciesLetters`](crate::SpeciesLetters) uses that letter if it is free.
    #[must_use]
    pub const fn initial(self, initial: Option<Letter>) -> Self {
        Self { initial, ..self }
    }
}

/// Returns the indices of the species that can pay anything, sorted with the most happiness per
/// individual first.
pub(crate) fn rank_by_value(species: &[Figures]) -> Vec<usize> {
    let mut ranked: Vec<usize> = (0..species.len())
        .filter(|&index| species[index].happiness > 0 && species[index].max_count > 0)
        .collect();
    ranked.sort_by(|&a, &b| {
        // Cross-multiplying compares the two ratios of happiness to count without rounding.
        let a_value = u64::from(species[a].happiness) * u64::from(species[b].max_count);
        let b_value = u64::from(species[b].happiness) * u64::from(species[a].max_count);
        b_value.cmp(&a_value)
    });
    ranked
}

/// A message that says "I see this creature".
///
/// Only the species is required. A convention may drop or round the other fields, so a decoded
/// report can hold less than the report that was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The index of the creature's species in the briefing.
    pub species: usize,
    /// The creature's id within its species, if the report includes it.
    pub id: Option<u32>,
    /// The creature's cell minus the sender's cell, if the report includes a position. Both cells
    /// are from the minute of the word's first letter.
    pub offset: Option<Cell>,
    /// The direction of the creature's last completed step, if the report includes it.
    pub heading: Option<Direction>,
}

impl Report {
    /// Returns a report that names only a species, by its index in the briefing.
    #[inline]
    pub const fn of(species: usize) -> Self {
        Self {
            species,
            id: None,
            offset: None,
            heading: None,
        }
    }

    /// Sets the creature's id within its species.
    #[inline]
    #[must_use]
    pub const fn id(self, id: u32) -> Self {
        Self {
            id: Some(id),
            ..self
        }
    }

    /// Sets the creature's position, as an offset from the sender's cell.
    #[inline]
    #[must_use]
    pub const fn offset(self, offset: Cell) -> Self {
        Self {
            offset: Some(offset),
            ..self
        }
    }

    /// Sets the direction of the creature's last completed step. `None` means that it is unknown.
    #[inline]
    #[must_use]
    pub const fn heading(self, heading: Option<Direction>) -> Self {
        Self { heading, ..self }
    }
}

/// The result of decoding a sequence of letters with [`Convention::read`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// The letters are a complete word, which carries this report.
    Report(Report),
    /// The letters are the start of a word, so more letters are needed.
    Unfinished,
    /// The letters are neither a word nor the start of a word.
    Nonsense,
}

/// An agreement on how to encode reports as words.
///
/// The words must form a prefix code: no word may be the start of another word. A listener then
/// knows where each word ends, and a speaker needs no pause between words.
/// [`check_round_trip`](crate::check_round_trip) tests that, and that the words mean what was said.
pub trait Convention: Send + Sync {
    /// Encodes `report` as a word. Returns `None` if this convention cannot express the report.
    fn spell(&self, report: &Report) -> Option<Word>;

    /// Decodes the letters that a sender has pressed so far, which may be only the start of a word.
    fn read(&self, word: &Word) -> Reading;

    /// Returns the cell in which `report` places its creature, given that the sender was at `from`.
    ///
    /// By default, that is `from` plus the report's offset, or `from` itself if there is no offset.
    #[inline]
    fn locate(&self, report: &Report, from: Cell) -> Cell {
        from + report.offset.unwrap_or_default()
    }

    /// Returns the largest possible distance, in cells, between a creature's true cell and the cell
    /// that its word names.
    ///
    /// A word without an offset names the sender's cell, so its error can be as large as the sight
    /// radius.
    fn position_error(&self) -> f64;

    /// Returns the first minute in which a word may begin. The default is 0.
    ///
    /// Listeners ignore words that begin earlier. A team can use those minutes to press a test
    /// letter, which shows whether the iSnork is muted.
    #[inline]
    fn first_minute(&self) -> u32 {
        0
    }
}
