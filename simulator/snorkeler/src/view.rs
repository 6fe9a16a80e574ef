use crate::Setting;
use isnork_protocol::History;
use ocean_core::{Cell, Direction, LAST_MINUTE};

/// A creature in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    /// The place of its species in the briefing.
    pub species: usize,
    /// Its number within the species, from 0.
    pub id: u32,
    /// Where it is.
    pub cell: Cell,
    /// Its last completed step, under `classic` only.
    pub heading: Option<Direction>,
}

impl Sighting {
    /// A sighting without a heading.
    #[inline]
    pub const fn new(species: usize, id: u32, cell: Cell) -> Self {
        Self {
            species,
            id,
            cell,
            heading: None,
        }
    }

    /// Sets the heading.
    #[inline]
    #[must_use]
    pub const fn heading(self, heading: Option<Direction>) -> Self {
        Self { heading, ..self }
    }
}

/// All that one snorkeler can know in one minute. It has no way back to the ocean.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    setting: &'a Setting,
    history: &'a History,
    creatures: &'a [Sighting],
    index: usize,
    cell: Cell,
    minute: u32,
    under_way: bool,
}

impl<'a> View<'a> {
    /// The view of snorkeler `index`, who is free to step and sees no creature.
    ///
    /// Panics if `history` lacks her cell in `minute`.
    #[inline]
    pub fn new(setting: &'a Setting, history: &'a History, minute: u32, index: usize) -> Self {
        let cell = history.cells_at(minute)[index];
        Self {
            setting,
            history,
            creatures: &[],
            index,
            cell,
            minute,
            under_way: false,
        }
    }

    /// Sets the creatures in sight.
    #[inline]
    #[must_use]
    pub fn seeing(self, creatures: &'a [Sighting]) -> Self {
        Self { creatures, ..self }
    }

    /// Sets whether she is in the middle of a step.
    #[inline]
    #[must_use]
    pub fn under_way(self, under_way: bool) -> Self {
        Self { under_way, ..self }
    }

    /// Her place in the team, from 0 to n - 1.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// The minute, from 0 to [`LAST_MINUTE`].
    #[inline]
    pub fn minute(&self) -> u32 {
        self.minute
    }

    /// The minutes in which steps can still end.
    #[inline]
    pub fn minutes_left(&self) -> u32 {
        LAST_MINUTE.saturating_sub(self.minute)
    }

    /// Her cell. It changes when a step ends.
    #[inline]
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Whether she may start a step now.
    #[inline]
    pub fn can_step(&self) -> bool {
        !self.under_way
    }

    /// Whether the boat is still in reach after a minute's wait.
    #[inline]
    pub fn can_wait(&self) -> bool {
        self.cell.minutes_to(Cell::BOAT) < self.minutes_left()
    }

    /// Whether this step stays on the grid and leaves time to reach the boat `margin` minutes early.
    #[inline]
    pub fn can_return_after(&self, step: Direction, margin: u32) -> bool {
        let Some(next) = self.setting.grid().step(self.cell, step) else {
            return false;
        };
        let minutes_needed = step.minutes() + next.minutes_to(Cell::BOAT);
        minutes_needed.saturating_add(margin) <= self.minutes_left()
    }

    /// The creatures in sight, ordered by species and then by id.
    #[inline]
    pub fn creatures(&self) -> &'a [Sighting] {
        self.creatures
    }

    /// Everyone's cell now, as the iSnork shows it, by index.
    #[inline]
    pub fn team_cells(&self) -> &'a [Cell] {
        self.history.cells_at(self.minute)
    }

    /// Everyone's cells up to now, and their letters up to the last minute.
    #[inline]
    pub fn history(&self) -> &'a History {
        self.history
    }
}
