//! A run's folder. The checkpoint is replaced atomically, and always after the bytes of the journal
//! that it vouches for.

mod opening;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub(crate) use self::opening::Opening;
use self::opening::{lock, missing_checkpoint};
use crate::checkpoint::{CHECKPOINT, Checkpoint, Snapshot};
use crate::digest::{Digest, digest_of};
use crate::earlier::Earlier;
use crate::journal::{Journal, Position};
use crate::lock::FolderClaim;
use crate::result_files::ResultFiles;
use crate::{Error, Existing, Job, Outcome, Run, Trial, replays, write_atomically};

/// Holds a new run's files until it has a result, and so may replace the old one.
const STAGING: &str = ".starting";
pub(crate) const JOURNAL: &str = "journal.bin";
const SAVE_INTERVAL: Duration = Duration::from_millis(500);

/// A folder that this process has to itself.
pub(crate) struct Folder {
    home: PathBuf,
    /// Where the run's files go: `home`, or its staging folder.
    pub path: PathBuf,
    checkpoint: Checkpoint,
    journal: Journal,
    save_at: Instant,
    /// Whether the watched files may still include some that players write.
    has_new_files: bool,
    /// Whether the stored description lacks what this session was told.
    is_stale: bool,
    /// The result files of the run that this one replaces, until they have been removed.
    replaced_files: ResultFiles,
    _claim: FolderClaim,
}

impl Folder {
    /// The folder, if it still holds what this run is to replace.
    pub fn unreplaced(&self) -> Option<&Path> {
        if self.path == self.home {
            None
        } else {
            Some(&self.home)
        }
    }

    /// Clears away the old run, and moves the new one's files into its place.
    fn take_over(&mut self) -> Result<(), Error> {
        let staging = std::mem::replace(&mut self.path, self.home.clone());
        let own_files = self.checkpoint.result_files.clone();
        let all_files = own_files.union(&std::mem::take(&mut self.replaced_files));

        // The checkpoint lists the old run's files until they are gone, so that they can still be
        // cleared away if the process is killed here.
        self.checkpoint.result_files = all_files.clone();
        self.write_checkpoint()?;
        for name in all_files.names() {
            self.remove(name)?;
        }
        replays::remove(&self.home, |_| true)?;

        for name in own_files.names().filter(|name| staging.join(name).exists()) {
            fs::rename(staging.join(name), self.home.join(name)).map_err(Error::io(&staging))?;
        }
        self.checkpoint.result_files = own_files;
        self.is_stale = true;
        fs::remove_dir(&staging).map_err(Error::io(&staging))
    }

    /// The results from before the entries changed, if they have.
    pub fn earlier(&self) -> Option<Earlier> {
        let Checkpoint { earlier, run, .. } = &self.checkpoint;
        if earlier.is_empty() {
            return None;
        }
        Some(Earlier::open(earlier, &self.journal, run))
    }

    /// Replaces one of the run's result files.
    pub fn write_result(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        debug_assert!(
            self.checkpoint.result_files.contains(name),
            "`{name}` is missing from the plan's result files"
        );
        write_atomically(&self.path.join(name), bytes)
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
        let result_files = self.checkpoint.result_files.names();
        for name in result_files.chain([JOURNAL, CHECKPOINT]) {
            if self.remove(name).is_err() {
                break;
            }
        }
        let _ = fs::remove_dir(&self.path);
    }

    /// Changes the description, which the next save stores.
    pub fn amend(&mut self, change: impl FnOnce(&mut Run)) {
        change(&mut self.checkpoint.run);
        self.is_stale = true;
    }

