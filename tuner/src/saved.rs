//! A run's results, from its folder alone.

use isnork_runs::SavedRun;

use crate::cube::Cube;
use crate::{Error, Solver, Tuner, Tuning, Verdict, files};

impl Tuning {
    /// Reads a stored run, and writes its tables again. It plays nothing.
    ///
    /// A finished run is read from its summary, which no change to a solver can outdate. Where that
    /// or `trials.csv` is missing, the search goes through the run's journal.
    pub fn rebuild(saved: &SavedRun) -> Result<Self, Error> {
        let (run, folder) = (&saved.run, saved.folder());
        let (Some(search), [start]) = (run.search(), &run.candidates[..]) else {
            return Err(Error::Settings("the run is no tuning run".to_owned()));
        };
        let cube = Cube::searching(start.values.clone(), &search.ranges);
        let summary = || files::read_summary(folder).filter(|it| it.verdict != Verdict::Unfinished);
        let mut tuning = Self::new(run, search, &cube);
        if let Ok(solver) = search.solver.parse::<Solver>()
            && (summary().is_none() || !folder.join(files::TRIALS).exists())
        {
            let tuner = Tuner::new(saved, start.clone()).options(saved.options()?);
            let tuner = tuner.solver(solver).seed(search.seed).budget(run.size);
            let replayed = tuner.adapt(search.adapts).run_in(&cube)?;
            if !replayed.is_outranked {
                return Ok(replayed);
            }
        }
        let path = folder.join(files::SUMMARY);
        let unreadable =
            |why: String| Error::Settings(format!("cannot read {}: {why}", path.display()));
        let summary = files::read_summary(folder)
            .ok_or_else(|| unreadable("it is missing or damaged".to_owned()))?;
        let rejected = start.values.space().read(folder.join(files::REJECTED)).ok();
        (summary.restore(&mut tuning, rejected)).map_err(|error| unreadable(error.to_string()))?;
        tuning.take_command(saved);
        files::rewrite(folder, &tuning)?;
        Ok(tuning)
    }
}
