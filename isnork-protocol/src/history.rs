use crate::Letter;
use ocean_core::{Cell, LAST_MINUTE};

/// What the iSnork shows: every snorkeler's cell and letter, minute by minute.
///
/// In minute t a snorkeler finds the cells of minutes 0 to t, and the letters of 0 to t - 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    snorkelers: usize,
    cells: Vec<Cell>,
    letters: Vec<Option<Letter>>,
}

impl History {
    /// An empty history for a team of this size, with room for a whole dive.
    pub fn new(snorkelers: usize) -> Self {
        let entries = snorkelers * (LAST_MINUTE as usize + 1);
        Self {
            snorkelers,
            cells: Vec::with_capacity(entries),
            letters: Vec::with_capacity(entries),
        }
    }

    /// The size of the team.
    #[inline]
    pub fn snorkelers(&self) -> usize {
        self.snorkelers
    }

    /// Adds the next minute's cells. Panics unless there is one for each snorkeler.
    #[inline]
    pub fn record_cells(&mut self, cells: &[Cell]) {
        assert_eq!(cells.len(), self.snorkelers, "one cell for each snorkeler");
        self.cells.extend_from_slice(cells);
    }

    /// Adds the next minute's letters. Panics unless there is one entry for each snorkeler.
    #[inline]
    pub fn record_letters(&mut self, letters: &[Option<Letter>]) {
        assert_eq!(
            letters.len(),
            self.snorkelers,
            "one entry for each snorkeler"
        );
        self.letters.extend_from_slice(letters);
    }

    /// Each snorkeler's cell in `minute`; empty if that minute is not recorded yet.
    #[inline]
    pub fn cells_at(&self, minute: u32) -> &[Cell] {
        self.row(&self.cells, minute)
    }

    /// What each snorkeler pressed in `minute`; empty if that cannot be read yet.
    #[inline]
    pub fn letters_at(&self, minute: u32) -> &[Option<Letter>] {
        self.row(&self.letters, minute)
    }

    #[inline]
    fn row<'a, T>(&self, table: &'a [T], minute: u32) -> &'a [T] {
        let start = minute as usize * self.snorkelers;
        table
            .get(start..start + self.snorkelers)
            .unwrap_or_default()
    }
}
