use super::pieces::Pieces;
use super::setting::Setting;
use super::step::Step;
use super::world::World;

/// All that one Friend may know when it chooses a move: itself and the 3×3 cells round it.
pub struct View<'a> {
    world: &'a World,
    friend: usize,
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

    /// The board's size, the number of Friends and the rules.
    pub fn setting(&self) -> &'a Setting {
        &self.world.setting
    }

    /// This Friend's number, from 0.
    pub fn id(&self) -> usize {
        self.friend
    }

    /// The round being decided, from 1.
    pub fn round(&self) -> u32 {
        self.world.rounds + 1
    }

    /// The pieces that this Friend knows.
    pub fn known(&self) -> Pieces<'a> {
        self.world.known.get(self.friend)
    }

    /// How many pieces this Friend knows.
    pub fn known_count(&self) -> usize {
        self.world.known_counts[self.friend]
    }

    /// The traces on a cell.
    pub fn traces(&self, at: Step) -> Pieces<'a> {
        self.world.traces.get(self.window[at as usize])
    }

    /// How many traces on a cell belong to pieces that this Friend lacks.
    pub fn needed_traces(&self, at: Step) -> usize {
        self.traces(at).count_beyond(self.known())
    }

    /// The other Friends on a cell, in rising order.
    pub fn occupants(&self, at: Step) -> impl Iterator<Item = usize> + use<'a> {
        let me = self.friend;
        let all = self.world.occupants(self.window[at as usize]);
        all.filter(move |&friend| friend != me)
    }

    /// What the Friends on an adjacent cell know, if it holds any. Cell-mates all know the same.
    pub fn neighbour_pieces(&self, at: Step) -> Option<Pieces<'a>> {
        let cell = self.window[at as usize];
        // On a board one cell wide or high, the view wraps onto the viewer's own cell.
        if cell == self.window[Step::Stay as usize] {
            return None;
        }
        let friend = self.world.occupants(cell).next()?;
        Some(self.world.known.get(friend))
    }

    /// Whether an adjacent cell holds a Friend who could teach or learn something.
    pub fn has_partner(&self, at: Step) -> bool {
        self.neighbour_pieces(at)
            .is_some_and(|theirs| theirs != self.known())
    }

    /// Whether any other Friend is in view, cell-mates included.
    pub fn sees_anyone(&self) -> bool {
        Step::ALL
            .iter()
            .any(|&at| self.occupants(at).next().is_some())
    }
}
