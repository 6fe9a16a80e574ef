//! Tests of the crate through its public interface. This file holds the helpers that they share.

mod claims;
mod contest;
mod engine;
mod golden;
mod properties;
mod replay;
mod strategies;

use isnork_rendezvous::{Cell, FriendRng, Game, Player, Setting, Step, Strategy, View};

/// Returns the built-in strategy that text such as `focused:up_share=1` describes.
fn named(strategy: &str) -> Strategy {
    strategy.parse().unwrap()
}

fn setting(width: u32, height: u32, friends: usize) -> Setting {
    Setting::new(width, height, friends).unwrap()
}

/// Returns a player that makes these moves, and then stays still for the rest of the game.
fn walker(steps: &[Step]) -> Box<dyn Player> {
    let steps = steps.to_vec();
    Box::new(move |view: &View, _: &mut FriendRng| {
        *steps.get(view.round() as usize - 1).unwrap_or(&Step::Stay)
    })
}

/// The starting cell and the player of one Friend in a [`scripted`] game.
struct Seat {
    start: Cell,
    player: Box<dyn Player>,
}

fn seat(x: u32, y: u32, player: Box<dyn Player>) -> Seat {
    let start = Cell { x, y };
    Seat { start, player }
}

/// Starts a game in which Friend `i` has the starting cell and the player in `seats[i]`.
fn scripted(setting: Setting, seed: u64, seats: Vec<Seat>) -> Game {
    let starts: Vec<_> = seats.iter().map(|seat| seat.start).collect();
    let mut players = seats.into_iter().map(|seat| seat.player);
    Game::with_starts(setting, &starts, seed, |_| players.next().unwrap()).unwrap()
}

/// Returns the pieces that a Friend knows, in ascending order.
fn known(game: &Game, friend: usize) -> Vec<usize> {
    game.known(friend).iter().collect()
}
