use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::checkpoint::Checkpoint;
use crate::cluster::Warn;
use crate::{Error, Run, Setup, UnderWay};

/// What to do when a run's folder already holds a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Fail, and leave it as it is.
    #[default]
    Refuse,
    /// Continue it. If there is none, start one.
    Resume,
    /// Start again, and discard it once the new run has a result.
    Replace,
    /// Go through the results that it holds, and play nothing. The run is not checked for changes.
    Replay,
}

/// Where a run is played and saved. None of this changes its results.
#[derive(Default)]
#[must_use]
#[allow(clippy::type_complexity, reason = "the setters explain the fields")]
pub struct RunOptions<'a> {
    pub(crate) threads: usize,
    pub(crate) is_inline: bool,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) existing: Existing,
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) on_progress: Option<Box<dyn FnMut(u64) + Send + 'a>>,
    pub(crate) cluster: Option<(String, Warn)>,
    pub(crate) setup: Option<Setup>,
    pub(crate) renewed: Vec<String>,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) under_way: UnderWay,
}

impl<'a> RunOptions<'a> {
    /// Plays on every core, and saves nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of threads; 0 is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Plays on the thread that starts the run, for an objective that must stay there. Progress
    /// and the stop flag are then seen only between trials.
    pub fn inline(self, is_inline: bool) -> Self {
        Self { is_inline, ..self }
    }

    /// Saves results and progress in this folder, which is made if need be.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: Some(folder.into()),
            ..self
        }
    }

    /// Sets what happens to a run that is already in the folder.
    pub fn existing(self, existing: Existing) -> Self {
        Self { existing, ..self }
    }

    /// Names files and folders that the run reads. A new run fails with [`Error::OverwritesInput`],
    /// and changes nothing, if it would delete or overwrite one of them. The files that the
    /// [setup watches](Setup::watch) are protected in the same way.
    pub fn inputs(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.inputs.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Lets a resumed tournament add, replace or drop the entries with these labels. What they had
    /// played is forgotten, and the other entries' results are kept. That is sound only if no
    /// candidate's outcome depends on the others in its trial.
    pub fn renewing(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            renewed: labels.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// Shows the dives that this machine's threads are playing in `under_way`.
    pub fn under_way(self, under_way: UnderWay) -> Self {
        Self { under_way, ..self }
    }

    /// Stops the run, with its progress saved, when this flag is raised.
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

    /// Stores with the run how a command line rebuilds it.
    pub fn setup(self, setup: Setup) -> Self {
        Self {
            setup: Some(setup),
            ..self
        }
    }

    /// Plays on the Dask cluster with this scheduler. Its workers run the program of the
    /// [`Self::setup`], which must call [`work`](crate::work). `warn` is told of any long wait.
    pub fn cluster(self, address: impl Into<String>, warn: impl Fn(&str) + Send + 'static) -> Self {
        Self {
            cluster: Some((address.into(), Box::new(warn))),
            ..self
        }
    }

    /// The saved run that these options continue or replay, if there is one.
    pub fn saved(&self) -> Result<Option<Run>, Error> {
        match (&self.folder, self.existing) {
            (Some(folder), Existing::Resume | Existing::Replay) => {
                Ok(Checkpoint::read(folder)?.map(|it| it.run))
            }
            _ => Ok(None),
        }
    }
}
