//! Reads the list of processes, and the numbers in the files of Linux's `/proc`. On other systems,
//! nothing is found.

#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

#[cfg(target_os = "linux")]
use rustix::io::Errno;
use std::fs;
use std::path::Path;

/// Returns the ids of all the processes on the machine.
pub(super) fn processes() -> impl Iterator<Item = i32> {
    numbered_entries("/proc".to_owned())
}

/// Returns the ids of the threads of `process`.
pub(super) fn threads(process: i32) -> impl Iterator<Item = i32> {
    numbered_entries(format!("/proc/{process}/task"))
}

/// Returns the names of the entries of `folder` that are numbers.
fn numbered_entries(folder: String) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Returns the process group of the process or thread with this id.
#[cfg(target_os = "linux")]
pub(super) fn group_of(id: i32) -> Result<i32, Errno> {
    // rustix's wrapper assumes that the result is never 0, which it is for the kernel's own threads.
    #[allow(unsafe_code, reason = "the safe wrapper is wrong for some processes")]
    // SAFETY: The call takes a number, and changes nothing.
    let group = unsafe { libc::getpgid(id) };
    if group < 0 {
        return Err(Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::SRCH));
    }
    Ok(group)
}

/// Returns the text of a file, which is empty if the file cannot be read. A process chooses its own
/// name, so the files that describe it need not be valid UTF-8.
pub(super) fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// Returns the number in a file that holds nothing else.
pub(super) fn read_number(path: impl AsRef<Path>) -> Option<u64> {
    read(path).trim().parse().ok()
}

/// Returns the first number on the line of `text` that starts with `label`. A number of kilobytes
/// is converted to bytes.
pub(super) fn field(text: &str, label: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(label))?;
    let number: u64 = value.split_whitespace().next()?.parse().ok()?;
    if value.ends_with(" kB") {
        Some(number << 10)
    } else {
        Some(number)
    }
}

/// Returns the sum of the [`field`]s of `text` that have these labels. A missing field counts as 0.
pub(super) fn sum_of_fields(text: &str, labels: &[&str]) -> u64 {
    labels.iter().filter_map(|label| field(text, label)).sum()
}
