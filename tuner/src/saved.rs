//! Reads the result of a run back from its folder, without playing any dives.

use std::path::Path;

use isnork_runs::{Runner, SavedRun};

use crate::cube::Cube;
use crate::inherited::Inherited;
use crate::plan::{RunSpec, SearchPlan, StoredWaypoint};
use crate::record::Record;
use crate::trial_log::TrialLog;
use crate::{Error, Tuning, Waypoint, files, migration};

impl Tuning {
    /// Returns the result of a stored tuning run, and restores any result files that its folder
    /// lacks. No dive is played and no solver is run.
    ///
    /// # Errors
    ///
    /// Fails if `saved` is not a tuning run, or if its files are damaged.
    pub fn rebuild(saved: &SavedRun) -> Result<Self, Error> {
        let run = &saved.run;
        let (Some(plan), [start]) = (run.plan::<SearchPlan>(), &run.candidates[..]) else {
            return Err(Error::Settings("the run is no tuning run".to_owned()));
        };
        let ranges = migration::stored_ranges(&plan, &start.values);
        let spec = RunSpec {
            run: run.clone(),
            plan,
            cube: Cube::searching(start.values.clone(), &ranges),
        };

        let start_runner = || Ok(Runner::start(saved, saved.options()?, run.clone())?);
        let mut tuning = Self::reopen(&saved.folder, &spec, start_runner)?;
        tuning.set_command(saved);
        Ok(tuning)
    }

    /// Returns the result that the run's summary holds, or `None` if the run has no summary that
    /// can be parsed.
    pub(crate) fn stored(folder: &Path, spec: &RunSpec) -> Result<Option<Self>, Error> {
        let Some(mut summary) = files::read_summary(folder, &spec.plan) else {
            return Ok(None);
        };
        migration::complete_summary(&mut summary, folder, spec.cube.start().space());

        let mut tuning = Self::new(spec);
        summary.restore(&mut tuning).map_err(|error| {
            let path = folder.join(files::SUMMARY);
            Error::Settings(format!("cannot read {}: {error}", path.display()))
        })?;
        Ok(Some(tuning))
    }

    /// Returns the state of the run in `folder`, finished or not, and restores its files.
    ///
    /// `start_runner` gives access to the journal, from which `trials.csv` is written again. It is
    /// called only if the journal is [complete](migration::has_complete_journal).
    pub(crate) fn reopen<'a>(
        folder: &Path,
        spec: &RunSpec,
        start_runner: impl FnOnce() -> Result<Runner<'a>, Error>,
    ) -> Result<Self, Error> {
        // The runner locks the folder, so it starts before the summary is read.
        let runner = if migration::has_complete_journal(&spec.plan) {
            Some(start_runner()?)
        } else {
            None
        };
        let mut tuning = Self::stored(folder, spec)?.unwrap_or_else(|| Self::new(spec));

        if let Some(mut runner) = runner {
            tuning.read_journal(folder, spec, &mut runner)?;
        } else if !tuning.is_finished() {
            tuning.dives_used = migration::dives_so_far(folder, spec)?;
        }
        if tuning.is_finished() {
            files::restore(folder, &spec.plan, &tuning)?;
        } else {
            // The checkpoint is saved more often than the summary.
            tuning.search_ended_at = spec.plan.search_ended_at;
            tuning.latest = match spec.plan.latest.clone() {
                Some(StoredWaypoint { dives, values }) => {
                    let values = values.restore(tuning.start.space())?;
                    Some(Waypoint { dives, values })
                }
                None => tuning.path.last().filter(|last| last.dives > 0).cloned(),
            };
        }
        Ok(tuning)
    }

    /// Writes `trials.csv` again from the journal. An unfinished run also takes its counts of dives
    /// and failures from the journal, which may be further on than the summary.
    fn read_journal(
        &mut self,
        folder: &Path,
        spec: &RunSpec,
        runner: &mut Runner,
    ) -> Result<(), Error> {
        let mut records = Inherited::read(folder)?.unwrap_or_default().own;
        records.extend(Record::read_all(runner)?);

        let mut log = TrialLog::open(runner, &spec.start().values)?;
        for record in &records {
            log.add_record(record)?;
        }
        log.finish()?;

        if !self.is_finished() {
            let dives = records.iter().map(Record::dives).sum();
            self.update_counts(dives, &log, &spec.cube);
        }
        Ok(())
    }
}
