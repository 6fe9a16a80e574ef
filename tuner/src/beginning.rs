//! Decides how a run begins: from nothing, from another run's dives, or from what its own folder
//! already holds.

use std::path::{Path, PathBuf};

use isnork_runs::{Objective, RunOptions, Runner};

use crate::inherited::Inherited;
use crate::plan::RunSpec;
use crate::{Error, Tuning, migration};

/// The ways in which a run can begin. [`Tuner::run`](crate::Tuner::run) has one branch for each.
pub(crate) enum Beginning {
    /// A new run that begins with no dives.
    New,
    /// A new run that begins with the search dives of another run.
    Inheriting {
        /// The other run's dives.
        inherited: Inherited,
    },
    /// A saved run that was interrupted, or that has been given a larger budget. Its journal is
    /// replayed to a new solver, and then the run goes on.
    Resumed {
        /// The dives that the run inherited when it was first started.
        inherited: Inherited,
        /// The result that the folder holds, if the run got far enough to write one.
        earlier: Option<Tuning>,
    },
    /// A saved run that has dives left to play, but whose journal the current solvers cannot
    /// replay. It needs [`migration::migrate`] before it can go on.
    Migrated {
        /// The run's folder.
        folder: PathBuf,
        /// The dives that the run inherited when it was first started.
        inherited: Inherited,
        /// The result that the folder holds, if the run got far enough to write one.
        earlier: Option<Tuning>,
    },
    /// A saved run that has already finished with this budget. Nothing is left to play.
    Finished {
        /// The run's folder.
        folder: PathBuf,
    },
}

impl Beginning {
    /// Starts the runner of a new run, and returns it with the way in which the run begins. `from`
    /// is the folder of another run, whose search dives the new run inherits.
    pub fn of_new_run<'a>(
        objective: &'a dyn Objective,
        options: RunOptions<'a>,
        spec: &RunSpec,
        from: Option<&Path>,
    ) -> Result<(Runner<'a>, Self), Error> {
        // The other run is read first, so that no folder is left behind if it is refused.
        let beginning = match from {
            Some(other) => Self::Inheriting {
                inherited: Inherited::from_other_run(other, &spec.run)?,
            },
            None => Self::New,
        };
        let runner = Runner::start(objective, options, spec.run.clone())?;
        Ok((runner, beginning))
    }

    /// Starts the runner of a saved run in the folder that `options` name, and returns the runner
    /// with the way in which the run goes on. `from` is the folder of another run whose dives this
    /// run inherits, if any.
    pub fn of_saved_run<'a>(
        objective: &'a dyn Objective,
        options: RunOptions<'a>,
        spec: &RunSpec,
        from: Option<&Path>,
    ) -> Result<(Runner<'a>, Self), Error> {
        // The runner locks the folder and checks that it holds this run, so it has to start before
        // anything else is read from there.
        let runner = Runner::start(objective, options, spec.run.clone())?;
        let folder = runner.folder().expect("a saved run has a folder").into();
        let beginning = Self::from_folder(folder, spec, from)?;
        Ok((runner, beginning))
    }

    /// Decides how the saved run in `folder` goes on.
    fn from_folder(folder: PathBuf, spec: &RunSpec, from: Option<&Path>) -> Result<Self, Error> {
        // A summary that cannot be read is no obstacle, because the run will write a new one.
        let earlier = Tuning::stored(&folder, spec).ok().flatten();
        if let Some(earlier) = &earlier
            && earlier.is_finished()
            && earlier.budget == spec.run.size
        {
            return Ok(Self::Finished { folder });
        }

        let inherited = match (Inherited::read(&folder)?, from) {
            (Some(stored), _) => stored,
            // The run was stopped before it had stored its copy of the other run's dives.
            (None, Some(other)) => Inherited::from_other_run(other, &spec.run)?,
            (None, None) => Inherited::default(),
        };
        if migration::is_needed(&spec.plan) {
            Ok(Self::Migrated {
                folder,
                inherited,
                earlier,
            })
        } else {
            Ok(Self::Resumed { inherited, earlier })
        }
    }
}
