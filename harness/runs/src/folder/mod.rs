//! Saves a run in its folder, in such a way that it survives a crash at any moment.
//!
//! New records are written to the journal first. Only then is the checkpoint replaced, atomically,
//! to say that the journal has grown. So the checkpoint never refers to records that are not on
//! disk.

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

/// The subfolder that holds the files of a run which is to replace another. The files move out of
/// it once the new run has a result.
const STAGING: &str = ".starting";
pub(crate) const JOURNAL: &str = "journal.bin";
/// The shortest time between two periodic saves.
const SAVE_INTERVAL: Duration = Duration::from_millis(500);

/// A run's folder, locked so that no other run can use it.
pub(crate) struct Folder {
    /// The folder that the user named.
    home: PathBuf,
    /// The folder to which the run's files are written. It is `home`, or a temporary subfolder
    /// while `home` still holds an old run that this run is to replace.
    pub path: PathBuf,
    checkpoint: Checkpoint,
    journal: Journal,
    /// Where in the journal the trials of this process begin, once it has added any.
    new_trials_at: Option<Position>,
    /// The time at which the next periodic save is due.
    save_at: Instant,
    /// Whether the list of files that must stay unchanged may still include the players' own
    /// output, because no trial has ended since the files were listed.
    has_new_files: bool,
    /// Whether the checkpoint in memory has changes that must be saved even if no trial is added.
    is_stale: bool,
    /// The result files of the run that this one replaces, until they have been removed.
    replaced_files: ResultFiles,
    _claim: FolderClaim,
}

impl Folder {
    /// Returns the folder's path if it still holds the old run that this run is to replace.
    pub fn unreplaced(&self) -> Option<&Path> {
        if self.path == self.home {
            None
        } else {
            Some(&self.home)
        }
    }

    /// Removes the old run's files, and moves the new run's files out of the staging folder.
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

    /// Returns a reader of the results from before the entries changed, or `None` if they never
    /// did.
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

    /// Removes one of the run's files, if it exists.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::io(&path)),
        }
    }

    /// Removes the run's files, and then the folder if it is empty. Errors are ignored, because the
    /// caller has a more useful error to report.
    pub fn discard(self) {
        let result_files = self.checkpoint.result_files.names();
        for name in result_files.chain([JOURNAL, CHECKPOINT]) {
            if self.remove(name).is_err() {
                break;
            }
        }
        let _ = fs::remove_dir(&self.path);
    }

    /// Closes the folder without the trials that have been added since it was opened. A run that
    /// has no other trials is [discarded](Self::discard).
    pub fn withdraw_new_trials(mut self) -> Result<(), Error> {
        if self.unreplaced().is_some() {
            // Dropping the folder removes the new run's files, and leaves the old run whole.
            return Ok(());
        }
        let end = self.new_trials_at.unwrap_or(self.journal.end());
        if end == Position::START {
            self.discard();
        } else if end != self.journal.end() {
            // Some of the new trials have reached the disk.
            self.journal = self.journal.part(end, end);
            self.write_checkpoint()?;
        }
        Ok(())
    }

    /// Changes the run's description. The next save stores the change.
    pub fn amend(&mut self, change: impl FnOnce(&mut Run)) {
        change(&mut self.checkpoint.run);
        self.is_stale = true;
    }

    /// Discards all of the journal's records, and writes a checkpoint that says so.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.journal = self.journal.part(Position::START, Position::START);
        self.write_checkpoint()
    }

    /// Returns the journal's next trial, whichever job it belongs to.
    pub fn next_trial(&mut self) -> Result<Option<Trial>, Error> {
        self.journal.next_trial()
    }

    /// Writes `text` to a file that people may edit, or removes the file if `text` is `None`. If
    /// somebody has edited the file, it is first [moved aside](Self::move_aside).
    ///
    /// A file that holds one of `own_texts` counts as unedited, even if the checkpoint has no
    /// record of writing that text.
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
    pub fn move_aside(&self, name: &str) -> Result<(), Error> {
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

    /// Returns the saved result of `job`, if that is the journal's next record. Otherwise returns
    /// `None`, and no more saved results are read from the journal.
    pub fn replay(&mut self, job: &Job) -> Result<Option<Trial>, Error> {
        // A tournament's description fixes its jobs, so their keys need no check. That also lets it
        // replay a journal whose format computed the keys differently.
        let is_fixed = self.checkpoint.run.plan.plays_all;
        self.journal.replay(|key, trial| {
            trial.outcomes.len() == job.candidates.len() && (is_fixed || key == job.key())
        })
    }

    /// Adds a trial to the journal. If the folder still holds an old run that this run is to
    /// replace, the first trial with a value and a positive weight removes the old run.
    pub fn append(&mut self, job: &Job, trial: &Trial) -> Result<(), Error> {
        if std::mem::take(&mut self.has_new_files)
            && let Some(setup) = &mut self.checkpoint.run.setup
        {
            setup.watched.forget_changed();
        }
        self.new_trials_at.get_or_insert(self.journal.end());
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

    /// Writes the journal's new records and the checkpoint to disk. Does nothing while the folder
    /// still holds the run that this run is to replace.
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
