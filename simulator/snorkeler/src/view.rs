//! What a snorkeler can observe in one minute.

use crate::Setting;
use isnork_protocol::History;
use ocean_core::{Cell, Direction, LAST_MINUTE};

/// A creature that a snorkeler can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    /// The index of the creature's species in [`Briefing::species`](crate::Briefing::species).
    pub species: usize,
    /// The creature's number within its species, counting from 0.
    pub id: u32,
    /// The creature's current cell.
    pub cell: Cell,
    /// The direction of the creature's last completed step. It is `None` if the creature has not
    /// moved yet, and always `None` under the standard rules.
    pub heading: Option<Direction>,
}

impl Sighting {
    /// Returns a sighting of the given creature in `cell`, with no heading.
    #[inline]
    pub const fn new(species: usize, id: u32, cell: Cell) -> Self {
        Self {
            species,
            id,
            cell,
            heading: None,
        }
    }

    /// Sets the direction of the creature's last completed step.
    #[inline]
    #[must_use]
    pub const fn heading(self, heading: Option<Direction>) -> Self {
        Self { heading, ..self }
    }
}

/// Everything that one snorkeler can observe in one minute: the time, her cell, the creatures in
/// sight, and the iSnork.
///
/// A view holds no reference to the ocean, so a strategy cannot use it to find creatures that are
/// out of sight.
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
    /// Returns the view of snorkeler `index` in `minute`, in which she sees no creatures and is
    /// free to step. Use [`Self::seeing`] and [`Self::under_way`] to change that.
    ///
    /// # Panics
    ///
    /// Panics if `history` does not have her cell for `minute`.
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

    /// Sets whether the snorkeler is in the middle of a step.
    #[inline]
    #[must_use]
    pub fn under_way(self, under_way: bool) -> Self {
        Self { under_way, ..self }
    }

    /// Returns the snorkeler's index in her team, from 0 to n - 1.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns the current minute, from 0 to [`LAST_MINUTE`].
    #[inline]
    pub fn minute(&self) -> u32 {
        self.minute
    }

    /// Returns the number of minutes until the dive ends. A step that takes exactly that long still
    /// arrives in time.
    #[inline]
    pub fn minutes_left(&self) -> u32 {
        LAST_MINUTE.saturating_sub(self.minute)
    }

    /// Returns the snorkeler's cell. During a step, she stays in her old cell until the step ends.
    #[inline]
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Returns whether the snorkeler can start a step, which she cannot do in the middle of another
    /// step.
    #[inline]
    pub fn can_step(&self) -> bool {
        !self.under_way
    }

    /// Returns whether the snorkeler can wait for one minute and still reach the boat by the end of
    /// the dive.
    #[inline]
    pub fn can_wait(&self) -> bool {
        self.cell.minutes_to(Cell::BOAT) < self.minutes_left()
    }

    /// Returns whether the snorkeler can take `step` and still reach the boat at least `margin`
    /// minutes before the dive ends. Returns `false` if the step would leave the grid.
    #[inline]
    pub fn can_return_after(&self, step: Direction, margin: u32) -> bool {
        let Some(next) = self.setting.grid().step(self.cell, step) else {
            return false;
        };
        let minutes_needed = step.minutes() + next.minutes_to(Cell::BOAT);
        minutes_needed.saturating_add(margin) <= self.minutes_left()
    }

    /// Returns the creatures in sight, ordered by species and then by id.
    #[inline]
    pub fn creatures(&self) -> &'a [Sighting] {
        self.creatures
    }

    /// Returns the current cell of every snorkeler, including this one, by index. The iSnork shows
    /// those cells at any distance.
    #[inline]
    pub fn team_cells(&self) -> &'a [Cell] {
        self.history.cells_at(self.minute)
    }

    /// Returns the iSnork's history: everyone's cells up to this minute, and everyone's letters up
    /// to the previous minute.
    #[inline]
    pub fn history(&self) -> &'a History {
        self.history
    }
}
