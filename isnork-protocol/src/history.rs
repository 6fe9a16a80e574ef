//! The record of every snorkeler's cells and letters, which all snorkelers can read.

use crate::Letter;
use ocean_core::{Cell, LAST_MINUTE};
use std::ops::Range;

/// Everything that the iSnork shows: each snorkeler's cell and letter in each minute so far.
///
/// A letter becomes readable one minute after it is pressed. So in minute t, the history has the
/// cells of minutes 0 to t, and the letters of minutes 0 to t - 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    snorkelers: usize,
    /// A table in row-major order, with a row for each minute and a column for each snorkeler.
    cells: Vec<Cell>,
    /// The letter that each snorkeler pressed in each minute, with a row for each minute and a
    /// column for each snorkeler. An entry is `None` if she pressed nothing.
    letters: Vec<Option<Letter>>,
    /// A bit set that marks the entries of `letters` that hold a letter. It lets listeners skip
    /// silent snorkelers quickly.
    pressed: Vec<u64>,
}

impl History {
    /// Returns an empty history for a team of `snorkelers`. Memory for a whole dive is allocated at
    /// once.
    pub fn new(snorkelers: usize) -> Self {
        let entries = snorkelers * (LAST_MINUTE as usize + 1);
        Self {
            snorkelers,
            cells: Vec::with_capacity(entries),
            letters: Vec::with_capacity(entries),
            pressed: Vec::with_capacity(entries.div_ceil(64)),
        }
    }

    /// Returns the number of snorkelers in the team.
    #[inline]
    pub fn snorkelers(&self) -> usize {
        self.snorkelers
    }

    /// Appends every snorkeler's cell for the next minute.
    ///
    /// # Panics
    ///
    /// Panics unless `cells` has exactly one cell for each snorkeler.
    #[inline]
    pub fn record_cells(&mut self, cells: &[Cell]) {
        assert_eq!(cells.len(), self.snorkelers, "one cell for each snorkeler");
        self.cells.extend_from_slice(cells);
    }

    /// Appends every snorkeler's letter for the next minute. `None` means that she pressed nothing.
    ///
    /// # Panics
    ///
    /// Panics unless `letters` has exactly one entry for each snorkeler.
    #[inline]
    pub fn record_letters(&mut self, letters: &[Option<Letter>]) {
        assert_eq!(
            letters.len(),
            self.snorkelers,
            "one entry for each snorkeler"
        );
        let first = self.letters.len();
        self.letters.extend_from_slice(letters);
        self.pressed.resize(self.letters.len().div_ceil(64), 0);

        // Unlike `Iterator::any`, this loop has no early exit, so the compiler can vectorise it.
        let mut anyone_pressed = false;
        for letter in letters {
            anyone_pressed |= letter.is_some();
        }
        if anyone_pressed {
            for (entry, letter) in (first..).zip(letters) {
                self.pressed[entry / 64] |= u64::from(letter.is_some()) << (entry % 64);
            }
        }
    }

    /// Returns whether the letters of `minute` have been recorded.
    #[inline]
    pub(crate) fn has_letters_at(&self, minute: u32) -> bool {
        (minute as usize + 1) * self.snorkelers <= self.letters.len() && self.snorkelers > 0
    }

    /// Calls `on_press` with the index and letter of each snorkeler in `senders` who pressed a
    /// letter in `minute`, in order of index.
    #[inline(always)]
    pub(crate) fn for_each_press(
        &self,
        minute: u32,
        senders: Range<usize>,
        mut on_press: impl FnMut(usize, Letter),
    ) {
        let row_start = minute as usize * self.snorkelers;
        let mut start = row_start + senders.start;
        let end = row_start + senders.end;

        // Each pass covers the entries from `start` that lie in one 64-bit word of the bit set.
        while start < end {
            let count = (64 - start % 64).min(end - start);
            let mask = u64::MAX >> (64 - count);
            let mut bits = (self.pressed[start / 64] >> (start % 64)) & mask;
            while bits != 0 {
                let entry = start + bits.trailing_zeros() as usize;
                // Clear the lowest set bit.
                bits &= bits - 1;
                if let Some(letter) = self.letters[entry] {
                    on_press(entry - row_start, letter);
                }
            }
            start += count;
        }
    }

    /// Returns each snorkeler's cell in `minute`, by index. The slice is empty if that minute has
    /// not been recorded yet.
    #[inline]
    pub fn cells_at(&self, minute: u32) -> &[Cell] {
        self.row(&self.cells, minute)
    }

    /// Returns the letter that each snorkeler pressed in `minute`, by index. The slice is empty if
    /// that minute's letters are not readable yet.
    #[inline]
    pub fn letters_at(&self, minute: u32) -> &[Option<Letter>] {
        self.row(&self.letters, minute)
    }

    /// Returns the row of `table` for `minute`, or an empty slice if the table has no such row.
    #[inline]
    fn row<'a, T>(&self, table: &'a [T], minute: u32) -> &'a [T] {
        let start = minute as usize * self.snorkelers;
        table
            .get(start..start + self.snorkelers)
            .unwrap_or_default()
    }
}
