//! The resources that players share, with their limits and their wording in messages.

use crate::Sandbox;
use std::ops::{Index, IndexMut};

/// Something of which the machine has a fixed amount, and which one player could use up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resource {
    /// Bytes on the disk that holds the temporary folders.
    Disk,
    /// Files and folders on that disk, each of which takes an inode.
    Files,
    /// Processes and threads, which the kernel counts together.
    Tasks,
    /// Bytes of memory.
    Memory,
    /// File descriptors.
    OpenFiles,
}

impl Resource {
    pub(super) const ALL: [Self; 5] = [
        Self::Disk,
        Self::Files,
        Self::Tasks,
        Self::Memory,
        Self::OpenFiles,
    ];

    /// Returns the most that a confined process and its descendants may hold together.
    pub(super) fn limit(self) -> u64 {
        match self {
            Self::Disk => Sandbox::DISK_LIMIT,
            Self::Files => 10_000,
            Self::Tasks => 512,
            Self::Memory => Sandbox::MEMORY_LIMIT,
            Self::OpenFiles => 16_384,
        }
    }

    /// Returns an amount that any player may need. With less than that left, the machine has run out.
    pub(super) fn minimum(self) -> u64 {
        match self {
            Self::Disk => 256 << 10,
            Self::Files => 4,
            Self::Tasks => 4,
            Self::Memory => 32 << 20,
            Self::OpenFiles => 16,
        }
    }

    /// Returns whether `text` has any of the phrases with which common languages and the C library
    /// report a lack of this resource.
    pub(super) fn is_missed_in(self, text: &str) -> bool {
        let phrases: &[&str] = match self {
            Self::Disk | Self::Files => &["no space left", "enospc", "quota exceeded", "edquot"],
            Self::Tasks => &[
                "resource temporarily unavailable",
                "eagain",
                "cannot fork",
                "can't start new thread",
                "native thread",
                "failed to start thread",
                "pthread_create",
                "uv_thread_create",
                "err_worker_init_failed",
                "initialization of vm",
                "insufficient memory for the java runtime",
            ],
            Self::Memory => &["memory", "enomem", "bad_alloc"],
            Self::OpenFiles => &["too many open files in system", "enfile"],
        };
        let text = text.to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    }

    /// Returns the words that follow "has run out of".
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Disk => "space for temporary files",
            Self::Files => "inodes for temporary files",
            Self::Tasks => "processes and threads",
            Self::Memory => "memory",
            Self::OpenFiles => "open files",
        }
    }

    /// Describes an amount of this resource, as in "16 MB of temporary files".
    pub(super) fn describe(self, amount: u64) -> String {
        match self {
            Self::Disk => format!("{} of temporary files", size(amount)),
            Self::Files => format!("{amount} temporary files"),
            Self::Tasks => format!("{amount} processes and threads"),
            Self::Memory => format!("{} of memory", size(amount)),
            Self::OpenFiles => format!("{amount} open files"),
        }
    }
}

fn size(bytes: u64) -> String {
    let megabytes = bytes.div_ceil(1 << 20);
    if megabytes.is_multiple_of(1024) {
        format!("{} GB", megabytes / 1024)
    } else {
        format!("{megabytes} MB")
    }
}

/// An amount of each [`Resource`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Amounts([u64; Resource::ALL.len()]);

impl Index<Resource> for Amounts {
    type Output = u64;

    fn index(&self, resource: Resource) -> &u64 {
        &self.0[resource as usize]
    }
}

impl IndexMut<Resource> for Amounts {
    fn index_mut(&mut self, resource: Resource) -> &mut u64 {
        &mut self.0[resource as usize]
    }
}
