use crate::{Species, generator};
use std::sync::Arc;

/// A list of species within the game's limits. Cloning one is cheap.
///
/// Species are known by their place in the list, so two may share a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    species: Arc<[Species]>,
}

/// Why a list of species is no board. `index` counts species from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum BoardError {
    /// More than [`Board::MAX_SPECIES`] species.
    #[error("a board has at most {} species", Board::MAX_SPECIES)]
    TooManySpecies,
    /// The largest counts add up to more than [`Board::MAX_CREATURES`].
    #[error(
        "with {name:?} the board can have more than {} creatures: lower the counts",
        Board::MAX_CREATURES
    )]
    TooManyCreatures { index: usize, name: Arc<str> },
    /// A happiness above [`Board::MAX_HAPPINESS`].
    #[error(
        "{name:?} has happiness {happiness}, but the most is {}",
        Board::MAX_HAPPINESS
    )]
    Happiness {
        index: usize,
        name: Arc<str>,
        happiness: u32,
    },
    /// A range of counts that is upside down.
    #[error("{name:?} has counts from {min} to {max}: put the smaller first")]
    CountRange {
        index: usize,
        name: Arc<str>,
        min: u32,
        max: u32,
    },
}

impl BoardError {
    /// The place in the list of the species at fault.
    pub fn species_index(&self) -> usize {
        match *self {
            Self::TooManySpecies => Board::MAX_SPECIES,
            Self::TooManyCreatures { index, .. }
            | Self::Happiness { index, .. }
            | Self::CountRange { index, .. } => index,
        }
    }
}

impl Board {
    /// The most species on a board.
    pub const MAX_SPECIES: usize = 10_000;
    /// The most creatures in a dive.
    pub const MAX_CREATURES: u32 = 100_000;
    /// The largest happiness.
    pub const MAX_HAPPINESS: u32 = 1_000_000_000;

    /// Checks `species` against the limits, and stops at the first fault.
    pub fn new(species: impl IntoIterator<Item = Species>) -> Result<Self, BoardError> {
        let mut checked = Vec::new();
        let mut max_creatures = 0_u32;
        for (index, species) in species.into_iter().enumerate() {
            if index == Self::MAX_SPECIES {
                return Err(BoardError::TooManySpecies);
            }
            if species.happiness > Self::MAX_HAPPINESS {
                return Err(BoardError::Happiness {
                    index,
                    name: species.name,
                    happiness: species.happiness,
                });
            }
            if species.min_count > species.max_count {
                return Err(BoardError::CountRange {
                    index,
                    name: species.name,
                    min: species.min_count,
                    max: species.max_count,
                });
            }
            max_creatures = max_creatures.saturating_add(species.max_count);
            if max_creatures > Self::MAX_CREATURES {
                return Err(BoardError::TooManyCreatures {
                    index,
                    name: species.name,
                });
            }
            checked.push(species);
        }
        Ok(Self {
            species: checked.into(),
        })
    }

    /// A random board, the same for the same seed.
    ///
    /// It mixes common life, scattered rarities, prizes and hazards, and always has something
    /// that pays.
    pub fn generate(seed: u64) -> Self {
        Self {
            species: generator::random_species(seed).into(),
        }
    }

    /// The species, in order.
    pub fn species(&self) -> &[Species] {
        &self.species
    }

    /// Whether any dive on this board can have a ceiling above 0.
    pub fn can_pay(&self) -> bool {
        self.species
            .iter()
            .any(|species| species.happiness > 0 && species.max_count > 0)
    }
}
