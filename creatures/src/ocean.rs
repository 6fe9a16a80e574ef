use crate::Board;
use crate::streams::stream;
use crate::walk::Walker;
use ocean_core::{Cell, Direction, Grid, LAST_MINUTE};
use rand::Rng;

/// One individual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Creature {
    /// The place of its species on the board.
    pub species: usize,
    /// Its number within the species, from 0.
    pub id: u32,
    /// Its cell at minute 0.
    pub start: Cell,
}

/// The direction that one of [`Ocean::step_codes`] stands for.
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

/// One creature's part in a [scripted](Ocean::scripted) ocean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    species: usize,
    start: Cell,
    steps: Vec<Direction>,
}

impl Script {
    /// An individual of `species` that takes `steps` back to back from minute 0, then rests.
    pub fn new(species: usize, start: Cell, steps: impl IntoIterator<Item = Direction>) -> Self {
        Self {
            species,
            start,
            steps: steps.into_iter().collect(),
        }
    }
}

/// Why scripts make no ocean. The number is the script's place in the list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScriptError {
    /// A species that the board does not have.
    #[error("script {0} is of a species that the board does not have")]
    UnknownSpecies(usize),
    /// More individuals than the species' largest count.
    #[error("script {0} is one more than its species' largest count")]
    TooMany(usize),
    /// A cell off the grid.
    #[error("script {0} leaves the grid")]
    OffGrid(usize),
}

/// Everything that the creatures do in one dive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ocean {
    board: Board,
    grid: Grid,
    counts: Vec<u32>,
    creatures: Vec<Creature>,
    /// A row for each minute, with a column for each creature.
    step_codes: Vec<u8>,
}

impl Ocean {
    /// Draws the counts, places the creatures and walks them. Nothing else affects the result.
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

    /// An ocean whose creatures follow scripts: for recorded dives, and for testing a strategy.
    ///
    /// Within a species, ids follow the order of the scripts.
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

    /// The board that the creatures come from.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The grid that they live on.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// How many individuals each species has in this dive.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// Every creature, ordered by species and then by id.
    #[inline]
    pub fn creatures(&self) -> &[Creature] {
        &self.creatures
    }

    /// The step that each creature completes in `minute`, which is at most [`LAST_MINUTE`]:
    /// 0 for none, or else the direction's index plus one. Plain bytes suit vector instructions.
    #[inline]
    pub fn step_codes(&self, minute: u32) -> &[u8] {
        let row_length = self.creatures.len();
        &self.step_codes[minute as usize * row_length..][..row_length]
    }

    /// The cell in each minute of the creature at this place in [`Self::creatures`].
    pub fn path(&self, creature: usize) -> impl Iterator<Item = Cell> {
        (0..=LAST_MINUTE).scan(self.creatures[creature].start, move |cell, minute| {
            if let Some(step) = decode_step(self.step_codes(minute)[creature]) {
                *cell = cell.step(step);
            }
            Some(*cell)
        })
    }
}
