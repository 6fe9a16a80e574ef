//! The state of the board, and the rules that change it from one round to the next.

use super::pieces::PieceSets;
use super::setting::{Cell, Setting};
use super::step::Step;
use super::traces::Traces;

/// Marks the end of a linked list of occupants. No Friend has this number, because the limits of
/// a [`Setting`] allow 10,000 Friends at most.
const NOBODY: u16 = u16::MAX;

/// The whole state of a game apart from its players: positions, knowledge and traces.
pub(super) struct World {
    pub setting: Setting,
    /// The number of rounds played so far.
    pub rounds: u32,
    /// The cell on which each Friend stands.
    pub positions: Vec<Cell>,
    /// The pieces that each Friend knows.
    pub known: PieceSets,
    /// The number of pieces that each Friend knows, cached because players ask for it in every
    /// round.
    pub known_counts: Vec<usize>,
    /// The number of Friends that still lack a piece.
    pub incomplete: usize,
    pub traces: Traces,
    /// For each cell, the head of a linked list of the Friends on it. With linked lists, a round
    /// has to update only the cells that hold somebody.
    first_occupant: Vec<u16>,
    /// For each Friend, the next Friend in its cell's list, or [`NOBODY`].
    next_occupant: Vec<u16>,
}

impl World {
    pub fn new(setting: Setting, starts: Vec<Cell>) -> Self {
        let friends = setting.friends();
        let mut world = Self {
            setting,
            rounds: 0,
            positions: starts,
            known: PieceSets::new(0, 0),
            known_counts: Vec::new(),
            incomplete: 0,
            traces: Traces::new(&setting),
            first_occupant: vec![NOBODY; setting.cells()],
            next_occupant: vec![NOBODY; friends],
        };
        world.deal_pieces();
        world.settle();
        world
    }

    /// Makes each Friend know its own piece and no other.
    pub fn deal_pieces(&mut self) {
        let friends = self.setting.friends();
        self.known = PieceSets::new(friends, friends);
        for friend in 0..friends {
            self.known.insert(friend, friend);
        }
        self.known_counts = vec![1; friends];
        self.incomplete = if friends == 1 { 0 } else { friends };
    }

    /// Iterates over the Friends on a cell, in ascending order.
    pub fn occupants(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        let link = |friend: u16| match friend {
            NOBODY => None,
            _ => Some(usize::from(friend)),
        };
        std::iter::successors(link(self.first_occupant[cell]), move |&friend| {
            link(self.next_occupant[friend])
        })
    }

    /// Plays one round, in which Friend `i` makes the move `steps[i]`.
    pub fn advance(&mut self, steps: &[Step]) {
        self.rounds += 1;
        for (position, &step) in self.positions.iter_mut().zip(steps) {
            self.first_occupant[self.setting.index(*position)] = NOBODY;
            *position = self.setting.neighbour(*position, step);
        }
        self.settle();
    }

    /// Updates the world after the Friends have been placed or moved. It lists each cell's
    /// occupants, lets them pool their pieces, lays their traces, and removes expired traces that
    /// are in view.
    fn settle(&mut self) {
        self.link_occupants();
        self.pool_and_lay_traces();
        if self.setting.trace_life().is_some() {
            self.expire_visible_traces();
        }
    }

    /// Adds each Friend to its cell's list of occupants. The lists must be empty beforehand.
    fn link_occupants(&mut self) {
        // Each Friend goes to the front of its list, so linking in reverse sorts the lists.
        for (friend, &position) in self.positions.iter().enumerate().rev() {
            let first = &mut self.first_occupant[self.setting.index(position)];
            self.next_occupant[friend] = std::mem::replace(first, friend as u16);
        }
    }

    /// Lets Friends who share a cell pool their pieces, and has every Friend leave its trace.
    fn pool_and_lay_traces(&mut self) {
        for friend in 0..self.positions.len() {
            let cell = self.setting.index(self.positions[friend]);

            // A shared cell is pooled once, at its lowest-numbered occupant. Pooling is therefore
            // complete before any occupant lays a trace of the pieces that it carries.
            if self.next_occupant[friend] != NOBODY && self.first_occupant[cell] == friend as u16 {
                self.pool(friend);
            }

            if self.setting.carried_traces() {
                self.traces
                    .lay_all(cell, self.known.get(friend), self.rounds);
            } else {
                self.traces.lay(cell, friend, self.rounds);
            }
        }
    }

    /// Removes the expired traces from every cell that some Friend can see.
    fn expire_visible_traces(&mut self) {
        for &position in &self.positions {
            for cell in self.setting.window(position) {
                self.traces.remove_expired(cell, self.rounds);
            }
        }
    }

    /// Gives every Friend on one cell all the pieces that any of them knows. `first` is the number
    /// of the first Friend in that cell's linked list of occupants.
    fn pool(&mut self, first: usize) {
        // Gather everyone's pieces in the first occupant's set.
        let mut other = self.next_occupant[first];
        while other != NOBODY {
            self.known.merge(other.into(), first);
            other = self.next_occupant[usize::from(other)];
        }

        // Copy the pooled set to each occupant who lacks part of it.
        let count = self.known.get(first).count();
        let mut occupant = first as u16;
        while occupant != NOBODY {
            let friend = usize::from(occupant);
            if self.known_counts[friend] < count {
                if friend != first {
                    self.known.merge(first, friend);
                }
                self.known_counts[friend] = count;
                if count == self.setting.friends() {
                    self.incomplete -= 1;
                }
            }
            occupant = self.next_occupant[friend];
        }
    }
}
