//! Both sides of the protocol, through the public API.

#[cfg(unix)]
mod host;
mod serve;
mod unruly_host;