    /// Disowns the whole journal.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.journal = self.journal.part(Position::START, Position::START);
        self.write_checkpoint()
    }

    /// The journal's next trial, whatever its job.
    pub fn next_trial(&mut self) -> Result<Option<Trial>, Error> {
        self.journal.next_trial()
    }

    /// Writes or removes a file. If somebody has edited it, theirs moves to `NAME.edited-1.ENDING`.
    /// The texts in `own` are the run's, though it has no record of writing them.
    pub fn replace_editable(
        &mut self,
        name: &str,
        text: Option<&str>,
        own_texts: &[String],
    ) -> Result<(), Error> {
        if let Ok(old) = fs::read(self.path.join(name)) {
            let old_digest = Digest::EMPTY.bytes(&old).to_string();
            let mut known_texts = own_texts.iter().map(String::as_str).chain(text);
            let is_unedited = self.checkpoint.written.contains(&old_digest)
                || known_texts.any(|known| known.as_bytes() == old);
            if !is_unedited {
                self.move_aside(name)?;
            }
        }

        let Some(text) = text else {
            return self.remove(name);
        };
        // The digest is saved first, so that a crash cannot make the new text look like an edit.
        self.is_stale |= self.checkpoint.written.insert(digest_of(text));
        self.save()?;
        self.write_result(name, text.as_bytes())
    }

    /// Renames the file `NAME.EXTENSION` to `NAME.edited-N.EXTENSION`, with the first free number.
    fn move_aside(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        let free_path = (1u64..)
            .map(|number| name.replace('.', &format!(".edited-{number}.")))
            .map(|numbered_name| self.path.join(numbered_name))
            .find(|numbered_path| !numbered_path.exists())
            .unwrap_or_default();
        fs::rename(&path, free_path).map_err(Error::io(&path))
    }

    pub fn is_replaying(&self) -> bool {
        self.journal.is_replaying()
    }

    /// The job's saved result, if it is next in the journal.
    pub fn replay(&mut self, job: &Job) -> Result<Option<Trial>, Error> {
        // A tournament's description fixes its jobs, so their keys need no check. That also lets it
        // replay a journal whose format computed the keys differently.
        let is_fixed = self.checkpoint.run.plan.plays_all;
        self.journal.replay(|key, trial| {
            trial.outcomes.len() == job.candidates.len() && (is_fixed || key == job.key())
        })
    }

    pub fn append(&mut self, job: &Job, trial: &Trial) -> Result<(), Error> {
        if std::mem::take(&mut self.has_new_files)
            && let Some(setup) = &mut self.checkpoint.run.setup
        {
            setup.watched.forget_changed();
        }
        self.journal.append(job.key(), trial, &job.note);

        let has_value = |outcome: &Outcome| outcome.value.is_some();
        let has_result = trial.weight > 0.0 && trial.outcomes.iter().any(has_value);
        if has_result && self.unreplaced().is_some() {
            self.take_over()?;
        }
        Ok(())
    }

    pub fn save_if_due(&mut self) -> Result<(), Error> {
        if Instant::now() < self.save_at {
            Ok(())
        } else {
            self.save()
        }
    }

    pub fn save(&mut self) -> Result<(), Error> {
        if self.unreplaced().is_some() {
            return Ok(());
        }
        if !self.journal.has_unsaved() {
            if std::mem::take(&mut self.is_stale) {
                self.checkpoint.write(&self.path)?;
            }
            return Ok(());
        }

        // If the replay ended early, the new records overwrite the rest of the journal. The
        // checkpoint must stop covering that part first, or a crash would leave the two at odds.
        if self.checkpoint.journal != self.journal.end() {
            self.write_checkpoint()?;
        }
        self.journal.flush()?;
        self.write_checkpoint()
    }

    fn write_checkpoint(&mut self) -> Result<(), Error> {
        let started = Instant::now();
        self.checkpoint.journal = self.journal.end();
        self.checkpoint.write(&self.path)?;
        // The checkpoint of a huge suite is slow to write. It is then saved less often, so that
        // saving takes at most a tenth of the run's time.
        self.save_at = Instant::now() + SAVE_INTERVAL.max(10 * started.elapsed());
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.unreplaced().is_some() {
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

/// Records in a stored run that secret seeds drawn from `key` have been shown to the entries'
/// authors. The record outlasts resuming and replacing the run, and
/// [`SavedRun::has_disclosed`](crate::SavedRun::has_disclosed) reads it back.
pub fn record_disclosure(folder: &Path, key: &str) -> Result<(), Error> {
    let _lock = lock(folder, Existing::Replay)?;
    let snapshot = Snapshot::read(folder)?.ok_or_else(|| missing_checkpoint(folder))?;
    let mut checkpoint = snapshot.checkpoint;
    if checkpoint.disclosed.insert(key.to_owned()) {
        checkpoint.write(folder)?;
    }
    Ok(())
}
