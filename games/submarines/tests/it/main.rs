//! The game, as its users see it.

mod board;
mod contest;
mod crews;
mod live;
mod matches;
mod stations;
