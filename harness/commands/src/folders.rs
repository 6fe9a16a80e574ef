//! Finds a run's folder: the one that the user names, or a numbered one under `runs/`.

use std::fs;
use std::io::ErrorKind::{AlreadyExists, NotFound};
use std::path::{Path, PathBuf};

use anyhow::Context;
use isnork_runs::{Existing, RunOptions, SavedRun};
use isnork_text::spelling::option;

use crate::{CallerFile, Destination, Monitor, handouts};

/// The folder in which runs go when the user gives no `--out`.
const RUNS: &str = "runs";

/// The folder of the run that a command plays.
pub(crate) struct RunFolder {
    pub path: PathBuf,
    /// What happens to a run that the folder holds already.
    pub existing: Existing,
    /// The run that is resumed. Its checkpoint is parsed here, and the runner does not parse it again.
    pub saved: Option<SavedRun>,
    /// The files that the command's caller keeps in the run's folder. See
    /// [`Destination::caller_files`].
    pub caller_files: Vec<CallerFile>,
    /// A guard that removes a newly created folder, such as `runs/tune-3`, if the command leaves it
    /// empty.
    _new_folder: Option<NewFolder>,
}

impl RunFolder {
    /// Finds or makes the folder for a game's command, and reads the run that is to be resumed.
    pub fn find(
        destination: &Destination,
        game: &str,
        command: &str,
        monitor: &Monitor,
    ) -> anyhow::Result<Self> {
        let existing = if destination.resume {
            Existing::Resume
        } else if destination.force {
            Existing::Replace
        } else {
            Existing::Refuse
        };

        let (path, new_folder) = match destination.folder(game, command) {
            Some(path) => (path, None),
            None => {
                let new_folder = NewFolder::claim(&stem(game, command))?;
                (new_folder.0.clone(), Some(new_folder))
            }
        };

        let mut saved = None;
        if destination.resume {
            if !path.exists() {
                monitor.warn(format!(
                    "there is no run in {} to resume, so one starts",
                    path.display()
                ));
            }
            saved = SavedRun::read(&path)?;
        }
        Ok(Self {
            path,
            existing,
            saved,
            caller_files: destination.caller_files.clone(),
            _new_folder: new_folder,
        })
    }

    /// Returns `options`, extended so that the runner saves its run in this folder.
    pub fn attach<'a>(&self, options: RunOptions<'a>) -> RunOptions<'a> {
        let options = match &self.saved {
            Some(saved) => options.resuming(saved),
            None => options.folder(&self.path).existing(self.existing),
        };
        options
            .result_files(self.caller_files.iter().map(|file| &file.name))
            .result_subfolder(handouts::FOLDER)
    }
}

impl Destination {
    /// Returns the folder that a game's command uses, or `None` if the command makes a new one.
    /// `game` is the game's [name](crate::About::name).
    pub fn folder(&self, game: &str, command: &str) -> Option<PathBuf> {
        match &self.out {
            Some(path) => Some(path.clone()),
            None if self.resume => Some(latest_folder(&stem(game, command))),
            None => None,
        }
    }
}

/// Returns the start of the names of a command's numbered folders, such as `rendezvous-tune`.
fn stem(game: &str, command: &str) -> String {
    if game.is_empty() {
        command.to_owned()
    } else {
        format!("{game}-{command}")
    }
}

/// Returns a path such as `runs/tune-3`, where `stem` is `tune`.
fn numbered(stem: &str, number: u64) -> PathBuf {
    Path::new(RUNS).join(format!("{stem}-{number}"))
}

/// Returns the highest number among the folders `runs/STEM-NUMBER`, or `None` if there are none.
fn highest_number(stem: &str) -> Option<u64> {
    let number_in = |name: &str| -> Option<u32> {
        let digits = name.strip_prefix(stem)?.strip_prefix('-')?;
        digits.parse().ok()
    };
    let listing = fs::read_dir(RUNS).ok()?;
    listing
        .flatten()
        .filter_map(|item| number_in(item.file_name().to_str()?))
        .max()
        .map(u64::from)
}

/// Returns the folder `runs/STEM-NUMBER` with the highest number. If there is none, returns the
/// path that the first such folder would have.
fn latest_folder(stem: &str) -> PathBuf {
    numbered(stem, highest_number(stem).unwrap_or(1))
}

/// A run's folder, such as `runs/tune-3`, that this process has just created. Dropping the value
/// removes the folder if it is still empty.
struct NewFolder(PathBuf);

impl NewFolder {
    /// Creates the folder `runs/STEM-NUMBER` with the next free number. Creating a folder is
    /// atomic, so two processes never get the same number.
    fn claim(stem: &str) -> anyhow::Result<Self> {
        let mut number = highest_number(stem).unwrap_or(0);
        loop {
            number += 1;
            let folder = numbered(stem, number);
            fs::create_dir_all(RUNS).with_context(|| {
                format!("cannot make the folder runs; give {}", option("--out"))
            })?;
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
