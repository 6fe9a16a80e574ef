//! Tests of the game through its public interface.

mod board;
mod contest;
mod crews;
mod live;
mod matches;
mod stations;
