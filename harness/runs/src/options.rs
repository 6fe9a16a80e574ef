//! How a caller tells a [`Runner`](crate::Runner) where to play a run and where to save it.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use crate::checkpoint::Snapshot;
use crate::cluster::Warn;
use crate::{Error, Run, SavedRun, Setup, UnderWay};

/// What to do when a run's folder already holds a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Fail, and leave the stored run as it is.
    #[default]
    Refuse,
    /// Continue the stored run. If the folder holds no run, start one.
    Resume,
    /// Start a new run, and discard the stored run once the new run has a result.
    Replace,
    /// Go through the stored results, and play nothing. The run is not checked for changes.
    Replay,
}

/// Options that say where a run is played and saved. None of them changes the run's results.
#[derive(Default)]
#[must_use]
#[allow(clippy::type_complexity, reason = "the setters explain the fields")]
pub struct RunOptions<'a> {
    pub(crate) threads: usize,
    pub(crate) is_inline: bool,
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) on_progress: Option<Box<dyn FnMut(u64) + Send + 'a>>,
    pub(crate) cluster: Option<(String, Warn)>,
    pub(crate) setup: Option<Setup>,
    pub(crate) under_way: UnderWay,
    pub(crate) storage: Storage,
}

/// The part of the [`RunOptions`] that concerns the run's folder. The setters of `RunOptions`
/// explain the fields.
#[derive(Default)]
pub(crate) struct Storage {
    pub folder: Option<PathBuf>,
    pub existing: Existing,
    pub renewed: Vec<String>,
    pub inputs: Vec<PathBuf>,
    pub result_files: Vec<String>,
    pub subfolders: Vec<String>,
    /// The folder's checkpoint once it has been read, or `None` if the folder turned out to have none.
    snapshot: OnceLock<Option<Arc<Snapshot>>>,
}

impl Storage {
    /// Returns the checkpoint of the run that is resumed or replayed, if there is one. Only the first
    /// call reads the file.
    pub fn continued(&self) -> Result<Option<&Snapshot>, Error> {
        let (Some(folder), Existing::Resume | Existing::Replay) = (&self.folder, self.existing)
        else {
            return Ok(None);
        };
        if let Some(snapshot) = self.snapshot.get() {
            return Ok(snapshot.as_deref());
        }
        let snapshot = Snapshot::read(folder)?.map(Arc::new);
        Ok(self.snapshot.get_or_init(|| snapshot).as_deref())
    }
}

impl<'a> RunOptions<'a> {
    /// Returns options that play on every core, and save nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of threads. The number 0 means one thread for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets whether trials are played on the thread that starts the run, for an objective that must
    /// not leave that thread. Progress is then reported, and the stop flag checked, only between
    /// trials.
    pub fn inline(self, is_inline: bool) -> Self {
        Self { is_inline, ..self }
    }

    /// Saves results and progress in this folder, which is created if it does not exist.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.storage.folder = Some(folder.into());
        self.storage.snapshot = OnceLock::new();
        self
    }

    /// Sets what happens to a run that is already in the folder.
    pub fn existing(mut self, existing: Existing) -> Self {
        self.storage.existing = existing;
        self
    }

    /// Resumes a run that the caller has read already, in that run's folder. Starting fails with
    /// [`Error::Overtaken`] if another process has changed the run since it was read.
    pub fn resuming(mut self, saved: &SavedRun) -> Self {
        self.storage.folder = Some(saved.folder.clone());
        self.storage.snapshot = OnceLock::from(Some(saved.snapshot.clone()));
        self.existing(Existing::Resume)
    }

    /// Names files that the caller itself writes into the run's folder. They are treated like the
    /// [plan's files](crate::Plan::RESULT_FILES): a run that replaces this one removes them.
    pub fn result_files(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.storage
            .result_files
            .extend(names.into_iter().map(Into::into));
        self
    }

    /// Names a subfolder of the run's folder that the caller itself fills and clears. A new run
    /// refuses to start if one of its [inputs](Self::inputs) is in that subfolder.
    pub fn result_subfolder(mut self, name: impl Into<String>) -> Self {
        self.storage.subfolders.push(name.into());
        self
    }

    /// Names files and folders that the run reads. A new run fails with [`Error::OverwritesInput`],
    /// and changes nothing, if it would delete or overwrite one of them. The files that the
    /// [setup watches](Setup::watch) are protected in the same way.
    pub fn inputs(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.storage
            .inputs
            .extend(paths.into_iter().map(Into::into));
        self
    }

    /// Lets a resumed tournament add, replace or drop the entries with these labels. Their stored
    /// results are discarded, and the other entries' results are kept. This is valid only in a game
    /// where no candidate's outcome depends on the other candidates in its trial.
    pub fn renewing(mut self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.storage.renewed = labels.into_iter().map(Into::into).collect();
        self
    }

    /// Lets `under_way` see the dives that this machine's threads are playing.
    pub fn under_way(self, under_way: UnderWay) -> Self {
        Self { under_way, ..self }
    }

    /// Sets a flag that stops the run when it becomes true. The run saves its progress first.
    pub fn stop_flag(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Calls `report` several times a second with the number of dives so far.
    pub fn on_progress(self, report: impl FnMut(u64) + Send + 'a) -> Self {
        Self {
            on_progress: Some(Box::new(report)),
            ..self
        }
    }

    /// Stores `setup` with the run, so that a command line can rebuild the run from its folder.
    pub fn setup(self, setup: Setup) -> Self {
        Self {
            setup: Some(setup),
            ..self
        }
    }

    /// Plays on the Dask cluster whose scheduler is at `address`. The workers run the program that
    /// the [`Self::setup`] names, and that program must call [`work`](crate::work). The callback
    /// `warn` gets a message when the run has to wait because the cluster has no workers.
    pub fn cluster(self, address: impl Into<String>, warn: impl Fn(&str) + Send + 'static) -> Self {
        Self {
            cluster: Some((address.into(), Box::new(warn))),
            ..self
        }
    }

    /// Returns the saved run that these options resume or replay, if there is one.
    ///
    /// The checkpoint is parsed only once. Every call returns the same run, and a runner that is
    /// started with these options continues that very run, or fails with [`Error::Overtaken`].
    pub fn saved(&self) -> Result<Option<Run>, Error> {
        let snapshot = self.storage.continued()?;
        Ok(snapshot.map(|snapshot| snapshot.checkpoint.run.clone()))
    }
}
