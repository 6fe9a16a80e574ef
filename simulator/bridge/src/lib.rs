//! iSnork players in other processes, written in any language.
//!
//! A [`Player`] runs a program as a strategy. [`serve`] is the other side: it plays a strategy
//! for any host. A [`CoursePlayer`] is a Java class written for the course's simulator, and a
//! [`Script`] is a program that only prints a score.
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
//! The host writes one JSON object on a line, and the player answers with one.
//!
//! | When | The host's `type` and fields | The player's `type` and fields |
//! |---|---|---|
//! | Once | `hello`: `protocol`, `features` | `hello`: `protocol`; optional `name`, `description`, `features`, `parameters`, `parameters_by_rules` |
//! | Before each dive | `dive`: `index`, `key`, `d`, `r`, `n`, `rules`, `rescue_penalty`, `species`, `parameters` | `ready` |
//! | Minutes 0 to 480 | `turn`: `minute`, `can_step`, `cells`, `letters`, `creatures` | `action`: `minute`; optional `step`, `letter`, `note`, `goal`, `sleep_until` |
//!
//! With the feature `team`, one process gets the messages of all snorkelers, and each `turn` has an
//! `index`. With `sleep`, a snorkeler can skip turns: see [`Sleep`].
//!
//! A `dive` may come in place of any `turn`, and the end of input ends the player. A player
//! ignores fields that it does not know, so that hosts can add some. A host refuses them, since
//! they are most likely misspelt. `docs/players.md` in the repository describes every field.

mod host;
pub mod messages;
mod serve;
mod sleep;
mod wire;

pub use host::{
    CourseError, CoursePlayer, Failure, Home, Options, Player, Sandbox, Script, StartError,
};
pub use serve::{ServeError, serve};
pub use sleep::Sleep;

/// The newest version of the protocol that this crate speaks.
pub const PROTOCOL_VERSION: u32 = wire::VERSION;
