//! How the program was called, and the commands and folders that follow from that.

use std::fs;
use std::io::ErrorKind::{AlreadyExists, NotFound};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Context;
use isnork_runs::shell_quote;

const RUNS: &str = "runs";

static PROGRAM: OnceLock<String> = OnceLock::new();

/// The program, as printed commands and a cluster's workers name it.
pub fn program() -> &'static str {
    PROGRAM.get().map_or("isnork", String::as_str)
}

/// Sets [`program`], unless it is set already.
pub fn name_program(name: &str) {
    PROGRAM.get_or_init(|| name.to_owned());
}

fn typed() -> impl Iterator<Item = String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned())
}

/// The shell command that continues the present run, before or after its folder has taken in any
/// change of entries, or has been replaced.
pub(crate) fn to_continue(folder: &Path, is_amended: bool) -> String {
    let is_spent = |option: &str| {
        option == "--out" || is_amended && ["--add", "--replace", "--drop"].contains(&option)
    };
    let (mut words, mut typed) = (Vec::new(), typed());
    while let Some(word) = typed.next() {
        match word.as_str() {
            option if is_spent(option) => drop(typed.next()),
            "--resume" | "--force" => {}
            _ if word
                .split_once('=')
                .is_some_and(|(option, _)| is_spent(option)) => {}
            _ => words.push(word),
        }
    }
    let folder = folder.display().to_string();
    let here = if folder.starts_with('-') { "./" } else { "" };
    let is_to_replace = !is_amended && self::typed().any(|word| word == "--force");
    words.extend([
        "--out".to_owned(),
        format!("{here}{folder}"),
        if is_to_replace { "--force" } else { "--resume" }.to_owned(),
    ]);
    Vec::from_iter(words.iter().map(|word| shell_quote(word))).join(" ")
}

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
