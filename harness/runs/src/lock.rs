//! Keeps other runs out of a folder.
//!
//! Other processes are kept out by a POSIX record lock on the journal. Such a lock ends with its
//! process. Unlike `flock`, it is not inherited by the children of an objective that forks.
//!
//! A record lock does not keep out other runs in the same process. A process-wide set of claimed
//! folders does that.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Error;

/// Returns the set of the folders that this process's runs are using.
fn claimed() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static CLAIMED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    CLAIMED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A claim that keeps this process's other runs out of a folder until the claim is dropped.
pub(crate) struct FolderClaim(PathBuf);

impl FolderClaim {
    /// Claims `folder`, or fails with [`Error::Busy`] if another run of this process has claimed
    /// it.
    pub fn new(folder: &Path) -> Result<Self, Error> {
        let canonical = folder.canonicalize().map_err(Error::io(folder))?;
        let was_free = claimed().insert(canonical.clone());
        if was_free {
            Ok(Self(canonical))
        } else {
            Err(Error::Busy {
                folder: folder.to_owned(),
            })
        }
    }
}

impl Drop for FolderClaim {
    fn drop(&mut self) {
        claimed().remove(&self.0);
    }
}

/// Tries to lock the file, and returns false if another process holds the lock. If the file system
/// does not support locks, this returns true and the run goes ahead without one.
///
/// On Unix, the lock is released as soon as this process closes any handle of the file.
pub(crate) fn try_lock(file: &File) -> bool {
    #[cfg(unix)]
    {
        use rustix::fs::{FlockOperation, fcntl_lock};
        use rustix::io::Errno;
        let locked = fcntl_lock(file, FlockOperation::NonBlockingLockExclusive);
        !matches!(locked, Err(Errno::AGAIN | Errno::ACCESS))
    }
    #[cfg(not(unix))]
    !matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock))
}
