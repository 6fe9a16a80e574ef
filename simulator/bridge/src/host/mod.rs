//! The host's side of the protocol.

mod clock;
mod course;
mod failure;
mod guard;
mod options;
mod pipes;
mod player;
mod pool;
mod process;
mod program;
mod sandbox;
mod script;
mod stderr;
mod team;

pub use course::{CourseError, CoursePlayer};
pub use failure::{Failure, StartError};
pub use options::Options;
pub use player::Player;
pub use program::Home;
pub use sandbox::Sandbox;
pub use script::Script;
