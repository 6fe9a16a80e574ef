//! The numbered folders under `runs/`.

use std::fs;
use std::io::ErrorKind::{AlreadyExists, NotFound};
use std::path::{Path, PathBuf};

use anyhow::Context;

const RUNS: &str = "runs";

fn numbered(stem: &str, number: u64) -> PathBuf {
    Path::new(RUNS).join(format!("{stem}-{number}"))
}

fn highest_number(stem: &str) -> Option<u64> {
    let number = |name: &str| {
        name.strip_prefix(stem)?
            .strip_prefix('-')?
            .parse::<u32>()
            .ok()
    };
    let entries = fs::read_dir(RUNS).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| number(entry.file_name().to_str()?))
        .max()
        .map(u64::from)
}

/// The latest folder such as `runs/tune-3`, where `stem` is `tune`.
pub(crate) fn latest_folder(stem: &str) -> PathBuf {
    numbered(stem, highest_number(stem).unwrap_or(1))
}

/// A new numbered folder, which no other process gets. If it stays empty, it is removed again.
pub(crate) struct NewFolder(pub PathBuf);

impl NewFolder {
    pub fn claim(stem: &str) -> anyhow::Result<Self> {
        let mut number = highest_number(stem).unwrap_or(0);
        loop {
            number += 1;
            let folder = numbered(stem, number);
            fs::create_dir_all(RUNS).context("cannot make the folder runs; give --out")?;
            match fs::create_dir(&folder) {
                Ok(()) => return Ok(Self(folder)),
                // Another process has just taken the number, or removed an empty `runs`.
                Err(error) if matches!(error.kind(), AlreadyExists | NotFound) => {}
                Err(error) => {
                    return Err(error).context(format!("cannot make {}", folder.display()));
                }
            }
        }
    }
}

impl Drop for NewFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
        let _ = fs::remove_dir(RUNS);
    }
}
