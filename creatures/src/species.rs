use std::sync::Arc;

/// One kind of creature. A [`Board`](crate::Board) checks its figures.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Species {
    /// What people call it. Names have no effect on the game.
    pub name: Arc<str>,
    /// What the first individual pays a snorkeler.
    pub happiness: u32,
    /// Whether being too close costs twice the happiness.
    pub dangerous: bool,
    /// Whether it walks, or stays in its cell.
    pub moves: bool,
    /// The fewest individuals in a dive.
    pub min_count: u32,
    /// The most individuals in a dive.
    pub max_count: u32,
}

impl Species {
    /// A harmless, fixed species with one individual.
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

    /// Sets whether it is dangerous.
    #[must_use]
    pub fn dangerous(self, dangerous: bool) -> Self {
        Self { dangerous, ..self }
    }

    /// Sets whether it moves.
    #[must_use]
    pub fn moves(self, moves: bool) -> Self {
        Self { moves, ..self }
    }

    /// Sets the range that each dive draws its count from, inclusive.
    #[must_use]
    pub fn count(self, min_count: u32, max_count: u32) -> Self {
        Self {
            min_count,
            max_count,
            ..self
        }
    }
}
