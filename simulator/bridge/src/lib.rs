//! Runs iSnork players in other processes, so that they can be written in any language.
//!
//! The protocol has two sides. The host runs the dive, and the player decides what the snorkelers
//! do.
//!
//! - [`Player`] is the host's side. It runs a program, and presents the program as a strategy.
//! - [`serve()`] is the player's side. It plays a Rust strategy for any host.
//! - [`CoursePlayer`] compiles and starts a Java class that was written for the course's simulator.
//! - [`Script`] runs a program that only prints a score, and does not use the protocol.
//!
//! This example serves a strategy to a host that sends nothing but `hello`:
//!
//! ```
//! let host = r#"{"type":"hello","protocol":1}"#;
//! let mut answers = Vec::new();
//! isnork_bridge::serve(&strategies::Idle, host.as_bytes(), &mut answers)?;
//! assert!(answers.starts_with(br#"{"type":"hello","protocol":1,"name":"idle""#));
//! # Ok::<(), isnork_bridge::ServeError>(())
//! ```
//!
//! # The protocol
//!
//! The host writes one JSON object on a line, and the player answers with one such line.
//!
//! | When | The host's `type` and fields | The player's `type` and fields |
//! |---|---|---|
//! | Once | `hello`: `protocol`, `features` | `hello`: `protocol`; optional `name`, `description`, `features`, `parameters`, `parameters_by_rules` |
//! | Before each dive | `dive`: `index`, `key`, `d`, `r`, `n`, `rules`, `rescue_penalty`, `watched`, `species`, `parameters` | `ready` |
//! | Minutes 0 to 480 | `turn`: `minute`, `can_step`, `cells`, `letters`, `creatures` | `action`: `minute`; optional `step`, `letter`, `note`, `goal`, `meaning`, `marks`, `sleep_until` |
//!
//! A player can choose to use three optional features. With `team`, one process gets the messages of
//! all the snorkelers, and each `turn` has an `index`. With `batch`, such a process may get several
//! turns in one `turns` message. With `sleep`, a snorkeler can skip turns, as [`Sleep`] describes. A
//! host that offers a fourth feature, `thoughts`, takes `meaning` and `marks` from any player.
//!
//! The host may send a new `dive` in place of any `turn`. The player exits when its input ends.
//!
//! A player must ignore fields that it does not know, so that hosts can add new ones. A host refuses
//! fields that it does not know, since they are most likely misspelt. `docs/players.md` in the
//! repository describes every field.

mod host;
pub mod messages;
mod narrator;
mod notebook;
mod serve;
mod sleep;
mod wire;

pub use host::{
    CourseError, CoursePlayer, Failure, Home, Options, Player, Sandbox, Script, StartError,
};
pub use notebook::{MalformedFields, Notebook};
pub use serve::{ServeError, serve};
pub use sleep::Sleep;

/// The newest version of the protocol that this crate speaks.
pub const PROTOCOL_VERSION: u32 = wire::VERSION;
