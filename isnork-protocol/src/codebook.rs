//! The built-in convention whose words name an individual creature and its position.

use crate::convention::rank_by_value;
use crate::lattice::Lattice;
use crate::{Convention, Figures, Letter, Reading, Report, Word};
use ocean_core::{Cell, Direction, Grid, Sight};

/// The base in which a word's letters are read as the digits of a number, with A as 0.
const BASE: u64 = Letter::COUNT as u64;
/// The number of heading codes: 0 for an unknown heading, and 1 to 8 for the directions.
const HEADINGS: u32 = 9;
/// The most individuals of one species that a codebook can tell apart. Higher ids cannot be
/// reported. With this limit, a word's index among its species' words fits in 32 bits.
const MAX_INDIVIDUALS: u32 = 1 << 20;

/// A convention whose words carry a creature's species, id and position, and sometimes its heading.
///
/// A word is a number in base 26, and each species owns a range of numbers. The codebook first
/// finds the shortest length that has enough words for all species. Three letters are enough for
/// about 200 individuals, and five for the largest board. Spare numbers then go to the species
/// with the most happiness per individual: first to add a heading to their words, and then to
/// shorten their words by one letter.
///
/// Positions are exact if the sight radius r is below 6. With a larger radius, they are rounded to
/// a coarser lattice. A species that pays nothing gets no words.
#[derive(Clone, Debug, PartialEq)]
pub struct Codebook {
    lattice: Lattice,
    /// The grid to which decoded positions are clamped, if [`Self::within`] has set one.
    grid: Option<Grid>,
    /// The range of words of each species that has any. Species with shorter words come first, as
    /// in any canonical prefix code.
    blocks: Vec<Block>,
    /// For each species, its index in `blocks`, or `None` if it has no words.
    block_by_species: Vec<Option<u32>>,
    /// For each length from 0 letters up, the boundaries that tell whether a sequence of that many
    /// letters is a word, the start of a word, or unused.
    limits: [Limits; Word::MAX_LETTERS + 1],
}

/// The range of words that report one species. Read as numbers in base 26, the words are
/// consecutive.
///
/// The block has a word for each combination of creature id, heading and rounded position (lattice
/// point). The word's number is
/// `first_number + (id * headings + heading) * lattice points + point`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Block {
    species: usize,
    individuals: u32,
    /// The number of heading codes: [`HEADINGS`] if the words carry a heading, and otherwise 1.
    headings: u32,
    /// The number of letters in each word.
    length: usize,
    /// The block's first word, read as a number in base 26.
    first_number: u64,
    /// The [`sort_key`] of the first word.
    first_key: u64,
}

impl Block {
    fn word_count(&self, lattice: &Lattice) -> u64 {
        u64::from(self.individuals * self.headings * lattice.point_count())
    }

    /// Returns how many more words this block would need if its words also gave the creature's
    /// heading. The block must not have headings yet.
    fn cost_of_headings(&self, lattice: &Lattice) -> u64 {
        self.word_count(lattice) * u64::from(HEADINGS - 1)
    }
}

/// The two boundaries that divide the letter sequences of one length into words, starts of longer
/// words, and unused sequences. A sequence is compared by reading it as a number in base 26.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Limits {
    /// A letter sequence whose value in base 26 is below this number is a complete word, or starts
    /// with a shorter word.
    words_end: u64,
    /// A letter sequence whose value in base 26 is at least `words_end`, and below this number, is
    /// the start of a longer word. Higher values are unused.
    prefixes_end: u64,
}

/// Returns a key that orders words by their length, and then by `number`, their value in base 26.
#[inline]
fn sort_key(length: usize, number: u64) -> u64 {
    (length as u64) << 56 | number
}

impl Codebook {
    /// Builds the codebook for the given species, for snorkelers who can see as far as `sight`.
    pub fn new(species: &[Figures], sight: Sight) -> Self {
        let lattice = Lattice::new(sight);
        let mut blocks = plan_blocks(species, &lattice);
        blocks.sort_by_key(|block| block.length);

        // Number the words from the shortest to the longest. Multiplying by the base at each new
        // length skips every sequence that starts with a shorter word.
        let mut limits = [Limits::default(); Word::MAX_LETTERS + 1];
        let mut block_by_species = vec![None; species.len()];
        let mut next_number = 0;
        for (length, limit) in limits.iter_mut().enumerate() {
            next_number *= BASE;
            for (index, block) in blocks.iter_mut().enumerate() {
                if block.length == length {
                    block.first_number = next_number;
                    block.first_key = sort_key(length, next_number);
                    next_number += block.word_count(&lattice);
                    block_by_species[block.species] = Some(index as u32);
                }
            }
            limit.words_end = next_number;
        }

        // Drop one letter at a time from the highest number, to find the prefixes that are in use.
        for limit in limits.iter_mut().rev() {
            limit.prefixes_end = next_number;
            next_number = next_number.div_ceil(BASE);
        }

        Self {
            lattice,
            grid: None,
            blocks,
            block_by_species,
            limits,
        }
    }

