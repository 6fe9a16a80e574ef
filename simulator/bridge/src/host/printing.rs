//! Remembers whether a player has printed anything to stderr in its dives so far.

use super::stderr::Stderr;
use std::sync::atomic::{AtomicBool, Ordering};

/// What all of one player's dives have shown about its printing. All threads share this record.
#[derive(Debug, Default)]
pub(super) struct PrintingRecord {
    has_played: AtomicBool,
    /// Whether any process has printed, if only an empty line, or has failed.
    has_broken_silence: AtomicBool,
    has_unshown_output: AtomicBool,
}

impl PrintingRecord {
    /// Adds what one process has printed in a dive that has ended.
    pub(super) fn add(&self, stderr: &Stderr) {
        if !stderr.is_empty() {
            self.has_broken_silence.store(true, Ordering::SeqCst);
        }
        if stderr.has_unshown_output() {
            self.has_unshown_output.store(true, Ordering::SeqCst);
        }
        self.has_played.store(true, Ordering::SeqCst);
    }

    /// Adds a process that has failed. It may have printed before it was killed.
    pub(super) fn add_failure(&self) {
        self.has_broken_silence.store(true, Ordering::SeqCst);
    }

    /// Returns whether the player has played, and has never printed anything or failed.
    pub(super) fn is_silent(&self) -> bool {
        self.has_played.load(Ordering::SeqCst) && !self.has_broken_silence.load(Ordering::SeqCst)
    }

    /// Returns whether the player has printed something that nobody was shown.
    pub(super) fn has_unshown_output(&self) -> bool {
        self.has_unshown_output.load(Ordering::SeqCst)
    }
}
