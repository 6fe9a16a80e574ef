//! Dead reckoning: a Friend's own map, with its starting cell as the origin.

use crate::{Cell, Setting, Step, View};

/// When each cell was last in view.
#[derive(Clone, Default)]
pub struct SeenMap {
    here: Cell,
    /// Rounds, with 0 for never. Empty until the first look is recorded.
    seen: Vec<u32>,
}

impl SeenMap {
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

    /// Notes this round's look, then moves.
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
