//! The host's side of the protocol, which runs players in other processes.
//!
//! A [`Player`] owns a pool of processes (`pool`). Each dive borrows processes from the pool and
//! schedules its snorkelers' turns on them (`team`). One process (`process`) is started from a
//! command (`program`), is reached through its pipes (`pipes`), and is killed when the host ends
//! (`guard`). It may be confined (`sandbox`), and what it takes from the machine is measured
//! (`resources`). A quick process may share a core with the thread that plays its dive (`affinity`).

mod affinity;
mod clock;
mod course;
mod descendants;
mod failure;
mod guard;
mod options;
mod pipes;
mod player;
mod pool;
mod printing;
mod process;
mod procfs;
mod program;
mod python;
mod resources;
mod sandbox;
mod script;
mod stderr;
mod team;
mod transcript;

pub use course::{CourseError, CoursePlayer};
pub use failure::{Failure, StartError};
pub use options::Options;
pub use player::Player;
pub use program::Home;
pub use sandbox::Sandbox;
pub use script::Script;
