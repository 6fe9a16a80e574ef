//! Keeps other runs out of a folder.
//!
//! Other processes are kept out by a POSIX record lock on the journal. Such a lock ends with its
//! process. Unlike `flock`, it is not inherited by the children of an objective that forks.
//!
//! A record lock does not keep out other runs in the same process. A process-wide set of claimed
//! folders does that.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Error;
use crate::folder::JOURNAL;

/// The folders that this process's runs are using. A folder has a second handle of its journal if
/// [`copy_journal`] has needed one.
type Claims = BTreeMap<PathBuf, Option<File>>;

fn claimed() -> MutexGuard<'static, Claims> {
    static CLAIMED: Mutex<Claims> = Mutex::new(BTreeMap::new());
    CLAIMED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A claim that keeps this process's other runs out of a folder until the claim is dropped.
pub(crate) struct FolderClaim(PathBuf);

impl FolderClaim {
    /// Claims `folder`, or fails with [`Error::Busy`] if another run of this process has claimed
    /// it.
    pub fn new(folder: &Path) -> Result<Self, Error> {
        let canonical = folder.canonicalize().map_err(Error::io(folder))?;
        let mut claims = claimed();
        if claims.contains_key(&canonical) {
            return Err(Error::Busy {
                folder: folder.to_owned(),
            });
        }
        claims.insert(canonical.clone(), None);
        Ok(Self(canonical))
    }
}

impl Drop for FolderClaim {
    fn drop(&mut self) {
        claimed().remove(&self.0);
    }
}

/// Copies the journal in `folder` to the new file `copy`, without releasing the journal's lock.
///
/// Closing any handle of the journal would release the lock of a run in this same process. The
/// handle therefore stays open until that run gives up its claim.
pub(crate) fn copy_journal(folder: &Path, copy: &Path) -> io::Result<()> {
    let canonical = folder.canonicalize()?;
    let mut claims = claimed();
    let mut unclaimed = None;
    let handle = claims.get_mut(&canonical).unwrap_or(&mut unclaimed);
    let journal = match handle {
        Some(journal) => journal,
        None => handle.insert(File::open(folder.join(JOURNAL))?),
    };
    journal.rewind()?;
    io::copy(journal, &mut File::create(copy)?)?;
    Ok(())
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
