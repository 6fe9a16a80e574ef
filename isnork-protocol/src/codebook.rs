use crate::convention::by_worth;
use crate::lattice::Places;
use crate::{Convention, Figures, Letter, Reading, Report, Word};
use ocean_core::{Cell, Direction, Grid, Sight};

const LETTERS: u64 = Letter::COUNT as u64;
/// Eight directions, and "unknown".
const HEADINGS: u32 = 9;
/// With this many, a word's number within its species fits 32 bits.
const MOST_INDIVIDUALS: u32 = 1 << 20;

/// Words of a few letters that carry the species, the individual and its position.
///
/// A word is a number in base 26, and each species owns a range of numbers. All species start at
/// the shortest length that holds them all: three letters for about 200 individuals, five for the
/// largest board. The room that is left goes to the species with the most happiness per
/// individual, first to add the heading and then to drop a letter.
///
/// Positions are exact while r is below 6, and rounded to a lattice beyond that. Species that pay
/// nothing get no words.
#[derive(Clone, Debug, PartialEq)]
pub struct Codebook {
    places: Places,
    grid: Option<Grid>,
    /// Short words first, as in any canonical prefix code.
    entries: Vec<Entry>,
    entry_by_species: Vec<Option<u32>>,
    /// For each length, the first number past its whole words, and the first past all starts.
    limits: [(u64, u64); Word::MAX_LETTERS + 1],
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    species: usize,
    individuals: u32,
    headings: u32,
    length: usize,
    first_number: u64,
    /// The [`rank`] of its first word.
    rank: u64,
}

/// Orders words by length, and then by number.
#[inline]
fn rank(length: usize, number: u64) -> u64 {
    (length as u64) << 56 | number
}

impl Entry {
    fn words(&self, places: &Places) -> u64 {
        u64::from(self.individuals * self.headings * places.count())
    }
}

impl Codebook {
    /// The codebook for these species, among snorkelers with this sight.
    pub fn new(species: &[Figures], sight: Sight) -> Self {
        let places = Places::new(sight);
        let mut entries = share_out_room(species, &places);
        entries.sort_by_key(|entry| entry.length);

        let mut limits = [(0, 0); Word::MAX_LETTERS + 1];
        let mut entry_by_species = vec![None; species.len()];
        let mut next_number = 0;
        for (length, limit) in limits.iter_mut().enumerate() {
            next_number *= LETTERS;
            for (index, entry) in entries
                .iter_mut()
                .enumerate()
                .filter(|(_, entry)| entry.length == length)
            {
                (entry.first_number, entry.rank) = (next_number, rank(length, next_number));
                next_number += entry.words(&places);
                entry_by_species[entry.species] = Some(index as u32);
            }
            limit.0 = next_number;
        }
        for limit in limits.iter_mut().rev() {
            limit.1 = next_number;
            next_number = next_number.div_ceil(LETTERS);
        }
        Self {
            places,
            entries,
            entry_by_species,
            limits,
            grid: None,
        }
    }

    /// Keeps the cells that words name within `grid`. Without it, a rounded position can lie just
    /// beyond the edge.
    #[must_use]
    pub fn within(self, grid: Grid) -> Self {
        Self {
            grid: Some(grid),
            ..self
        }
    }
}

/// Chooses each species' length, and whether its words carry a heading.
fn share_out_room(species: &[Figures], places: &Places) -> Vec<Entry> {
    let plain = |index: usize| Entry {
        species: index,
        individuals: species[index].max_count.min(MOST_INDIVIDUALS),
        headings: 1,
        length: 0,
        first_number: 0,
        rank: 0,
    };
    let mut entries: Vec<Entry> = by_worth(species).into_iter().map(plain).collect();
    let needed: u64 = entries.iter().map(|entry| entry.words(places)).sum();
    let longest = Word::MAX_LETTERS as u32;
    let length = (1..longest)
        .find(|&length| LETTERS.pow(length) >= needed)
        .unwrap_or(longest);
    // One letter more is worth it when it is the only way to have any headings.
    let with_headings = entries.iter().find(|entry| species[entry.species].moves);
    let wanted =
        needed + with_headings.map_or(0, |entry| entry.words(places) * u64::from(HEADINGS - 1));
    let length = length + u32::from(length < 3 && wanted > LETTERS.pow(length));

    let mut room = LETTERS.pow(length).saturating_sub(needed);
    let mut afford = |words: u64| room.checked_sub(words).map(|left| room = left).is_some();
    for entry in &mut entries {
        entry.length = length as usize;
        if species[entry.species].moves && afford(entry.words(places) * u64::from(HEADINGS - 1)) {
            entry.headings = HEADINGS;
        }
    }
    for entry in &mut entries {
        // A word that is one letter shorter takes the room of 26.
        if entry.length > 1 && afford(entry.words(places) * (LETTERS - 1)) {
            entry.length -= 1;
        }
    }
    entries
}

impl Convention for Codebook {
    fn spell(&self, report: &Report) -> Option<Word> {
        let entry = &self.entries[(*self.entry_by_species.get(report.species)?)? as usize];
        let id = report.id.filter(|&id| id < entry.individuals)?;
        let heading = report
            .heading
            .map_or(0, |heading| heading.index() as u32 + 1)
            % entry.headings;
        let place = self.places.number(report.offset?)?;
        let number = (id * entry.headings + heading) * self.places.count() + place;
        Word::from_number(entry.first_number + u64::from(number), entry.length)
    }

    #[inline(always)]
    fn read(&self, word: &Word) -> Reading {
        let (length, number) = (word.letters().len(), word.number());
        let (past_words, past_starts) = self.limits[length];
        if number >= past_words {
            return if number < past_starts {
                Reading::Unfinished
            } else {
                Reading::Nonsense
            };
        }
        let after = self
            .entries
            .partition_point(|entry| entry.rank <= rank(length, number));
        let Some(entry) = self.entries[..after]
            .last()
            .filter(|entry| entry.length == length)
        else {
            return Reading::Nonsense;
        };
        let number = (number - entry.first_number) as u32;
        let (rest, place) = (number / self.places.count(), number % self.places.count());
        let heading = Direction::ALL.get(((rest % entry.headings) as usize).wrapping_sub(1));
        let report = Report::of(entry.species)
            .id(rest / entry.headings)
            .offset(self.places.offset(place));
        Reading::Report(report.heading(heading.copied()))
    }

    #[inline]
    fn locate(&self, report: &Report, from: Cell) -> Cell {
        let cell = from + report.offset.unwrap_or_default();
        self.grid.map_or(cell, |grid| grid.clamp(cell))
    }

    fn position_error(&self) -> f64 {
        self.places.error()
    }
}
