//! A run's folder. The checkpoint is replaced atomically, and always after the bytes of the journal
//! that it vouches for.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::checkpoint::{CHECKPOINT, Checkpoint};
use crate::digest::{Digest, digest_of};
use crate::earlier::{Earlier, Stretches};
use crate::journal::{Journal, Mark};
use crate::lock::{FolderClaim, try_lock};
use crate::{
    Error, Existing, Job, Run, Trial, remove_drafts, replays, resolve_path, write_atomically,
};

/// Holds a new run's files until it has a result, and so may replace the old one.
const STAGING: &str = ".starting";
const JOURNAL: &str = "journal.bin";
/// What a run may have written, and so all that replacing it removes.
const RESULTS: &[&str] = &[
    "dives.csv",
    "summary.csv",
    "rankings.csv",
    "pairs.csv",
    "losses.csv",
    "audits.json",
    "grading.json",
    "scan.csv",
    "overall.csv",
    "trials.csv",
    "inherited.json",
    "choices.json",
    "best.toml",
    "rejected.toml",
    "provisional.toml",
    "curves.csv",
    "summary.json",
    "report.html",
];
/// The subfolders whose contents belong to the run, and are cleared when it is replaced.
const SUBFOLDERS: &[&str] = &[STAGING, "replays", "handouts"];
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
    _claim: FolderClaim,
}

impl Folder {
    /// Opens it for `run`, which may differ from the saved one in its `renewed` entries.
    pub fn open(
        path: &Path,
        existing: Existing,
        mut run: Run,
        renewed: &[String],
    ) -> Result<Self, Error> {
        let folder = path.to_owned();
        let (file, is_run, _claim) = lock(path, existing)?;
        let _ = fs::remove_dir_all(path.join(STAGING));
        remove_drafts(path, |name| name == CHECKPOINT || RESULTS.contains(&name));
        let (mut is_stale, mut written) = (false, BTreeSet::new());
        let (mut mark, mut most_dives, mut has_new_files) = (Mark::START, (0, 0), true);
        let (mut earlier, mut former_entries) = (Stretches::default(), None);
        let mut disclosed = BTreeSet::new();
        if existing == Existing::Replace {
            // The new run may be given the old one's key. A damaged run can be replaced too.
            if let Ok(Some(replaced)) = Checkpoint::read(path) {
                disclosed = replaced.disclosed;
            }
        } else if is_run {
            let missing = || Error::damaged(&path.join(CHECKPOINT), "is missing");
            let mut saved = Checkpoint::read(path)?.ok_or_else(missing)?;
            if saved.journal == Mark::START {
                // There are no results to mix, and no telling which files players write.
                saved.run.setup = None;
            }
            let changes = run.changes_from(&saved.run, saved.facts_beside(&run), renewed);
            if !changes.is_empty() && existing != Existing::Replay {
                return Err(Error::Changed { folder, changes });
            }
            (mark, earlier, written) = (saved.journal, saved.earlier, saved.written);
            disclosed = saved.disclosed;
            most_dives = (saved.run.size, run.dives_of(&saved.run));
            has_new_files = saved.run.setup.is_none() || !renewed.is_empty();
            match (&mut run.setup, saved.run.setup) {
                (Some(new), Some(old)) => {
                    is_stale = new.options != old.options;
                    new.watched.keep_those_of(old.watched, renewed);
                }
                (new @ None, old) => *new = old,
                (Some(_), None) => {}
            }
            former_entries = Some(saved.run.candidates).filter(|_| !renewed.is_empty());
        }
        let (mut journal, trials, dives) =
            Journal::open(file, path.join(JOURNAL), earlier.end(), mark)?;
        if let (size, most) = most_dives
            && dives > most
        {
            let problem =
                format!("is damaged: the journal holds more than a run of its size, {size}");
            return Err(Error::damaged(&path.join(CHECKPOINT), problem));
        }
        if let Some(entries) = &former_entries {
            replays::remove_those_of(path, renewed)?;
            earlier.close(mark, trials, entries, renewed);
            journal = journal.part(mark, mark);
        }
        let mut folder = Self {
            home: folder.clone(),
            path: folder,
            is_stale,
            _claim,
            checkpoint: Checkpoint::new(mark, run),
            journal,
            has_new_files,
            save_at: Instant::now() + SAVE_INTERVAL,
        };
        (folder.checkpoint.earlier, folder.checkpoint.written) = (earlier, written);
        folder.checkpoint.disclosed = disclosed;
        if existing == Existing::Replace && has_other_files(path)? {
            folder.path = path.join(STAGING);
            fs::create_dir(&folder.path).map_err(Error::io(&folder.path))?;
        } else if (mark == Mark::START || former_entries.is_some()) && existing != Existing::Replay
        {
            folder.write_checkpoint()?;
        }
        Ok(folder)
    }

    /// The folder, if it still holds what this run is to replace.
    pub fn unreplaced(&self) -> Option<&Path> {
        (self.path != self.home).then_some(&self.home)
    }

    /// Clears away the old run, and moves the new one's files into its place.
    fn take_over(&mut self) -> Result<(), Error> {
        let staging = std::mem::replace(&mut self.path, self.home.clone());
        self.write_checkpoint()?;
        RESULTS.iter().try_for_each(|name| self.remove(name))?;
        replays::remove(&self.home, |_| true)?;
        for name in RESULTS.iter().filter(|name| staging.join(name).exists()) {
            fs::rename(staging.join(name), self.home.join(name)).map_err(Error::io(&staging))?;
        }
        fs::remove_dir(&staging).map_err(Error::io(&staging))
    }

