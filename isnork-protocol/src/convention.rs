use crate::{Letter, Word};
use ocean_core::{Cell, Direction};

/// What a convention needs to know about one species.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures {
    pub(crate) happiness: u32,
    pub(crate) max_count: u32,
    pub(crate) moves: bool,
    pub(crate) initial: Option<Letter>,
}

impl Figures {
    /// A fixed species with at most `max_count` individuals. With none, it gets no word.
    pub const fn new(happiness: u32, max_count: u32) -> Self {
        Self {
            happiness,
            max_count,
            moves: false,
            initial: None,
        }
    }

    /// Sets whether it moves.
    #[must_use]
    pub const fn moves(self, moves: bool) -> Self {
        Self { moves, ..self }
    }

    /// Sets the letter that people would expect for it, such as C for clam.
    #[must_use]
    pub const fn initial(self, initial: Option<Letter>) -> Self {
        Self { initial, ..self }
    }
}

/// The species that are worth a word, with the most happiness per individual first.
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

/// "I see this creature." A convention carries as much of it as it has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The place of the species in the briefing.
    pub species: usize,
    /// The individual.
    pub id: Option<u32>,
    /// Its cell, less the sender's cell at the word's first letter.
    pub offset: Option<Cell>,
    /// Its last completed step.
    pub heading: Option<Direction>,
}

impl Report {
    /// A report of the species alone.
    #[inline]
    pub const fn of(species: usize) -> Self {
        Self {
            species,
            id: None,
            offset: None,
            heading: None,
        }
    }

    /// Adds the individual.
    #[inline]
    #[must_use]
    pub const fn id(self, id: u32) -> Self {
        Self {
            id: Some(id),
            ..self
        }
    }

    /// Adds where it is, from the sender.
    #[inline]
    #[must_use]
    pub const fn offset(self, offset: Cell) -> Self {
        Self {
            offset: Some(offset),
            ..self
        }
    }

    /// Sets its heading.
    #[inline]
    #[must_use]
    pub const fn heading(self, heading: Option<Direction>) -> Self {
        Self { heading, ..self }
    }
}

/// What some letters amount to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// A whole word.
    Report(Report),
    /// The start of a word.
    Unfinished,
    /// No word starts like this.
    Nonsense,
}

/// A way to spell reports. No word is the start of another, so words need no pause between them.
pub trait Convention: Send + Sync {
    /// The word for `report`, or `None` if the convention cannot say it.
    fn spell(&self, report: &Report) -> Option<Word>;

    /// What the letters so far mean.
    fn read(&self, word: &Word) -> Reading;

    /// The cell that a report names, if its sender was at `from`.
    #[inline]
    fn locate(&self, report: &Report, from: Cell) -> Cell {
        from + report.offset.unwrap_or_default()
    }

    /// The furthest, in cells, that a creature can be from where a word puts it. A report
    /// without an offset puts it at the sender.
    fn position_error(&self) -> f64;

    /// The first minute in which a word may begin. Earlier letters only test the iSnork.
    #[inline]
    fn first_minute(&self) -> u32 {
        0
    }
}
