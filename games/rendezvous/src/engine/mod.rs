//! The engine, which enforces the rules of the game. It does not depend on any strategy.

mod game;
mod pieces;
mod setting;
mod step;
mod traces;
mod view;
mod world;

pub use game::{FriendRng, Game, Outcome, Player};
pub use pieces::Pieces;
pub use setting::{Cell, Setting};
pub use step::Step;
pub use view::View;
