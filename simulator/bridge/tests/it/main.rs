//! Tests both sides of the protocol through the crate's public API.

mod debugger;
#[cfg(unix)]
mod host;
mod serve;
mod unruly_host;