    /// Makes [`Convention::locate`] clamp the cells that it returns to `grid`.
    ///
    /// Without a grid, a rounded position can lie just beyond the edge of the ocean.
    #[must_use]
    pub fn within(self, grid: Grid) -> Self {
        Self {
            grid: Some(grid),
            ..self
        }
    }
}

/// Chooses the length of each species' words, and whether they carry a heading.
///
/// Returns a block for each species that can pay, with the most happiness per individual first. The
/// blocks' `first_number` and `first_key` are not set yet.
fn plan_blocks(species: &[Figures], lattice: &Lattice) -> Vec<Block> {
    let mut blocks: Vec<Block> = rank_by_value(species)
        .into_iter()
        .map(|index| Block {
            species: index,
            individuals: species[index].max_count.min(MAX_INDIVIDUALS),
            headings: 1,
            length: 0,
            first_number: 0,
            first_key: 0,
        })
        .collect();

    let needed: u64 = blocks.iter().map(|block| block.word_count(lattice)).sum();
    let max_length = Word::MAX_LETTERS as u32;
    let mut length = (1..max_length)
        .find(|&length| BASE.pow(length) >= needed)
        .unwrap_or(max_length);

    // Very short words get one more letter if the most valuable moving species would otherwise
    // have no room for its heading.
    if length < 3
        && let Some(best_mover) = blocks.iter().find(|block| species[block.species].moves)
        && needed + best_mover.cost_of_headings(lattice) > BASE.pow(length)
    {
        length += 1;
    }

    let mut spare = BASE.pow(length).saturating_sub(needed);
    for block in &mut blocks {
        block.length = length as usize;
        let cost = block.cost_of_headings(lattice);
        if species[block.species].moves && cost <= spare {
            spare -= cost;
            block.headings = HEADINGS;
        }
    }
    for block in &mut blocks {
        // A word that is one letter shorter uses up all 26 sequences that start with it.
        let cost = block.word_count(lattice) * (BASE - 1);
        if block.length > 1 && cost <= spare {
            spare -= cost;
            block.length -= 1;
        }
    }
    blocks
}

impl Convention for Codebook {
    fn spell(&self, report: &Report) -> Option<Word> {
        let block_index = self
            .block_by_species
            .get(report.species)
            .copied()
            .flatten()?;
        let block = &self.blocks[block_index as usize];
        let id = report.id.filter(|&id| id < block.individuals)?;
        let heading = match report.heading {
            Some(direction) if block.headings == HEADINGS => direction.index() as u32 + 1,
            _ => 0,
        };
        let point = self.lattice.nearest_point(report.offset?)?;

        let number = (id * block.headings + heading) * self.lattice.point_count() + point;
        Word::from_number(block.first_number + u64::from(number), block.length)
    }

    #[inline(always)]
    fn read(&self, word: &Word) -> Reading {
        let length = word.letters().len();
        let number = word.number();
        let limits = self.limits[length];
        if number >= limits.words_end {
            return if number < limits.prefixes_end {
                Reading::Unfinished
            } else {
                Reading::Nonsense
            };
        }

        // The word belongs to the last block that starts at or before it.
        let key = sort_key(length, number);
        let blocks_before = self.blocks.partition_point(|block| block.first_key <= key);
        let block = match self.blocks[..blocks_before].last() {
            Some(block) if block.length == length => block,
            _ => return Reading::Nonsense,
        };

        let number_in_block = (number - block.first_number) as u32;
        let point = number_in_block % self.lattice.point_count();
        let id_and_heading = number_in_block / self.lattice.point_count();
        let id = id_and_heading / block.headings;
        let heading_code = (id_and_heading % block.headings) as usize;
        // Code 0 wraps round to an index that is out of range, which gives no heading.
        let heading = Direction::ALL.get(heading_code.wrapping_sub(1)).copied();

        let report = Report::of(block.species)
            .id(id)
            .offset(self.lattice.offset(point))
            .heading(heading);
        Reading::Report(report)
    }

    #[inline]
    fn locate(&self, report: &Report, from: Cell) -> Cell {
        let cell = from + report.offset.unwrap_or_default();
        match self.grid {
            Some(grid) => grid.clamp(cell),
            None => cell,
        }
    }

    fn position_error(&self) -> f64 {
        self.lattice.max_error()
    }
}
