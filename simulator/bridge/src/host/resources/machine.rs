//! Measures how much of each resource the machine has left for players.

use super::resource::{Amounts, Resource};
use crate::host::procfs::{self, field, read, read_number};
use rustix::process::{getrlimit, getuid};
use std::io::{ErrorKind, Write};
use std::path::Path;

/// Returns what is left of each resource. An amount that is unlimited or unknown is `u64::MAX`.
pub(super) fn headroom() -> Amounts {
    let disk = rustix::fs::statvfs(std::env::temp_dir()).ok();
    let mut left = Amounts::default();
    for resource in Resource::ALL {
        // A file system that has no fixed number of blocks or inodes reports a total of 0.
        let amount = match resource {
            Resource::Disk => disk
                .as_ref()
                .filter(|disk| disk.f_blocks > 0)
                .map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize)),
            Resource::Files => disk
                .as_ref()
                .filter(|disk| disk.f_files > 0)
                .map(|disk| disk.f_favail),
            Resource::Tasks => tasks_left(),
            Resource::Memory => memory_left(),
            Resource::OpenFiles => open_files_left(),
        };
        left[resource] = amount.unwrap_or(u64::MAX);
    }
    left
}

/// Returns whether the user has used up a quota on the temporary disk. The disk's free space does not
/// show that, so this tries to write a file.
pub(super) fn is_over_quota() -> bool {
    let bytes = vec![0; Resource::Disk.minimum() as usize];
    let written = tempfile::tempfile().and_then(|mut file| file.write_all(&bytes));
    written.is_err_and(|error| error.kind() == ErrorKind::QuotaExceeded)
}

/// Returns whether the kernel refuses an allocation for which it has no memory. By default it grants
/// the allocation, and kills a process later if it must.
pub(super) fn refuses_allocations() -> bool {
    read_number("/proc/sys/vm/overcommit_memory") == Some(2)
}

/// Returns how many processes the kernel has killed for lack of memory since it started. That includes
/// processes in a container or control group that has reached its own limit.
pub(super) fn oom_kills() -> Option<u64> {
    field(&read("/proc/vmstat"), "oom_kill ")
}

fn memory_left() -> Option<u64> {
    let memory = read("/proc/meminfo");
    if refuses_allocations() {
        Some(field(&memory, "CommitLimit:")?.saturating_sub(field(&memory, "Committed_AS:")?))
    } else {
        Some(field(&memory, "MemAvailable:")? + field(&memory, "SwapFree:")?)
    }
}

fn open_files_left() -> Option<u64> {
    // The file has three numbers. The first is the count of open files, and the last is their limit.
    let text = read("/proc/sys/fs/file-nr");
    let mut numbers = text.split_whitespace().flat_map(str::parse::<u64>);
    let open = numbers.next()?;
    Some(numbers.next_back()?.saturating_sub(open))
}

/// Returns how many more processes and threads can start. The kernel, the user and each control
/// group that the host is in can all have a limit.
fn tasks_left() -> Option<u64> {
    // The fourth word of this file is the number of running tasks, a slash, and the number of all.
    let load = read("/proc/loadavg");
    let (_, rest) = load.split_once('/')?;
    let all_tasks: u64 = rest.split_whitespace().next()?.parse().ok()?;

    let mut left = tasks_left_in_control_groups();
    for file in ["/proc/sys/kernel/threads-max", "/proc/sys/kernel/pid_max"] {
        left.extend(read_number(file).map(|limit| limit.saturating_sub(all_tasks)));
    }

    // Counting the user's tasks is slow, so it is done only if the limit could be near.
    if let Some(limit) = getrlimit(rustix::process::Resource::Nproc).current
        && !getuid().is_root()
        && limit < all_tasks + Resource::Tasks.limit()
    {
        left.push(limit.saturating_sub(tasks_of_user()));
    }
    left.into_iter().min()
}

fn tasks_of_user() -> u64 {
    let user = u64::from(getuid().as_raw());
    procfs::processes()
        .map(|process| read(format!("/proc/{process}/status")))
        .filter(|status| field(status, "Uid:") == Some(user))
        .filter_map(|status| field(&status, "Threads:"))
        .sum()
}

/// Returns the room for tasks in each control group that contains the host and has a limit.
fn tasks_left_in_control_groups() -> Vec<u64> {
    let mut left = Vec::new();
    // A line holds a number, the controllers and the group's path. Version 2 lists no controllers.
    for line in read("/proc/self/cgroup").lines() {
        let (root, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", group),
            [_, "pids", group] => ("/sys/fs/cgroup/pids", group),
            _ => continue,
        };
        for ancestor in Path::new(group.trim_start_matches('/')).ancestors() {
            let folder = Path::new(root).join(ancestor);
            if let Some(limit) = read_number(folder.join("pids.max"))
                && let Some(current) = read_number(folder.join("pids.current"))
            {
                left.push(limit.saturating_sub(current));
            }
        }
    }
    left
}
