//! One game: it seats the players, asks them for their moves and decides when the game is over.

use std::collections::HashSet;

use rand::SeedableRng;
use serde::Serialize;

use super::pieces::Pieces;
use super::setting::{Cell, Setting};
use super::step::Step;
use super::view::View;
use super::world::World;
use crate::Error;

/// The ChaCha stream of a game's seed from which the starting cells are drawn. Stream 0 seeds the
/// Friends' generators, and a [`Lineup`](crate::Lineup) draws its seats from stream 2.
const STARTS_STREAM: u64 = 1;

/// The random number generator that a game gives to each Friend.
///
/// Each Friend's generator is independent of the other Friends' and of the starting cells.
pub type FriendRng = rand_chacha::ChaCha8Rng;

/// Chooses the moves of one Friend in one game, and holds whatever that Friend remembers.
///
/// A closure with the same arguments as [`Player::step`] is a player too.
pub trait Player {
    /// Chooses this round's move. Take all randomness from `rng` to keep games reproducible.
    fn step(&mut self, view: &View, rng: &mut FriendRng) -> Step;
}

impl<F: FnMut(&View, &mut FriendRng) -> Step> Player for F {
    fn step(&mut self, view: &View, rng: &mut FriendRng) -> Step {
        self(view, rng)
    }
}

/// The result of a game, or its state so far if it is still being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The number of rounds played. Fewer is better.
    pub rounds: u32,
    /// Whether every Friend knows every piece. It is false for a game that was cut off.
    pub finished: bool,
    /// The number of Friends that know every piece.
    pub complete: usize,
}

/// One Friend's player, with the generator that only this player draws from.
struct Seat {
    player: Box<dyn Player>,
    rng: FriendRng,
}

/// One game, which can be played to its end or a round at a time.
pub struct Game {
    world: World,
    seats: Vec<Seat>,
    /// Each Friend's move in the latest round.
    steps: Vec<Step>,
}

impl Game {
    /// Starts a game with the Friends on distinct random cells.
    ///
    /// `player` is called with each Friend's number, and returns the player for that Friend.
    pub fn new(setting: Setting, seed: u64, player: impl FnMut(usize) -> Box<dyn Player>) -> Self {
        let mut rng = FriendRng::seed_from_u64(seed);
        rng.set_stream(STARTS_STREAM);
        let starts = rand::seq::index::sample(&mut rng, setting.cells(), setting.friends())
            .into_iter()
            .map(|index| Cell {
                x: index as u32 % setting.width(),
                y: index as u32 / setting.width(),
            });
        Self::start(setting, starts.collect(), seed, player)
    }

    /// Starts a game like [`Game::new`], but with Friend `i` on the cell `starts[i]`.
    ///
    /// # Errors
    /// Returns [`Error::Starts`] unless `starts` has one distinct cell of the board for each Friend.
    pub fn with_starts(
        setting: Setting,
        starts: &[Cell],
        seed: u64,
        player: impl FnMut(usize) -> Box<dyn Player>,
    ) -> Result<Self, Error> {
        if starts.len() != setting.friends() {
            return Err(Error::Starts);
        }

        let mut taken = HashSet::new();
        for &cell in starts {
            let on_board = cell.x < setting.width() && cell.y < setting.height();
            if !on_board || !taken.insert(cell) {
                return Err(Error::Starts);
            }
        }

        Ok(Self::start(setting, starts.to_vec(), seed, player))
    }

    fn start(
        setting: Setting,
        starts: Vec<Cell>,
        seed: u64,
        mut player: impl FnMut(usize) -> Box<dyn Player>,
    ) -> Self {
        let mut seeder = FriendRng::seed_from_u64(seed);
        Self {
            world: World::new(setting, starts),
            seats: (0..setting.friends())
                .map(|friend| Seat {
                    player: player(friend),
                    rng: FriendRng::from_rng(&mut seeder),
                })
                .collect(),
            steps: vec![Step::Stay; setting.friends()],
        }
    }

    /// Gives every Friend a copy of Friend 0's random number generator, so that all draw the same
    /// numbers. Experiments use this to test whether identical generators keep Friends from
    /// meeting.
    pub(crate) fn with_identical_generators(mut self) -> Self {
        let shared = self.seats[0].rng.clone();
        for seat in &mut self.seats {
            seat.rng = shared.clone();
        }
        self
    }

    /// Plays one round and returns true. If the game has already finished or been cut off, does
    /// nothing and returns false.
    pub fn play_round(&mut self) -> bool {
        if self.world.incomplete == 0 || self.world.rounds >= self.world.setting.cutoff() {
            return false;
        }
        self.force_round();
        true
    }

    /// Plays one round even if the game is over, for experiments that need a fixed length.
    pub(crate) fn force_round(&mut self) {
        let seats_and_steps = self.seats.iter_mut().zip(&mut self.steps);
        for (friend, (seat, step)) in seats_and_steps.enumerate() {
            let view = View::new(&self.world, friend);
            *step = seat.player.step(&view, &mut seat.rng);
        }
        self.world.advance(&self.steps);
    }

    /// Resets every Friend to knowing only its own piece. The traces stay on the board.
    pub(crate) fn forget_pieces(&mut self) {
        self.world.deal_pieces();
    }

    /// Plays until the game finishes or is cut off, and returns the outcome.
    pub fn finish(&mut self) -> Outcome {
        while self.play_round() {}
        self.outcome()
    }

    /// Returns the outcome of the rounds that have been played so far.
    pub fn outcome(&self) -> Outcome {
        Outcome {
            rounds: self.world.rounds,
            finished: self.world.incomplete == 0,
            complete: self.world.setting.friends() - self.world.incomplete,
        }
    }

    /// Returns the board's size, the number of Friends and the optional rules of this game.
    pub fn setting(&self) -> &Setting {
        &self.world.setting
    }

    /// Returns the cell on which each Friend stands, indexed by the Friend's number.
    pub fn positions(&self) -> &[Cell] {
        &self.world.positions
    }

    /// Returns each Friend's move in the latest round, indexed by the Friend's number.
    pub fn last_steps(&self) -> &[Step] {
        &self.steps
    }

    /// Returns the pieces that a Friend knows.
    ///
    /// # Panics
    /// Panics if there is no Friend with this number.
    pub fn known(&self, friend: usize) -> Pieces<'_> {
        self.world.known.get(friend)
    }

    /// Returns what a Friend will see when it chooses its next move.
    ///
    /// # Panics
    /// Panics if there is no Friend with this number.
    pub fn view(&self, friend: usize) -> View<'_> {
        View::new(&self.world, friend)
    }
}
