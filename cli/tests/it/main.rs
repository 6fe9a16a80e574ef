//! Tests that run the `isnork` binary as a user does.

mod commands;
mod players;
mod released;
#[cfg(feature = "games")]
mod rendezvous;
#[cfg(unix)]
mod runs;
#[cfg(feature = "games")]
mod submarines;
mod support;
#[cfg(unix)]
mod thoughts;
