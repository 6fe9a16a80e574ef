//! A run's results, from its folder alone.

use std::path::Path;

use isnork_runs::{Run, Runner, SavedRun};

use crate::cube::Cube;
use crate::inherited::Inherited;
use crate::plan::Search;
use crate::record::Record;
use crate::session::Session;
use crate::{Error, Tuning, Verdict, files, migration};

impl Tuning {
    /// Reads a stored run, and puts back any tables that it lacks. It plays nothing, and asks no solver.
    pub fn rebuild(saved: &SavedRun) -> Result<Self, Error> {
        let run = &saved.run;
        let (Some(search), [start]) = (&run.plan::<Search>(), &run.candidates[..]) else {
            return Err(Error::Settings("the run is no tuning run".to_owned()));
        };
        let cube = Cube::searching(start.values.clone(), &search.ranges);
        let start_runner = || Ok::<_, Error>(Runner::start(saved, saved.options()?, run.clone())?);
        let runner = (search.revision > 0).then(start_runner).transpose()?;
        let mut tuning = Self::reopen(&saved.folder, runner, run, search, &cube)?;
        tuning.take_command(saved);
        Ok(tuning)
    }

    /// The stored result, if there is one.
    pub(crate) fn stored(
        folder: &Path,
        run: &Run,
        search: &Search,
        cube: &Cube,
    ) -> Result<Option<Self>, Error> {
        let Some(summary) = files::read_summary(folder, search) else {
            return Ok(None);
        };
        let mut tuning = Self::new(run, search, cube);
        let rejected = cube.start().space().read(folder.join(files::REJECTED)).ok();
        summary.restore(&mut tuning, rejected).map_err(|error| {
            Error::Settings(format!(
                "cannot read {}: {error}",
                folder.join(files::SUMMARY).display()
            ))
        })?;
        Ok(Some(tuning))
    }

    /// The run as it stands. With a `runner`, `trials.csv` is written again from the journal.
    pub(crate) fn reopen(
        folder: &Path,
        runner: Option<Runner>,
        run: &Run,
        search: &Search,
        cube: &Cube,
    ) -> Result<Self, Error> {
        let mut tuning = Self::stored(folder, run, search, cube)?
            .unwrap_or_else(|| Self::new(run, search, cube));
        let is_finished = tuning.verdict != Verdict::Unfinished;
        if let Some(mut runner) = runner {
            let mut records = Inherited::read(folder)?.unwrap_or_default().own;
            records.extend(Record::read_all(&mut runner)?);
            let mut session = Session::new(runner, &run.candidates[0], search.seed)?;
            records.iter().try_for_each(|it| session.adopt(it))?;
            session.finish_rows()?;
            if !is_finished {
                tuning.take_stock(&session, cube);
                tuning.dives_used = records.iter().map(Record::dives).sum();
            }
        } else if !is_finished {
            tuning.dives_used = migration::dives_so_far(folder, run)?;
        }
        if is_finished {
            files::restore(folder, search, &tuning)?;
        }
        Ok(tuning)
    }
}
