//! A Friend's private map of the board.
//!
//! A Friend is never told its position, so it treats its starting cell as the origin and adds up
//! its own moves.

use crate::{Cell, Setting, Step, View};

/// A map of the round in which each cell was last in one Friend's view.
#[derive(Clone, Default)]
pub struct SeenMap {
    here: Cell,
    /// For each cell, the round in which it was last seen, or 0 if it has never been seen. The
    /// vector is empty until the first round is recorded.
    seen: Vec<u32>,
}

impl SeenMap {
    /// Returns the Friend's position, relative to its starting cell.
    pub fn here(&self) -> Cell {
        self.here
    }

    /// Returns the last round before the current one in which `cell` was in view, or 0 if there is
    /// no such round.
    pub fn last_seen(&self, setting: &Setting, cell: Cell) -> u32 {
        self.seen.get(setting.index(cell)).copied().unwrap_or(0)
    }

    /// Returns [`Self::last_seen`] for the cell to which the move `at` leads.
    pub fn last_seen_at(&self, setting: &Setting, at: Step) -> u32 {
        self.last_seen(setting, setting.neighbour(self.here, at))
    }

    /// Marks the nine cells in view as seen in this round, and then moves the Friend by `step`.
    pub fn record(&mut self, view: &View, step: Step) {
        let setting = view.setting();
        if self.seen.is_empty() {
            self.seen = vec![0; setting.cells()];
        }
        for cell in setting.window(self.here) {
            self.seen[cell] = view.round();
        }
        self.here = setting.neighbour(self.here, step);
    }
}
