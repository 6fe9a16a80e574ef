//! Lets a confined process signal, adjust and read about the processes of its own sandbox.
//!
//! Landlock cannot grant the reading. Its rules are fixed before the player starts, when the folders
//! in `/proc` of the player's children do not exist yet.

use super::caller::Caller;
use crate::host::failure::is_shortage;
use crate::host::procfs::group_of;
use crate::host::sandbox::kernel::listener::Reply;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;
use std::path::Path;

/// The entries of a process's or thread's folder in `/proc` that describe only that process. Others,
/// such as `net` and `mounts`, describe the whole machine.
const OWN_ENTRIES: &[&str] = &[
    "auxv",
    "cgroup",
    "children",
    "cmdline",
    "comm",
    "environ",
    "fd",
    "io",
    "limits",
    "maps",
    "sched",
    "schedstat",
    "smaps",
    "smaps_rollup",
    "stat",
    "statm",
    "status",
    "task",
];

/// The process group that holds all of a sandbox's processes and no others. None of them can leave.
#[derive(Debug)]
pub(super) struct Group(pub(super) Pid);

impl Group {
    /// Lets a call proceed if its `target` is within the sandbox. As for `kill`, a target is a
    /// process or thread if it is positive, the caller's group if 0, and another group if negative.
    pub(super) fn allow_target(&self, target: i32) -> Result<Reply, Errno> {
        let is_own = if target > 0 {
            self.contains(target)?
        } else {
            target == 0 || target == -self.0.as_raw_pid()
        };
        if is_own {
            Ok(Reply::Proceed)
        } else {
            Err(Errno::PERM)
        }
    }

    /// Answers a call that opens the path at `address` for reading. If the file describes one of the
    /// sandbox's processes, the supervisor opens it. Any other file is left to Landlock.
    pub(super) fn open(&self, caller: &Caller, address: u64, flags: i32) -> Result<Reply, Errno> {
        let path = match caller.read_path(address) {
            Ok(path) => path,
            Err(error) if is_shortage(&error.into()) => return Err(error),
            Err(_) => return Ok(Reply::Proceed),
        };
        let Some((process, entry)) = split_proc_path(&path) else {
            return Ok(Reply::Proceed);
        };
        let id = match process {
            "self" => caller.process()?.cast_signed(),
            "thread-self" => caller.0.cast_signed(),
            number => match number.parse() {
                Ok(id @ 1..) => id,
                _ => return Ok(Reply::Proceed),
            },
        };

        // The folder is opened before the check. If the process ends and another gets its id, then
        // the open folder is empty.
        let read_only = OFlags::RDONLY | OFlags::CLOEXEC;
        let folder = rustix::fs::open(format!("/proc/{id}"), read_only, Mode::empty())?;
        if self.contains(id) != Ok(true) {
            return Ok(Reply::Proceed);
        }
        let entry = Path::new(".").join(entry);
        Ok(Reply::File {
            file: rustix::fs::openat(folder, entry, read_only, Mode::empty())?,
            close_on_exec: flags & libc::O_CLOEXEC != 0,
        })
    }

    /// Returns whether the process or thread with the positive `id` is in the group.
    fn contains(&self, id: i32) -> Result<bool, Errno> {
        Ok(group_of(id)? == self.0.as_raw_pid())
    }
}

/// If `path` is a file in which `/proc` describes just one process, returns the name of that
/// process's folder, such as `self`, and the rest of the path.
fn split_proc_path(path: &Path) -> Option<(&str, &Path)> {
    let mut parts = path.strip_prefix("/proc").ok()?.iter();
    let process = parts.next()?.to_str()?;
    let entry = parts.as_path();

    let names: Vec<&str> = parts.map(|part| part.to_str()).collect::<Option<_>>()?;
    let is_number = |name: &str| name.parse::<u32>().is_ok();
    let names = match names.as_slice() {
        ["task", thread, rest @ ..] if is_number(thread) => rest,
        all => all,
    };
    let is_own = match names {
        [] => true,
        ["fdinfo", descriptor] => is_number(descriptor),
        [name] => OWN_ENTRIES.contains(name),
        _ => false,
    };
    is_own.then_some((process, entry))
}

#[test]
fn only_files_about_one_process_are_opened_for_it() {
    for (path, expected) in [
        ("/proc/self/maps", Some(("self", "maps"))),
        ("/proc//12/./task/13/stat", Some(("12", "task/13/stat"))),
        ("/proc/self/", Some(("self", ""))),
        ("/proc/self/net/tcp", None),
        ("/proc/self/task/13/mounts", None),
        ("/proc/self/task/../../1/stat", None),
        ("/proc/self/root/etc/stat", None),
        ("/proc/self/cwd", None),
        ("/proc/self/fd/3", None),
        ("proc/self/maps", None),
    ] {
        let expected = expected.map(|(process, entry)| (process, Path::new(entry)));
        assert_eq!(split_proc_path(Path::new(path)), expected, "{path}");
    }
}
