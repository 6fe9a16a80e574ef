//! The Hunt for Red Mithuna: submarines hunt each other on a hexagonal board.
//!
//! Each submarine has three stations: CONN steers, SONAR searches and TORPEDO fires. Stations
//! communicate only by broadcasting *frames*, which are short messages sent as audio tones.
//!
//! A station shows a [`View`] to its [`Operator`], and takes one [`Order`] from the operator each
//! turn. A [`Match`] runs all the stations in memory. [`Live`] runs one station against a stream of
//! sound.
//!
//! ```
//! use isnork_submarines::{Crew, Match, Outcome, Rules};
//!
//! let crews = [Crew::hunter(), Crew::random()];
//! let outcome = Match::new(Rules::new(2)?, 1, &crews).play();
//! assert_eq!(outcome, Outcome::Winner(0));
//! # Ok::<(), isnork_submarines::Error>(())
//! ```

mod board;
mod channel;
#[cfg(feature = "commands")]
pub mod commands;
mod contest;
mod crew;
mod error;
mod game;
mod live;
mod message;
mod order;
mod outcome;
mod replay;
mod rules;
mod schedule;
mod seed;
mod station;
mod view;

pub use board::{Cell, Heading, Ping, Pose};
pub use channel::{Audio, Channel, Direct};
pub use contest::Contest;
pub use crew::{Crew, Operator};
pub use error::Error;
pub use game::{Match, Transmission};
pub use isnork_submarine_modem as modem;
pub use live::{Live, LiveEvent};
pub use message::{Message, Role, meaning};
pub use order::{Illegal, Order};
pub use outcome::Outcome;
pub use replay::Replay;
pub use rules::Rules;
pub use view::{Event, Report, Torpedo, View};
