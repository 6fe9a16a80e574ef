//! The machinery under tournaments and tuning: playing trials in order, and saving them.
//!
//! A run is a deterministic function of its trials' results. So no search state is saved, only
//! the results, in a journal. A resumed run starts again from the beginning and reads results from
//! the journal for as long as it asks for the same trials.
//!
//! Most programs need only [`RunOptions`]. The rest is for the crates of this workspace, and may
//! change in any release.

mod folder;
mod job;
mod journal;
mod local;
mod options;
mod plan;
mod rows;
mod runner;

#[doc(hidden)]
pub use self::{
    folder::{SavedRun, write_atomically},
    job::{Backend, Deliver, Job},
    local::Threads,
    plan::Plan,
    rows::Rows,
    runner::Runner,
};
#[doc(hidden)]
pub use crate::statistics::Tally;
pub use options::{Existing, RunOptions};
pub(crate) use rows::setting_cell;

/// FNV-1a. It detects damage and change, and must stay as it is while the folder format does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Digest(u64);

impl Digest {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn word(self, word: u64) -> Self {
        Self((self.0 ^ word).wrapping_mul(0x100_0000_01b3))
    }

    fn bytes(self, bytes: &[u8]) -> Self {
        bytes
            .iter()
            .fold(self, |digest, &byte| digest.word(byte.into()))
    }
}

const DIGEST_PREFIX: &str = "digest:";

pub(crate) fn digest_of(text: &str) -> String {
    format!(
        "{DIGEST_PREFIX}{:016x}",
        Digest::EMPTY.bytes(text.as_bytes()).0
    )
}
