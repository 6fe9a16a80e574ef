//! Changes files for a confined process, if those files are in its own folders.

use super::caller::{Caller, Location};
use crate::Sandbox;
use crate::host::sandbox::kernel::listener::{Reply, errno};
use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, RenameFlags, Timestamps};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};
use std::fs;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;

/// The folders in which a sandbox's processes may change files, with symbolic links resolved.
#[derive(Debug)]
pub(super) struct OwnFolders(pub(super) Vec<PathBuf>);

/// An open file or folder that has been found to be within a sandbox's [`OwnFolders`]. It cannot
/// have left them since, because a confined process cannot move a file out.
#[derive(Debug)]
pub(super) struct OwnFile {
    file: OwnedFd,
    /// Whether this is one of the own folders itself, and not something in one.
    is_top_folder: bool,
}

impl OwnFolders {
    /// Opens the file at `location`, or fails with "permission denied" if it is not the caller's own.
    /// See [`Caller::open`] for `flags`.
    pub(super) fn open(
        &self,
        caller: &Caller,
        location: Location,
        flags: i32,
    ) -> Result<OwnFile, Errno> {
        self.admit(caller.open(location, flags)?)
    }

    /// Does the work of `renameat2`.
    pub(super) fn rename(
        &self,
        caller: &Caller,
        from: Location,
        to: Location,
        flags: i32,
    ) -> Result<Reply, Errno> {
        let flags = RenameFlags::from_bits_retain(flags.cast_unsigned());
        if !(RenameFlags::NOREPLACE | RenameFlags::EXCHANGE).contains(flags) {
            return Err(Errno::INVAL);
        }

        let (old_folder, old_name) = self.open_parent(caller, from)?;
        let (new_folder, new_name) = self.open_parent(caller, to)?;
        rustix::fs::renameat_with(old_folder, old_name, new_folder, new_name, flags)?;
        Ok(Reply::Done)
    }

    /// Does the work of `linkat`.
    pub(super) fn link(
        &self,
        caller: &Caller,
        from: Location,
        to: Location,
        mut flags: i32,
    ) -> Result<Reply, Errno> {
        // Unlike other calls, `linkat` follows a symbolic link only if it is asked to.
        if flags & libc::AT_SYMLINK_FOLLOW == 0 {
            flags |= libc::AT_SYMLINK_NOFOLLOW;
        }
        let original = self.open(caller, from, flags)?;
        let (folder, name) = self.open_parent(caller, to)?;

        let source = path_to(&original.file);
        rustix::fs::linkat(CWD, source, folder, name, AtFlags::SYMLINK_FOLLOW)?;
        Ok(Reply::Done)
    }

    fn open_parent(&self, caller: &Caller, file: Location) -> Result<(OwnedFd, PathBuf), Errno> {
        let (folder, name) = caller.open_parent(file)?;
        Ok((self.admit(folder)?.file, name))
    }

    /// Asks the kernel where `file` really is, and fails unless that is within these folders.
    fn admit(&self, file: OwnedFd) -> Result<OwnFile, Errno> {
        let path = fs::read_link(path_to(&file)).map_err(errno)?;
        if !self.0.iter().any(|folder| path.starts_with(folder)) {
            return Err(Errno::ACCESS);
        }
        Ok(OwnFile {
            file,
            is_top_folder: self.0.contains(&path),
        })
    }
}

impl OwnFile {
    /// Does the work of `chmod`, except that it never sets the set-user-id or set-group-id bit.
    pub(super) fn set_mode(&self, mode: i32) -> Result<Reply, Errno> {
        // The folder itself stays closed to other users. The call still succeeds, because copying a
        // tree into the folder ends by setting the folder's mode.
        if self.is_top_folder {
            return Ok(Reply::Done);
        }

        let mut mode = Mode::from_raw_mode(mode.cast_unsigned()) - Mode::SUID - Mode::SGID;
        match self.kind()? {
            FileType::Symlink => return Err(Errno::OPNOTSUPP),
            // The host must be able to look into every folder, to measure the space in use.
            FileType::Directory => mode |= Mode::RUSR | Mode::XUSR,
            _ => {}
        }
        rustix::fs::chmod(path_to(&self.file), mode)?;
        Ok(Reply::Done)
    }

    /// Answers `chown`, which succeeds only if it changes nothing. The id -1 means no change.
    pub(super) fn set_owner(&self, user: i32, group: i32) -> Result<Reply, Errno> {
        let status = rustix::fs::fstat(&self.file)?;
        let keeps = |new: i32, old: u32| new == -1 || new.cast_unsigned() == old;
        if keeps(user, status.st_uid) && keeps(group, status.st_gid) {
            Ok(Reply::Done)
        } else {
            Err(Errno::PERM)
        }
    }

    /// Does the work of `utimensat`.
    pub(super) fn set_times(&self, times: &Timestamps) -> Result<Reply, Errno> {
        rustix::fs::utimensat(CWD, path_to(&self.file), times, AtFlags::empty())?;
        Ok(Reply::Done)
    }

    /// Does the work of `truncate`.
    pub(super) fn truncate(&self, length: u64) -> Result<Reply, Errno> {
        // Passing the host's own limit would kill the host with a signal.
        let hosts_limit = getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX);
        if length > Sandbox::DISK_LIMIT.min(hosts_limit) {
            return Err(Errno::FBIG);
        }

        // Without `NONBLOCK`, opening a named pipe would wait for a reader.
        let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let writable = rustix::fs::open(path_to(&self.file), flags, Mode::empty())?;
        rustix::fs::ftruncate(writable, length)?;
        Ok(Reply::Done)
    }

    fn kind(&self) -> Result<FileType, Errno> {
        let status = rustix::fs::fstat(&self.file)?;
        Ok(FileType::from_raw_mode(status.st_mode))
    }
}

/// Returns a path that leads to the very file that the host has open, whatever happens to its name.
/// If that file is a symbolic link, the path leads to the link and not to its target.
fn path_to(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
