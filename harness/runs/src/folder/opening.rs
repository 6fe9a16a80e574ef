//! Opens and locks the folder of a run that is new, is resumed, or replaces another run.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{Folder, JOURNAL, SAVE_INTERVAL, STAGING};
use crate::checkpoint::{CHECKPOINT, Checkpoint, Snapshot};
use crate::journal::{Journal, Position};
use crate::lock::{FolderClaim, try_lock};
use crate::options::Storage;
use crate::result_files::ResultFiles;
use crate::{Error, Existing, Run, migration, remove_drafts, replays, resolve_path};

/// A folder that has been read and checked, but not yet locked or changed.
pub(crate) struct Opening<'a> {
    path: &'a Path,
    storage: &'a Storage,
    /// The files that the run's plan and its caller may write.
    own_files: ResultFiles,
    /// The checkpoint that a new run would replace, if the folder has a readable one.
    replaced: Option<Snapshot>,
}

impl<'a> Opening<'a> {
    /// Reads the run's folder, and checks that `run` would not delete or overwrite a file that it
    /// reads. Returns `None` if the run has no folder.
    pub fn check(storage: &'a Storage, run: &Run) -> Result<Option<Self>, Error> {
        let Some(path) = storage.folder.as_deref() else {
            return Ok(None);
        };
        let plan_files = run.plan.result_files.iter().copied();
        let caller_files = storage.result_files.iter().map(String::as_str);
        let mut opening = Self {
            path,
            storage,
            own_files: ResultFiles::new(plan_files.chain(caller_files)),
            replaced: None,
        };

        if matches!(storage.existing, Existing::Refuse | Existing::Replace) {
            // Errors are ignored, since a damaged run can be replaced too. The path is resolved because
            // it may lead through a folder that does not exist yet.
            opening.replaced = Snapshot::read(&resolve_path(path)).ok().flatten();
            opening.protect_inputs(run)?;
        }
        Ok(Some(opening))
    }

    /// Returns the result files of whatever the folder holds, which a new run would remove.
    fn replaced_files(&self) -> ResultFiles {
        match &self.replaced {
            Some(snapshot) => snapshot.checkpoint.result_files.clone(),
            None => migration::unlisted_result_files(),
        }
    }

    /// Fails if a new run would delete or overwrite a file that it reads.
    ///
    /// An input is at risk if it leads to a file of the old or the new run, into one of a run's own
    /// subfolders, or to the folder itself. Other files in the folder are safe, because a run never
    /// touches them.
    fn protect_inputs(&self, run: &Run) -> Result<(), Error> {
        let home = resolve_path(self.path);
        let result_files = self.own_files.union(&self.replaced_files());
        let paths_at_risk: Vec<PathBuf> = result_files
            .names()
            .chain([JOURNAL, CHECKPOINT, STAGING, replays::FOLDER])
            .chain(self.storage.subfolders.iter().map(String::as_str))
            .map(|name| resolve_path(&home.join(name)))
            .collect();

        let named = self.storage.inputs.iter().map(PathBuf::as_path);
        let watched = run.setup.iter().flat_map(|setup| setup.watched.paths());
        for input in named.chain(watched) {
            // An input that does not exist, such as the name of a built-in board, cannot be lost.
            let Ok(resolved) = input.canonicalize() else {
                continue;
            };
            if resolved == home || paths_at_risk.iter().any(|path| resolved.starts_with(path)) {
                return Err(Error::OverwritesInput {
                    folder: self.path.to_owned(),
                    input: input.to_owned(),
                });
            }
        }
        Ok(())
    }

    /// Locks the folder, and makes it ready for `run` to play.
    pub fn open(self, run: Run) -> Result<Folder, Error> {
        let locked = lock(self.path, self.storage.existing)?;
        let _ = fs::remove_dir_all(self.path.join(STAGING));

        if self.storage.existing == Existing::Replace {
            Snapshot::confirm(self.replaced.as_ref(), self.path)?;
            self.replace(locked, run)
        } else if locked.holds_run {
            let saved = self.storage.continued()?;
            Snapshot::confirm(saved, self.path)?;
            let saved = saved.ok_or_else(|| missing_checkpoint(self.path))?;
            self.resume(locked, run, saved.checkpoint.clone())
        } else {
            // If a saved run was read, somebody has deleted it since.
            Snapshot::confirm(self.storage.continued()?, self.path)?;
            let mut folder = self.start(locked, run)?;
            folder.write_checkpoint()?;
            Ok(folder)
        }
    }

    /// Sets up the locked folder for a new run that has played nothing. No checkpoint is written
    /// yet.
    fn start(&self, locked: Locked, run: Run) -> Result<Folder, Error> {
        self.remove_drafts_of(&self.own_files);
        let journal_path = self.path.join(JOURNAL);
        let (journal, _) = Journal::open(
            locked.journal,
            journal_path,
            Position::START,
            Position::START,
        )?;
        let checkpoint = Checkpoint::new(run, self.own_files.clone());
        Ok(self.folder(checkpoint, journal, locked.claim))
    }

    /// Starts a run in place of whatever the folder holds. Until the new run has a result, its files
    /// go to the staging folder and the old run stays whole.
    fn replace(self, locked: Locked, run: Run) -> Result<Folder, Error> {
        let mut folder = self.start(locked, run)?;
        folder.replaced_files = self.replaced_files();
        self.remove_drafts_of(&folder.replaced_files);
        if let Some(replaced) = self.replaced {
            // The new run may draw its seeds from the old run's secret key, so it has to know which
            // keys have been disclosed.
            folder.checkpoint.disclosed = replaced.checkpoint.disclosed;
        }

        if has_other_files(self.path)? {
            folder.path = self.path.join(STAGING);
            fs::create_dir(&folder.path).map_err(Error::io(&folder.path))?;
        } else {
            folder.write_checkpoint()?;
        }
        Ok(folder)
    }

