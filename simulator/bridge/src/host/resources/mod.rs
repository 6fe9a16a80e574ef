//! Decides who pays when a resource that all players share runs out.
//!
//! There are two rules.
//!
//! - A confined player that goes over one of the sandbox's fixed limits is killed, and its dive
//!   fails.
//! - If the machine runs out first, no dive fails. The run stops with a message that names the player
//!   that used the most. So a grade never depends on the size of the machine, or on a rival.
//!
//! `usage` measures what a player holds, `machine` measures what is left, and `ledger` applies the
//! rules. All of that needs Linux's `/proc`. On other systems, every failure is the player's.

#[cfg(target_os = "linux")]
mod ledger;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod resource;
#[cfg(target_os = "linux")]
mod usage;

/// A stand-in for the Linux `ledger` module on other systems, which never finds a shortage.
#[cfg(not(target_os = "linux"))]
mod ledger {
    use super::{Cause, Holder};

    #[derive(Debug)]
    pub struct Account;
    pub struct Reading;

    impl Account {
        pub fn open(_: Holder) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub fn count_threads(&self, _: u32) {}

        pub fn check_processor(&self) {}

        pub fn begin_dive(&mut self) {}

        pub fn shortage(&self) -> Option<String> {
            None
        }

        pub fn read(&self) -> Reading {
            Reading
        }

        pub fn cause_of_failure(&self, _: &Reading, _: &str) -> Cause {
            Cause::Player
        }
    }

    pub fn shortage_behind(_: &str) -> Option<String> {
        None
    }
}

#[cfg(target_os = "linux")]
pub(super) use ledger::report_shortage;
pub(super) use ledger::{Account, shortage_behind};

use std::path::PathBuf;

/// A process that the host has started, together with its descendants.
#[derive(Debug)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) struct Holder {
    /// The name of the player. All the processes of one player have the same name.
    pub(super) name: String,
    /// The id of the process group that the processes are in.
    pub(super) group: u32,
    /// The temporary folder of a confined process, or `None` if the process is not confined.
    pub(super) temp_folder: Option<PathBuf>,
}

/// What lies behind the failure of a process.
#[derive(Debug)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) enum Cause {
    /// Nothing had run out, so the failure is the player's own.
    Player,
    /// The player went over one of the sandbox's limits. The text is a sentence that says which.
    Limit(String),
    /// The machine ran out of something. The text says what, and which player used the most.
    Shortage(String),
}
