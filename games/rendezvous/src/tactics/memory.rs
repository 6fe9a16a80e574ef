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

    /// The round in which a cell was last seen, before this round's look; 0 if never.
    pub fn seen(&self, setting: &Setting, cell: Cell) -> u32 {
        self.seen.get(setting.index(cell)).copied().unwrap_or(0)
    }

    /// [`Self::seen`] for a cell in view.
    pub fn seen_at(&self, setting: &Setting, at: Step) -> u32 {
        self.seen(setting, setting.neighbour(self.here, at))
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
