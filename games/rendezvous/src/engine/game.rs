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

/// A Friend's own generator, keyed apart from the others' and from the starting places.
pub type FriendRng = rand_chacha::ChaCha8Rng;

/// The mind of one Friend in one game.
pub trait Player {
    /// Chooses this round's move. Take all randomness from `rng` to keep games reproducible.
    fn step(&mut self, view: &View, rng: &mut FriendRng) -> Step;
}

impl<F: FnMut(&View, &mut FriendRng) -> Step> Player for F {
    fn step(&mut self, view: &View, rng: &mut FriendRng) -> Step {
        self(view, rng)
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Rounds played; fewer is better.
    pub rounds: u32,
    /// False if the game was cut off before everyone knew everything.
    pub finished: bool,
    /// The Friends that know every piece.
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
    steps: Vec<Step>,
}

impl Game {
    /// Places the Friends on distinct random cells. `player` makes the player of each Friend.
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

    /// Places the Friends on the given cells, which must be distinct and on the board.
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

    /// Gives every Friend a copy of Friend 0's generator: the mistake that one claim is about.
    pub(crate) fn with_identical_generators(mut self) -> Self {
        let shared = self.seats[0].rng.clone();
        for seat in &mut self.seats {
            seat.rng = shared.clone();
        }
        self
    }

    /// Plays one round. Returns false, and does nothing, once the game has ended or been cut off.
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

    /// Takes every Friend back to knowing only its own piece. The traces stay.
    pub(crate) fn forget_pieces(&mut self) {
        self.world.deal_pieces();
    }

    /// Plays the remaining rounds.
    pub fn finish(&mut self) -> Outcome {
        while self.play_round() {}
        self.outcome()
    }

    /// The state of the game so far.
    pub fn outcome(&self) -> Outcome {
        Outcome {
            rounds: self.world.rounds,
            finished: self.world.incomplete == 0,
            complete: self.world.setting.friends() - self.world.incomplete,
        }
    }

    /// The board and the rules.
    pub fn setting(&self) -> &Setting {
        &self.world.setting
    }

    /// Where each Friend stands.
    pub fn positions(&self) -> &[Cell] {
        &self.world.positions
    }

    /// Each Friend's move in the last round.
    pub fn last_steps(&self) -> &[Step] {
        &self.steps
    }

    /// The pieces that a Friend knows.
    ///
    /// # Panics
    /// If there is no such Friend.
    pub fn known(&self, friend: usize) -> Pieces<'_> {
        self.world.known.get(friend)
    }

    /// What a Friend will see when it chooses its next move.
    ///
    /// # Panics
    /// If there is no such Friend.
    pub fn view(&self, friend: usize) -> View<'_> {
        View::new(&self.world, friend)
    }
}
