//! The creatures of one dive with all of their moves, which are either drawn from a seed or
//! scripted.

use crate::Board;
use crate::streams::stream;
use crate::walk::Walker;
use ocean_core::{Cell, Direction, Grid, LAST_MINUTE};
use rand::Rng;

/// One individual creature in an [`Ocean`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Creature {
    /// The index of the creature's species in [`Board::species`].
    pub species: usize,
    /// The creature's number within its species, counting from 0.
    pub id: u32,
    /// The creature's cell in minute 0.
    pub start: Cell,
}

/// Converts a byte from [`Ocean::step_codes`] to the direction of a creature's step. Returns `None`
/// for code 0, which means that the creature completed no step in that minute.
#[inline]
pub fn decode_step(code: u8) -> Option<Direction> {
    // Code 0 wraps round to an index that is out of range.
    let index = usize::from(code).wrapping_sub(1);
    Direction::ALL.get(index).copied()
}

/// Returns the step code for `direction`. This is the inverse of [`decode_step`].
fn encode_step(direction: Direction) -> u8 {
    direction.index() as u8 + 1
}

/// The species, starting cell and moves of one creature, for [`Ocean::scripted`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    species: usize,
    start: Cell,
    steps: Vec<Direction>,
}

impl Script {
    /// Returns the script of a creature that starts at `start`, takes `steps` without a pause from
    /// minute 0, and then stays still.
    ///
    /// `species` is an index into [`Board::species`].
    pub fn new(species: usize, start: Cell, steps: impl IntoIterator<Item = Direction>) -> Self {
        Self {
            species,
            start,
            steps: steps.into_iter().collect(),
        }
    }
}

/// The reason why [`Ocean::scripted`] rejected its scripts. Each variant holds the index of the
/// script at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScriptError {
    /// The script's species index is not on the board.
    #[error("script {0} is of a species that the board does not have")]
    UnknownSpecies(usize),
    /// The script would give its species more individuals than the species' maximum count.
    #[error("script {0} is one more than its species' largest count")]
    TooMany(usize),
    /// The script starts off the grid, or one of its steps leaves the grid.
    #[error("script {0} leaves the grid")]
    OffGrid(usize),
}

/// The creatures of one dive, with every step that they take.
///
/// Creatures ignore snorkelers, so their steps are computed once, before any team plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ocean {
    board: Board,
    grid: Grid,
    /// The number of individuals of each species.
    counts: Vec<u32>,
    creatures: Vec<Creature>,
    /// A table of step codes in row-major order, with a row for each minute and a column for each
    /// creature. [`Self::step_codes`] defines the codes.
    step_codes: Vec<u8>,
}

impl Ocean {
    /// Generates a random ocean: draws the count of each species, places the creatures, and
    /// computes their walks.
    ///
    /// The result depends only on the three arguments.
    pub fn generate(board: &Board, grid: Grid, seed: u64) -> Self {
        let mut rng = stream(b"isnork ocean, version 1.", seed);
        let d = grid.d() as i32;

        let mut placements = Vec::new();
        // The index of each moving creature, and the direction that it faces at the start.
        let mut movers = Vec::new();
        for (species_index, species) in board.species().iter().enumerate() {
            let count = rng.random_range(species.min_count..=species.max_count);
            for _ in 0..count {
                if species.moves {
                    let facing = Direction::ALL[rng.random_range(0..8_u32) as usize];
                    movers.push((placements.len(), facing));
                }
                let start = Cell::new(rng.random_range(-d..=d), rng.random_range(-d..=d));
                placements.push((species_index, start));
            }
        }

        let mut ocean = Self::without_steps(board, grid, placements);
        let row_length = ocean.creatures.len();
        let mut walker = Walker::new(rng);
        for (creature, facing) in movers {
            let start = ocean.creatures[creature].start;
            let column = &mut ocean.step_codes[creature..];
            walker.walk(grid, start, facing, column, row_length);
        }
        ocean
    }