    /// Continues or replays the `saved` run as `run`. The two may differ only in the number of
    /// seeds or the budget, and in the entries that are being added, replaced or dropped.
    fn resume(&self, locked: Locked, mut run: Run, mut saved: Checkpoint) -> Result<Folder, Error> {
        let renewed = &self.storage.renewed;
        let is_replay = self.storage.existing == Existing::Replay;
        let result_files = self.own_files.union(&saved.result_files);
        self.remove_drafts_of(&result_files);

        let has_results = saved.journal != Position::START;
        if !has_results {
            // A run without results can accept changed files. It also cannot know yet which of its
            // watched files are the players' own output.
            saved.run.setup = None;
        }
        let changes = run.changes_from(&saved.run, saved.facts_beside(&run), renewed);
        if !changes.is_empty() && !is_replay {
            return Err(Error::Changed {
                folder: self.path.to_owned(),
                changes,
            });
        }

        let (journal_path, end) = (self.path.join(JOURNAL), saved.journal);
        let (mut journal, counts) =
            Journal::open(locked.journal, journal_path, saved.earlier.end(), end)?;
        if counts.dives > run.max_dives_of(&saved.run) {
            let size = saved.run.size;
            let problem =
                format!("is damaged: the journal holds more than a run of its size, {size}");
            return Err(Error::damaged(&self.path.join(CHECKPOINT), problem));
        }
        if !renewed.is_empty() {
            replays::remove_for_entries(self.path, renewed)?;
            saved
                .earlier
                .close(end, counts.trials, &saved.run.candidates, renewed);
            journal = journal.part(end, end);
        }

        let has_new_files = saved.run.setup.is_none() || !renewed.is_empty();
        let mut is_stale = result_files != saved.result_files;
        // A later report must choose the dives whose replays this run keeps.
        is_stale |=
            run.description.unavoidable_at_start != saved.run.description.unavoidable_at_start;
        match (&mut run.setup, saved.run.setup) {
            (Some(new), Some(old)) => {
                is_stale |= new.options != old.options;
                new.watched.carry_over(old.watched, renewed);
            }
            (new @ None, old) => *new = old,
            (Some(_), None) => {}
        }

        let checkpoint = Checkpoint {
            journal: end,
            earlier: saved.earlier,
            written: saved.written,
            disclosed: saved.disclosed,
            ..Checkpoint::new(run, result_files)
        };
        let mut folder = self.folder(checkpoint, journal, locked.claim);
        folder.has_new_files = has_new_files;
        folder.is_stale = is_stale && !is_replay;
        if (!has_results || !renewed.is_empty()) && !is_replay {
            folder.write_checkpoint()?;
        }
        Ok(folder)
    }

    fn folder(&self, checkpoint: Checkpoint, journal: Journal, claim: FolderClaim) -> Folder {
        Folder {
            home: self.path.to_owned(),
            path: self.path.to_owned(),
            checkpoint,
            journal,
            new_trials_at: None,
            save_at: Instant::now() + SAVE_INTERVAL,
            has_new_files: true,
            is_stale: false,
            replaced_files: ResultFiles::default(),
            _claim: claim,
        }
    }

    /// Removes the temporary files that a killed run left behind while it was writing the
    /// checkpoint or one of these result files.
    fn remove_drafts_of(&self, result_files: &ResultFiles) {
        remove_drafts(self.path, |name| {
            name == CHECKPOINT || result_files.contains(name)
        });
    }
}

pub(super) fn missing_checkpoint(folder: &Path) -> Error {
    Error::damaged(&folder.join(CHECKPOINT), "is missing")
}

/// A folder that no other run can use until this value is dropped.
pub(super) struct Locked {
    /// The journal's file, whose lock keeps other processes out.
    journal: File,
    /// Keeps other runs of this process out.
    claim: FolderClaim,
    /// Whether the folder held a run before it was locked.
    holds_run: bool,
}

/// Opens and locks the journal. For a new run, it first creates the folder and the journal's file.
pub(super) fn lock(path: &Path, existing: Existing) -> Result<Locked, Error> {
    let folder = path.to_owned();
    let journal_path = path.join(JOURNAL);
    let is_run = existing == Existing::Replay
        || path.join(CHECKPOINT).exists()
        || fs::metadata(&journal_path).is_ok_and(|metadata| metadata.len() > 0);
    let is_new = !is_run || existing == Existing::Replace;

    if is_new {
        fs::create_dir_all(path).map_err(Error::io(path))?;
    }
    if !is_run && existing != Existing::Replace && has_other_files(path)? {
        return Err(Error::Occupied { folder, is_run });
    }

    let claim = FolderClaim::new(path)?;
    let opened = File::options()
        .read(true)
        .write(true)
        .create(is_new)
        .truncate(false)
        .open(&journal_path);
    if let Ok(file) = &opened
        && !try_lock(file)
    {
        return Err(Error::Busy { folder });
    }
    if is_run && existing == Existing::Refuse {
        return Err(Error::Occupied { folder, is_run });
    }

    match opened {
        Ok(journal) => Ok(Locked {
            journal,
            claim,
            holds_run: is_run,
        }),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Error::damaged(&journal_path, "is missing"))
        }
        Err(error) => Err(Error::io(&journal_path)(error)),
    }
}

/// Returns whether the folder holds anything besides hidden files and the journal.
fn has_other_files(path: &Path) -> Result<bool, Error> {
    let mut names = fs::read_dir(path)
        .map_err(Error::io(path))?
        .flatten()
        .map(|entry| entry.file_name());
    Ok(names.any(|name| name != JOURNAL && !name.as_encoded_bytes().starts_with(b".")))
}
