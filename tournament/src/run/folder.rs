//! A run's folder. `checkpoint.json` says what the run is, and how much of `journal.bin` is safely
//! on disk. It is replaced atomically, and always after the bytes that it vouches for.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::journal::{Journal, Mark};
use super::{Existing, Plan};
use crate::{Error, Trial};

const FORMAT_VERSION: u64 = 1;
const CHECKPOINT: &str = "checkpoint.json";
const JOURNAL: &str = "journal.bin";
/// What a run may have written, and so all that replacing it removes.
const RESULTS: [&str; 7] = [
    "dives.csv",
    "summary.csv",
    "trials.csv",
    "best.toml",
    "rejected.toml",
    "summary.json",
    "report.html",
];
const SAVE_INTERVAL: Duration = Duration::from_millis(500);

/// What a folder's checkpoint says.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedRun {
    format_version: u64,
    /// The command line that started it, if one did.
    pub arguments: Vec<String>,
    journal: Mark,
    plan: Plan,
}

impl SavedRun {
    /// Reads the checkpoint in `folder`, if there is one.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(CHECKPOINT);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::io(&path))?,
        };
        let refuse = |problem| Error::Damaged {
            path: path.clone(),
            problem,
        };
        let damaged = |error| refuse(format!("is damaged ({error})"));
        let json: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        match json["format_version"].as_u64() {
            None | Some(FORMAT_VERSION) => serde_json::from_value(json).map(Some).map_err(damaged),
            Some(other) => Err(refuse(format!(
                "has format version {other}, and this program reads version {FORMAT_VERSION}"
            ))),
        }
    }

    /// Its budget or number of seeds.
    pub fn size(&self) -> u64 {
        self.plan.size
    }
}

/// A folder that this process has to itself.
pub(super) struct Folder {
    pub path: PathBuf,
    checkpoint: SavedRun,
    journal: Journal,
    saved_at: Instant,
}

impl Folder {
    pub fn open(
        path: &Path,
        existing: Existing,
        plan: Plan,
        arguments: Vec<String>,
    ) -> Result<Self, Error> {
        let folder = path.to_owned();
        fs::create_dir_all(path).map_err(Error::io(path))?;
        let journal_path = path.join(JOURNAL);
        let is_run = path.join(CHECKPOINT).exists()
            || fs::metadata(&journal_path).is_ok_and(|j| j.len() > 0);
        if !is_run && existing != Existing::Replace && has_other_files(path)? {
            return Err(Error::Occupied { folder, is_run });
        }
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&journal_path);
        let file = file.map_err(Error::io(&journal_path))?;
        // The system drops the lock with the process. Where it has no locks, run without one.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::Busy { folder });
        }

        let mut mark = Mark::START;
        match existing {
            Existing::Refuse if is_run => return Err(Error::Occupied { folder, is_run }),
            Existing::Resume if is_run => {
                let saved = SavedRun::read(path)?.ok_or_else(|| Error::Damaged {
                    path: path.join(CHECKPOINT),
                    problem: "is missing".to_owned(),
                })?;
                let changes = plan.changes_from(&saved.plan);
                if !changes.is_empty() {
                    return Err(Error::Changed { folder, changes });
                }
                mark = saved.journal;
            }
            _ => {}
        }
        let journal = Journal::open(file, journal_path, mark)?;
        let checkpoint = SavedRun {
            format_version: FORMAT_VERSION,
            arguments,
            journal: mark,
            plan,
        };
        let mut folder = Self {
            path: folder,
            checkpoint,
            journal,
            saved_at: Instant::now(),
        };
        if mark == Mark::START {
            folder.write_checkpoint()?;
        }
        if existing == Existing::Replace {
            RESULTS.iter().try_for_each(|name| folder.remove(name))?;
        }
        Ok(folder)
    }

    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::io(&path)),
        }
    }

    /// Best effort: the caller has a more useful error to report.
    pub fn discard(self) {
        let _ =
            (RESULTS.iter().chain(&[JOURNAL, CHECKPOINT])).try_for_each(|name| self.remove(name));
        let _ = fs::remove_dir(&self.path);
    }

    pub fn is_replaying(&self) -> bool {
        self.journal.is_replaying()
    }

    /// The saved result of the job with this key, if it is next in the journal.
    pub fn replay(&mut self, key: u64) -> Result<Option<Trial>, Error> {
        self.journal.replay(key)
    }

    pub fn append(&mut self, key: u64, trial: &Trial) {
        self.journal.append(key, trial);
    }

    pub fn save_if_due(&mut self) -> Result<(), Error> {
        if self.saved_at.elapsed() < SAVE_INTERVAL {
            Ok(())
        } else {
            self.save()
        }
    }

    pub fn save(&mut self) -> Result<(), Error> {
        if !self.journal.has_unsaved() {
            return Ok(());
        }
        // After a change of course, disown the old tail before writing over it.
        if self.checkpoint.journal != self.journal.end() {
            self.write_checkpoint()?;
        }
        self.journal.flush()?;
        self.write_checkpoint()
    }

    fn write_checkpoint(&mut self) -> Result<(), Error> {
        let path = self.path.join(CHECKPOINT);
        self.checkpoint.journal = self.journal.end();
        let json = serde_json::to_vec_pretty(&self.checkpoint);
        write_atomically(
            &path,
            &json.map_err(|error| Error::io(&path)(error.into()))?,
        )?;
        self.saved_at = Instant::now();
        Ok(())
    }
}

/// Whether the folder holds more than hidden files and a journal that was never started.
fn has_other_files(path: &Path) -> Result<bool, Error> {
    let mut names = fs::read_dir(path)
        .map_err(Error::io(path))?
        .flatten()
        .map(|e| e.file_name());
    Ok(names.any(|name| name != JOURNAL && !name.as_encoded_bytes().starts_with(b".")))
}

/// Replaces a file whole, or leaves it as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // A fixed name, so that a killed run leaves no litter that the next does not reuse.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let draft = path.with_file_name(format!(".{name}.new"));
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&draft);
        Error::io(path)(error)
    })
}