    /// Returns an ocean with one creature for each script. Use it to replay a recorded dive, or to
    /// test a strategy in a known situation.
    ///
    /// Within each species, creatures get their ids in the order of their scripts.
    ///
    /// # Errors
    ///
    /// Returns an error if a script does not fit the board or leaves the grid.
    pub fn scripted(board: &Board, grid: Grid, scripts: &[Script]) -> Result<Self, ScriptError> {
        // An ocean orders its creatures by species. `order` has each creature's script index.
        let mut order: Vec<usize> = (0..scripts.len()).collect();
        order.sort_by_key(|&index| scripts[index].species);
        if let Some(&last) = order.last()
            && scripts[last].species >= board.species().len()
        {
            return Err(ScriptError::UnknownSpecies(last));
        }

        let placements = order
            .iter()
            .map(|&index| (scripts[index].species, scripts[index].start));
        let mut ocean = Self::without_steps(board, grid, placements);
        let row_length = ocean.creatures.len();

        for (creature, &index) in order.iter().enumerate() {
            let script = &scripts[index];
            if ocean.creatures[creature].id >= board.species()[script.species].max_count {
                return Err(ScriptError::TooMany(index));
            }
            if !grid.contains(script.start) {
                return Err(ScriptError::OffGrid(index));
            }

            let mut cell = script.start;
            let mut minute = 0;
            for &direction in &script.steps {
                cell = grid
                    .step(cell, direction)
                    .ok_or(ScriptError::OffGrid(index))?;
                minute += direction.minutes() as usize;
                // A step that ends after the last minute has no row, and is left out.
                if let Some(code) = ocean.step_codes.get_mut(minute * row_length + creature) {
                    *code = encode_step(direction);
                }
            }
        }
        Ok(ocean)
    }

    /// Returns an ocean in which no creature moves yet. `placements` gives each creature's species
    /// index and starting cell, and must be sorted by species.
    fn without_steps(
        board: &Board,
        grid: Grid,
        placements: impl IntoIterator<Item = (usize, Cell)>,
    ) -> Self {
        let mut counts = vec![0; board.species().len()];
        let creatures: Vec<Creature> = placements
            .into_iter()
            .map(|(species, start)| {
                let id = counts[species];
                counts[species] += 1;
                Creature { species, id, start }
            })
            .collect();
        let step_codes = vec![0; creatures.len() * (LAST_MINUTE as usize + 1)];
        Self {
            board: board.clone(),
            grid,
            counts,
            creatures,
            step_codes,
        }
    }

    /// Returns the board from which the creatures were drawn.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the grid on which the creatures live.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Returns the number of individuals of each species in this dive, in the board's order.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// Returns every creature, ordered by species and then by id.
    #[inline]
    pub fn creatures(&self) -> &[Creature] {
        &self.creatures
    }

    /// Returns a code for each creature that says which step it completes in `minute`.
    ///
    /// The code is 0 if the creature completes no step, and otherwise the [index](Direction::index)
    /// of the step's direction plus 1. [`decode_step`] converts a code to a direction. The codes
    /// are plain bytes so that an engine can process them with SIMD instructions.
    ///
    /// `minute` must be at most [`LAST_MINUTE`].
    #[inline]
    pub fn step_codes(&self, minute: u32) -> &[u8] {
        let row_length = self.creatures.len();
        &self.step_codes[minute as usize * row_length..][..row_length]
    }

    /// Returns one creature's cell in each minute, from 0 to [`LAST_MINUTE`]. `creature` is an
    /// index into [`Self::creatures`].
    pub fn path(&self, creature: usize) -> impl Iterator<Item = Cell> {
        (0..=LAST_MINUTE).scan(self.creatures[creature].start, move |cell, minute| {
            if let Some(step) = decode_step(self.step_codes(minute)[creature]) {
                *cell = cell.step(step);
            }
            Some(*cell)
        })
    }
}
