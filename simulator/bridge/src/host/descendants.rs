//! Finds the processes and threads that a player's command has started. That takes Linux's `/proc`, so
//! on other systems nothing is found.

use super::procfs;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

/// The fields that this module needs from the file `stat` of a process or a thread.
struct Stat {
    name: String,
    /// Whether the thread is running, ready to run, or waiting for a disk.
    is_working: bool,
}

impl Stat {
    /// Reads the file `stat` in `folder`.
    fn read(folder: &Path) -> Option<Self> {
        Self::read_from(&File::open(folder.join("stat")).ok()?)
    }

    /// Reads the current contents of an open file `stat`, which start `ID (NAME) STATE`.
    fn read_from(mut file: &File) -> Option<Self> {
        // A name has at most 64 bytes, so these fields fit, and Linux returns them in one read.
        let mut bytes = [0; 128];
        file.rewind().ok()?;
        let length = file.read(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes[..length]);
        // The name may itself contain spaces and brackets.
        let (start, rest) = text.rsplit_once(") ")?;
        Some(Self {
            name: start.split_once('(')?.1.to_owned(),
            is_working: rest.starts_with(['R', 'D']),
        })
    }
}

fn folder_of(process: u32) -> PathBuf {
    format!("/proc/{process}").into()
}

/// Returns the ids of the process `root` and its descendants, with parents before their children.
pub(super) fn family(root: u32) -> Vec<u32> {
    let mut family = vec![root];
    let mut next = 0;
    while let Some(&member) = family.get(next) {
        for thread in procfs::threads(member.cast_signed()) {
            let children = procfs::read(format!("/proc/{member}/task/{thread}/children"));
            family.extend(children.split_whitespace().flat_map(str::parse::<u32>));
        }
        next += 1;
    }
    family
}

/// Returns the first word of a process's command line.
#[cfg(target_os = "linux")]
pub(super) fn program_of(process: u32) -> Option<String> {
    let words = procfs::read(folder_of(process).join("cmdline"));
    let (first, _) = words.split_once('\0')?;
    Some(first.to_owned())
}

/// The threads that run a player's own code.
#[derive(Debug, Default)]
pub(super) struct PlayerThreads {
    /// Each thread's file `stat`. The files stay open, because they are read after every turn.
    stat_files: Vec<File>,
}

impl PlayerThreads {
    /// Finds the threads of the process `root` and its descendants. Only those that have the name of
    /// their process count, because a runtime such as the JVM renames its compilers and collectors.
    pub(super) fn of(root: u32) -> Self {
        let mut stat_files = Vec::new();
        for process in family(root).into_iter().map(folder_of) {
            let name = Stat::read(&process).map(|stat| stat.name);
            let threads = fs::read_dir(process.join("task"));
            for thread in threads.into_iter().flatten().flatten() {
                if let Ok(file) = File::open(thread.path().join("stat"))
                    && Stat::read_from(&file).map(|stat| stat.name) == name
                {
                    stat_files.push(file);
                }
            }
        }
        Self { stat_files }
    }

    /// Returns whether any of the threads is working, as opposed to waiting for input.
    pub(super) fn are_working(&self) -> bool {
        self.stat_files
            .iter()
            .any(|file| Stat::read_from(file).is_some_and(|stat| stat.is_working))
    }
}
