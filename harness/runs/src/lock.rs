//! Keeps other runs out of a folder.
//!
//! A POSIX record lock ends with its process and, unlike `flock`, is not inherited by the children
//! of an objective that forks. It does not keep out the same process, so a list does that.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Error;

fn claimed() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static CLAIMED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    CLAIMED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that no other run of this process uses.
pub(crate) struct FolderClaim(PathBuf);

impl FolderClaim {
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

/// Locks the file until any handle of it is closed. False if another process has it; where the
/// system has no locks, a run goes without.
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
