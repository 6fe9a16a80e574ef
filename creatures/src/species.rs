//! The description of one species.

use std::sync::Arc;

/// One kind of creature, as a board lists it.
///
/// Any values can be stored here. [`Board::new`](crate::Board::new) checks them against the game's
/// limits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Species {
    /// The name that is shown to people. It has no effect on the score or on the creatures' moves.
    pub name: Arc<str>,
    /// The points that a snorkeler earns for the first individual that she sees. The second
    /// individual pays half as much, and the third a quarter.
    pub happiness: u32,
    /// Whether a snorkeler who is too close to an individual loses twice the species' happiness.
    pub dangerous: bool,
    /// Whether individuals take a random walk. If not, each stays in its starting cell.
    pub moves: bool,
    /// The minimum number of individuals in a dive.
    pub min_count: u32,
    /// The maximum number of individuals in a dive.
    pub max_count: u32,
}

impl Species {
    /// Returns a species that is harmless, does not move, and has exactly one individual. The other
    /// methods change those defaults.
    pub fn new(name: impl Into<Arc<str>>, happiness: u32) -> Self {
        Self {
            name: name.into(),
            happiness,
            dangerous: false,
            moves: false,
            min_count: 1,
            max_count: 1,
        }
    }

    /// Sets whether the species is dangerous.
    #[must_use]
    pub fn dangerous(self, dangerous: bool) -> Self {
        Self { dangerous, ..self }
    }

    /// Sets whether individuals of the species move.
    #[must_use]
    pub fn moves(self, moves: bool) -> Self {
        Self { moves, ..self }
    }

    /// Sets the inclusive range from which each dive draws the number of individuals.
    #[must_use]
    pub fn count(self, min_count: u32, max_count: u32) -> Self {
        Self {
            min_count,
            max_count,
            ..self
        }
    }
}
