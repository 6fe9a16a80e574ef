//! The part of a game that a player is allowed to see.

use super::pieces::Pieces;
use super::setting::Setting;
use super::step::Step;
use super::world::World;

/// Everything that one Friend can see when it chooses a move: its own pieces, and the 3×3 cells
/// that are centred on it.
///
/// Methods name one of the nine cells by the [`Step`] that leads there.
pub struct View<'a> {
    world: &'a World,
    friend: usize,
    /// The indices of the nine cells in view, in the order of [`Step::ALL`].
    window: [usize; 9],
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(world: &'a World, friend: usize) -> Self {
        let window = world.setting.window(world.positions[friend]);
        Self {
            world,
            friend,
            window,
        }
    }

    /// Returns the board's size, the number of Friends and the optional rules.
    pub fn setting(&self) -> &'a Setting {
        &self.world.setting
    }

    /// Returns this Friend's number. Friends are numbered from 0.
    pub fn id(&self) -> usize {
        self.friend
    }

    /// Returns the number of the round for which a move is being chosen. The first round is 1.
    pub fn round(&self) -> u32 {
        self.world.rounds + 1
    }

    /// Returns the pieces that this Friend knows.
    pub fn known(&self) -> Pieces<'a> {
        self.world.known.get(self.friend)
    }

    /// Returns the number of pieces that this Friend knows.
    pub fn known_count(&self) -> usize {
        self.world.known_counts[self.friend]
    }

    /// Returns the pieces whose traces lie on the cell `at`.
    pub fn traces(&self, at: Step) -> Pieces<'a> {
        self.world.traces.get(self.window[at as usize])
    }

    /// Returns how many traces on the cell `at` belong to pieces that this Friend lacks.
    pub fn needed_traces(&self, at: Step) -> usize {
        self.traces(at).count_beyond(self.known())
    }

    /// Iterates over the numbers of the other Friends on the cell `at`, in ascending order.
    pub fn occupants(&self, at: Step) -> impl Iterator<Item = usize> + use<'a> {
        let me = self.friend;
        let all = self.world.occupants(self.window[at as usize]);
        all.filter(move |&friend| friend != me)
    }

    /// Returns the pieces that the Friends on the adjacent cell `at` know. Friends on one cell
    /// have pooled their pieces, so a single set describes them all.
    ///
    /// Returns `None` if the cell is empty, or is this Friend's own cell.
    #[inline]
    pub fn neighbour_pieces(&self, at: Step) -> Option<Pieces<'a>> {
        let cell = self.window[at as usize];
        // On a board one cell wide or high, the view wraps onto the viewer's own cell.
        if cell == self.window[Step::Stay as usize] {
            return None;
        }
        let friend = self.world.occupants(cell).next()?;
        Some(self.world.known.get(friend))
    }

    /// Returns whether the adjacent cell `at` holds a partner: a Friend whose pieces differ from
    /// this Friend's, so that at least one of the two would learn from a meeting.
    #[inline]
    pub fn has_partner(&self, at: Step) -> bool {
        self.neighbour_pieces(at)
            .is_some_and(|theirs| theirs != self.known())
    }

    /// Returns whether any other Friend is in view, including on this Friend's own cell.
    pub fn sees_anyone(&self) -> bool {
        Step::ALL
            .iter()
            .any(|&at| self.occupants(at).next().is_some())
    }
}