    /// The results from before the entries changed, if they have.
    pub fn earlier(&self) -> Option<Earlier> {
        let Checkpoint { earlier, run, .. } = &self.checkpoint;
        (!earlier.is_empty()).then(|| Earlier::open(earlier, &self.journal, run))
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

    /// Changes the description, which the next save stores.
    pub fn amend(&mut self, change: impl FnOnce(&mut Run)) {
        change(&mut self.checkpoint.run);
        self.is_stale = true;
    }

    /// Disowns the whole journal.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.journal = self.journal.part(Mark::START, Mark::START);
        self.write_checkpoint()
    }

    /// The journal's next trial, whatever its job.
    pub fn next_trial(&mut self) -> Result<Option<Trial>, Error> {
        self.journal.replay(|_, _| true)
    }

    /// Writes or removes a file. If somebody has edited it, theirs moves to `NAME.edited-1.ENDING`.
    /// The texts in `own` are the run's, though it has no record of writing them.
    pub fn replace_editable(
        &mut self,
        name: &str,
        text: Option<&str>,
        own: &[String],
    ) -> Result<(), Error> {
        let path = self.path.join(name);
        let is_own = |old: &[u8]| {
            self.checkpoint
                .written
                .contains(&Digest::EMPTY.bytes(old).to_string())
                || own
                    .iter()
                    .map(String::as_str)
                    .chain(text)
                    .any(|it| it.as_bytes() == old)
        };
        if fs::read(&path).is_ok_and(|old| !is_own(&old)) {
            let numbered = |number: u64| {
                self.path
                    .join(name.replace('.', &format!(".edited-{number}.")))
            };
            let free = (1..)
                .map(numbered)
                .find(|it| !it.exists())
                .unwrap_or_default();
            fs::rename(&path, free).map_err(Error::io(&path))?;
        }
        let Some(text) = text else {
            return self.remove(name);
        };
        self.is_stale |= self.checkpoint.written.insert(digest_of(text));
        self.save()?;
        write_atomically(&path, text.as_bytes())
    }

    pub fn is_replaying(&self) -> bool {
        self.journal.is_replaying()
    }

    /// The job's saved result, if it is next in the journal.
    pub fn replay(&mut self, job: &Job) -> Result<Option<Trial>, Error> {
        // A tournament's description fixes its jobs, whatever keys its format gave them.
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
        let has_result = trial.weight > 0.0 && trial.outcomes.iter().any(|it| it.value.is_some());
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
            return match std::mem::take(&mut self.is_stale) {
                true => self.checkpoint.write(&self.path),
                false => Ok(()),
            };
        }
        // After a change of course, disown the old tail before writing over it.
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
        // A huge suite is saved less often, so that saving takes a tenth of the time at most.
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
/// [`SavedRun::disclosed`](crate::SavedRun::disclosed) reads it back.
pub fn record_disclosure(folder: &Path, key: &str) -> Result<(), Error> {
    let _lock = lock(folder, Existing::Replay)?;
    let missing = || Error::damaged(&folder.join(CHECKPOINT), "is missing");
    let mut checkpoint = Checkpoint::read(folder)?.ok_or_else(missing)?;
    if checkpoint.disclosed.insert(key.to_owned()) {
        checkpoint.write(folder)?;
    }
    Ok(())
}

/// Fails if a new run in `folder` would delete or overwrite one of `inputs`.
///
/// An input is at risk if it leads to one of a run's own files, into one of a run's own subfolders,
/// or to `folder` itself. Other files in `folder` are safe, because a run never touches them.
pub(crate) fn protect_inputs<'a>(
    folder: &Path,
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<(), Error> {
    let home = resolve_path(folder);
    let own_names = RESULTS
        .iter()
        .chain(SUBFOLDERS)
        .chain(&[JOURNAL, CHECKPOINT]);
    let own_paths: Vec<PathBuf> = own_names
        .map(|name| resolve_path(&home.join(name)))
        .collect();

    for input in inputs {
        // An input that does not exist, such as the name of a built-in board, cannot be lost.
        let Ok(resolved) = input.canonicalize() else {
            continue;
        };
        if resolved == home || own_paths.iter().any(|own| resolved.starts_with(own)) {
            return Err(Error::OverwritesInput {
                folder: folder.to_owned(),
                input: input.to_owned(),
            });
        }
    }
    Ok(())
}

/// Opens and locks the journal, and tells whether the folder holds a run.
fn lock(path: &Path, existing: Existing) -> Result<(File, bool, FolderClaim), Error> {
    let (folder, journal) = (path.to_owned(), path.join(JOURNAL));
    let is_run = existing == Existing::Replay
        || path.join(CHECKPOINT).exists()
        || fs::metadata(&journal).is_ok_and(|about| about.len() > 0);
    let is_new = !is_run || existing == Existing::Replace;
    if is_new {
        fs::create_dir_all(path).map_err(Error::io(path))?;
    }
    if !is_run && existing != Existing::Replace && has_other_files(path)? {
        return Err(Error::Occupied { folder, is_run });
    }
    let claim = FolderClaim::new(path)?;
    let file = File::options()
        .read(true)
        .write(true)
        .create(is_new)
        .truncate(false)
        .open(&journal);
    if file.as_ref().is_ok_and(|file| !try_lock(file)) {
        return Err(Error::Busy { folder });
    }
    match file {
        _ if is_run && existing == Existing::Refuse => Err(Error::Occupied { folder, is_run }),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Error::damaged(&journal, "is missing"))
        }
        file => Ok((file.map_err(Error::io(&journal))?, is_run, claim)),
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
