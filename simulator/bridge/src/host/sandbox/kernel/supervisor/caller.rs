//! Reads the arguments that a paused thread keeps in its memory, and looks up paths as that thread
//! would.

use crate::host::procfs;
use crate::host::sandbox::kernel::listener::errno;
use rustix::fs::{Mode, OFlags, Timespec, Timestamps, UTIME_NOW};
use rustix::io::Errno;
use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::os::fd::{OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

/// How a system call names a file.
#[derive(Clone, Copy, Debug)]
pub(super) enum Location {
    /// One of the caller's open files.
    Descriptor(RawFd),
    /// The path at `address` in the caller's memory. A relative path starts from the caller's open
    /// folder `start`, or from its working folder if `start` is `AT_FDCWD`.
    Path { start: RawFd, address: u64 },
}

/// The thread that has made a system call, given by its id.
#[derive(Debug)]
pub(super) struct Caller(pub(super) u32);

impl Caller {
    /// Returns the id of the process to which the thread belongs.
    pub(super) fn process(&self) -> Result<u32, Errno> {
        let status = fs::read(self.in_proc("status")).map_err(errno)?;
        let id = procfs::field(&String::from_utf8_lossy(&status), "Tgid:").ok_or(Errno::SRCH)?;
        Ok(id as u32)
    }

    /// Returns the path at `address` in the caller's memory.
    pub(super) fn read_path(&self, address: u64) -> Result<PathBuf, Errno> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = self.read(address, &mut bytes)?;
        let path = CStr::from_bytes_until_nul(&bytes[..length]).map_err(|_| Errno::NAMETOOLONG)?;
        Ok(OsStr::from_bytes(path.to_bytes()).into())
    }

    /// Returns the two times that `utimensat` has at `address`. A null address means the present.
    pub(super) fn read_times(&self, address: u64) -> Result<Timestamps, Errno> {
        let mut numbers = [0, UTIME_NOW, 0, UTIME_NOW];
        if address != 0 {
            let mut bytes = [[0; 8]; 4];
            if self.read(address, bytes.as_flattened_mut())? < size_of_val(&bytes) {
                return Err(Errno::FAULT);
            }
            numbers = bytes.map(i64::from_ne_bytes);
        }

        let time = |tv_sec, tv_nsec| Timespec { tv_sec, tv_nsec };
        Ok(Timestamps {
            last_access: time(numbers[0], numbers[1]),
            last_modification: time(numbers[2], numbers[3]),
        })
    }

    /// Opens the file at `location`, for neither reading nor writing. `flags` may hold
    /// `AT_SYMLINK_NOFOLLOW` and `AT_EMPTY_PATH`.
    pub(super) fn open(&self, location: Location, flags: i32) -> Result<OwnedFd, Errno> {
        let (start, path) = self.read_location(location)?;
        let allows_no_path =
            flags & libc::AT_EMPTY_PATH != 0 || matches!(location, Location::Descriptor(_));
        if path.as_os_str().is_empty() && allows_no_path {
            return self.open_descriptor(start);
        }

        if flags & libc::AT_SYMLINK_NOFOLLOW == 0 {
            self.open_path(start, &path, OFlags::empty())
        } else {
            self.open_path(start, &path, OFlags::NOFOLLOW)
        }
    }

    /// Opens the folder that holds the file at `location`, which need not exist. Returns that folder
    /// and the file's name.
    pub(super) fn open_parent(&self, location: Location) -> Result<(OwnedFd, PathBuf), Errno> {
        let (start, path) = self.read_location(location)?;
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(Errno::NOENT);
        };
        let folder = self.open_path(start, &parent.join("."), OFlags::DIRECTORY)?;
        Ok((folder, name.into()))
    }

    /// Returns the descriptor from which `location` starts, and its path, which may be empty.
    fn read_location(&self, location: Location) -> Result<(RawFd, PathBuf), Errno> {
        match location {
            Location::Descriptor(descriptor) => Ok((descriptor, PathBuf::new())),
            Location::Path { start, address } => Ok((start, self.read_path(address)?)),
        }
    }

    fn open_path(&self, start: RawFd, path: &Path, flags: OFlags) -> Result<OwnedFd, Errno> {
        let flags = flags | OFlags::PATH | OFlags::CLOEXEC;
        // C libraries reach an open file through `/proc/self/fd`, which here would mean the host.
        if let Ok(rest) = path.strip_prefix("/proc/self") {
            rustix::fs::open(self.in_proc(rest), flags, Mode::empty())
        } else if path.is_absolute() {
            rustix::fs::open(path, flags, Mode::empty())
        } else {
            rustix::fs::openat(self.open_descriptor(start)?, path, flags, Mode::empty())
        }
    }

    fn open_descriptor(&self, descriptor: RawFd) -> Result<OwnedFd, Errno> {
        let link = if descriptor == libc::AT_FDCWD {
            self.in_proc("cwd")
        } else {
            self.in_proc(format!("fd/{descriptor}"))
        };
        match rustix::fs::open(link, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Err(Errno::NOENT) => Err(Errno::BADF),
            opened => opened,
        }
    }

    /// Fills `bytes` from the caller's memory, and returns how many there were. That is fewer if the
    /// mapped memory ends first.
    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<usize, Errno> {
        let memory = File::open(self.in_proc("mem")).map_err(errno)?;
        memory.read_at(bytes, address).map_err(|_| Errno::FAULT)
    }

    fn in_proc(&self, name: impl AsRef<Path>) -> PathBuf {
        Path::new("/proc").join(self.0.to_string()).join(name)
    }
}
