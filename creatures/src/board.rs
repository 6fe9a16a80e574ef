//! Boards, and the limits against which their species are checked.

use crate::{Species, generator};
use std::sync::Arc;

/// The list of species from which a dive's creatures are drawn.
///
/// A board is always within the game's limits, and is cheap to clone. A species is identified by
/// its index in the list, so two species may share a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    species: Arc<[Species]>,
}

/// The reason why a list of species is not a valid [`Board`].
///
/// The fields `index` and `name` identify the species at fault. Indices start at 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum BoardError {
    /// The list has more than [`Board::MAX_SPECIES`] species.
    #[error("a board has at most {} species", Board::MAX_SPECIES)]
    TooManySpecies,
    /// The maximum counts of the species add up to more than [`Board::MAX_CREATURES`].
    #[error(
        "with {name:?} the board can have more than {} creatures: lower the counts",
        Board::MAX_CREATURES
    )]
    TooManyCreatures { index: usize, name: Arc<str> },
    /// A species has a happiness above [`Board::MAX_HAPPINESS`].
    #[error(
        "{name:?} has happiness {happiness}, but the most is {}",
        Board::MAX_HAPPINESS
    )]
    Happiness {
        index: usize,
        name: Arc<str>,
        happiness: u32,
    },
    /// A species has a minimum count that is greater than its maximum count.
    #[error("{name:?} has counts from {min} to {max}: put the smaller first")]
    CountRange {
        index: usize,
        name: Arc<str>,
        min: u32,
        max: u32,
    },
}

impl BoardError {
    /// Returns the index of the species that caused the error. If there are too many species, that
    /// is the first species beyond the limit.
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
    /// The maximum number of species on a board.
    pub const MAX_SPECIES: usize = 10_000;
    /// The maximum number of creatures in a dive, over all species.
    pub const MAX_CREATURES: u32 = 100_000;
    /// The maximum happiness of a species.
    pub const MAX_HAPPINESS: u32 = 1_000_000_000;

    /// Returns a board with the given species, in the given order.
    ///
    /// # Errors
    ///
    /// Returns an error for the first species that breaks one of the game's limits, or whose
    /// minimum count is greater than its maximum.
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

    /// Generates a random board. The same seed always gives the same board.
    ///
    /// The board is a mix of common species, rare species, valuable prizes and dangerous hazards.
    /// At least one of its species pays happiness.
    pub fn generate(seed: u64) -> Self {
        Self {
            species: generator::random_species(seed).into(),
        }
    }

    /// Returns the species on this board. Other types refer to a species by its index in this
    /// slice.
    pub fn species(&self) -> &[Species] {
        &self.species
    }

    /// Returns whether a dive on this board can earn any points, which requires a species whose
    /// happiness and maximum count are both above 0.
    pub fn can_pay(&self) -> bool {
        self.species
            .iter()
            .any(|species| species.happiness > 0 && species.max_count > 0)
    }
}
