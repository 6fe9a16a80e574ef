use crate::Letter;
use ocean_core::{Cell, LAST_MINUTE};
use std::ops::Range;

/// What the iSnork shows: every snorkeler's cell and letter, minute by minute.
///
/// In minute t a snorkeler finds the cells of minutes 0 to t, and the letters of 0 to t - 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    snorkelers: usize,
    cells: Vec<Cell>,
    letters: Vec<Option<Letter>>,
    /// A bit for each entry of `letters`, set if it has one. Listeners skip silence by it.
    pressed: Vec<u64>,
}

impl History {
    /// An empty history for a team of this size, with room for a whole dive.
    pub fn new(snorkelers: usize) -> Self {
        let entries = snorkelers * (LAST_MINUTE as usize + 1);
        Self {
            snorkelers,
            cells: Vec::with_capacity(entries),
            letters: Vec::with_capacity(entries),
            pressed: Vec::with_capacity(entries.div_ceil(64)),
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

    /// Whether the letters of `minute` can be read yet.
    #[inline]
    pub(crate) fn has_letters_at(&self, minute: u32) -> bool {
        (minute as usize + 1) * self.snorkelers <= self.letters.len() && self.snorkelers > 0
    }

    /// Those of `senders` who pressed a letter in `minute`, in order, with their letters.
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
