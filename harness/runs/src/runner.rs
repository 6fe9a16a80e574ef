//! The runner ties together a run's objective, its backend and its folder.

use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use crate::cluster::Cluster;
use crate::earlier::Earlier;
use crate::folder::{Folder, Opening};
use crate::job::{Backend, PANICKED};
use crate::result_files::REPORT;
use crate::threads::{self, Inline, Threads};
use crate::{
    Candidate, Description, Error, Existing, Job, Objective, Outcome, Played, Replay, Run,
    RunOptions, Trial, replays,
};

/// A resumed run plays up to this many of its first trials again, to notice changed code.
const SPOT_CHECK_TRIALS: u32 = 8;
/// A resumed run plays a few saved trials again, to notice changed code. It starts no more of them
/// once they have taken this long.
const SPOT_CHECK_TIME: Duration = Duration::from_millis(300);

/// A run that is to overwrite the old run in its folder gives up after this many trials without a
/// result, and the old run is kept.
const MAX_TRIALS_WITHOUT_RESULT: u64 = 100;

/// Plays a run's trials in order. It takes their results from the journal where it can, and saves
/// the results of the trials that it plays.
pub struct Runner<'a> {
    objective: &'a dyn Objective,
    description: Description,
    /// The threads or the cluster that play trials. It is `None` in a run that only replays its
    /// journal.
    backend: Option<Box<dyn Backend + 'a>>,
    /// The number of threads, where 0 means one for each core. It is `None` if trials are played on
    /// the caller's own thread.
    threads: Option<usize>,
    folder: Option<Folder>,
    /// The results from before the entries changed, if they have changed.
    earlier: Option<Earlier>,
    stop: Arc<AtomicBool>,
    on_progress: Box<dyn FnMut(u64) + Send + 'a>,
    /// The number of trials so far, including the replayed ones.
    trials: u64,
    dives: u64,
    spot_checks_left: u32,
    spot_check_time_left: Duration,
    /// The message of the first dive that failed, for [`Error::NoResult`].
    first_failure: Option<String>,
}

impl<'a> Runner<'a> {
    /// Starts the threads or connects to the cluster, and then opens and locks the run's folder, if
    /// the options name one.
    pub fn start(
        objective: &'a dyn Objective,
        options: RunOptions<'a>,
        mut run: Run,
    ) -> Result<Self, Error> {
        let description = run.description.clone();
        let Some(first) = description.scenarios.first() else {
            return Err(Error::Settings("there are no scenarios to play".to_owned()));
        };
        for Candidate { label, values, .. } in &run.candidates {
            let checked = values.check_features(&first.features);
            checked.map_err(|error| Error::Settings(format!("for `{label}`: {error}")))?;
        }
        run.setup = options.setup;

        // The folder is checked first and changed last, so a backend that cannot start leaves it alone.
        let opening = Opening::check(&options.storage, &run)?;
        let backend: Option<Box<dyn Backend>> = match options.cluster {
            _ if options.storage.existing == Existing::Replay => None,
            Some((address, warn)) => {
                Some(Box::new(Cluster::connect(&address, objective, &run, warn)?))
            }
            None if options.is_inline => Some(Box::new(Inline {
                objective,
                description: description.clone(),
            })),
            None => Some(Box::new(Threads::watched(
                objective,
                description.clone(),
                options.threads,
                &options.under_way,
            )?)),
        };
        let folder = opening.map(|opening| opening.open(run)).transpose()?;

        // A run that only replays, as for a report, shows the current segment's results as far as
        // they go. It does not complete them from earlier segments.
        let earlier = match &folder {
            Some(folder) if backend.is_some() => folder.earlier(),
            _ => None,
        };
        Ok(Self {
            objective,
            description,
            earlier,
            backend,
            threads: if options.is_inline {
                None
            } else {
                Some(options.threads)
            },
            folder,
            stop: options.stop,
            on_progress: options.on_progress.unwrap_or_else(|| Box::new(|_| {})),
            trials: 0,
            dives: 0,
            spot_checks_left: SPOT_CHECK_TRIALS,
            spot_check_time_left: SPOT_CHECK_TIME,
            first_failure: None,
        })
    }

    /// Returns the objective's description of its game and scenarios.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Returns the number of dives so far, including those that were replayed from the journal.
    pub fn dives(&self) -> u64 {
        self.dives
    }

    /// Returns the folder to which the run's files are written, if the run has one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.path.as_path())
    }

    /// Returns whether the runner will play new trials. It will not if it only replays a journal,
    /// or if it has been asked to stop.
    pub fn can_play(&self) -> bool {
        self.backend.is_some() && !self.stop.load(Ordering::SeqCst)
    }

    /// Returns whether the journal still holds results that the run has not reached.
    pub fn is_replaying(&self) -> bool {
        self.folder.as_ref().is_some_and(Folder::is_replaying)
    }

    /// Gets a trial for each job, from the journal or by playing it, and passes the trials to
    /// `take` in order. Fails with [`Error::Interrupted`] if the stop flag is set, or if a run that
    /// only replays reaches the end of its journal.
    pub fn play(
        &mut self,
        jobs: impl Iterator<Item = Job> + Send,
        mut take: impl FnMut(&Job, Trial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut jobs = jobs.peekable();
        self.replay_journal(&mut jobs, &mut take)?;
        self.copy_earlier_trials(&mut jobs, &mut take)?;
        self.show_progress();
        if jobs.peek().is_none() {
            return Ok(());
        }

        // After a change of entries, a trial is played only by the entries that have no result in it.
        let schedule = self.earlier.as_ref().map(Earlier::schedule);
        let mut jobs = (self.trials..)
            .zip(jobs)
            .map(|(number, job)| match &schedule {
                Some(schedule) => {
                    Job::new(schedule.players_of(number).clone(), job.scenario, job.seed)
                }
                None => job,
            });
        self.play_on_backend(&mut jobs, &mut take)
    }

    /// Takes the results of the next jobs from the journal, for as long as it has them.
    fn replay_journal(
        &mut self,
        jobs: &mut Peekable<impl Iterator<Item = Job>>,
        take: &mut impl FnMut(&Job, Trial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while let (Some(job), Some(folder)) = (jobs.peek(), &mut self.folder) {
            let Some(mut trial) = folder.replay(job)? else {
                break;
            };
            self.spot_check(job, &trial)?;
            job.add_commands(self.objective, &self.description, &mut trial);
            self.trials += 1;
            self.dives += job.candidates.len() as u64;
            take(job, trial)?;
            jobs.next();
        }
        Ok(())
    }

    /// After a change of entries, takes the results of the next jobs from the journal's earlier
    /// segments, for as long as those have a result for every entry.
    fn copy_earlier_trials(
        &mut self,
        jobs: &mut Peekable<impl Iterator<Item = Job>>,
        take: &mut impl FnMut(&Job, Trial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(earlier) = &mut self.earlier else {
            return Ok(());
        };
        let schedule = earlier.schedule();
        let unplayed = || Trial::new(Vec::new()).weight(0.0);

        // If no trial has been replayed, none has had a spot check either.
        if self.trials == 0
            && let Some(job) = jobs.peek()
        {
            let (job, trial) = earlier.complete(0, job, unplayed())?;
            self.spot_check(&job, &trial)?;
        }

        while let Some(job) = jobs.next_if(|_| schedule.players_of(self.trials).is_empty()) {
            self.accept(job, unplayed(), take)?;
            self.with_folder(Folder::save_if_due)?;
        }
        Ok(())
    }

    /// Plays the jobs on the threads or the cluster, and saves their results as they arrive.
    fn play_on_backend(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        take: &mut impl FnMut(&Job, Trial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut backend = self.backend.take().ok_or(Error::Interrupted)?;
        let played = backend.play(jobs, &mut |trials| {
            // The signal that stops the run also reaches players in other processes. So results that
            // arrive along with it are dropped, since they may be failures that the signal caused.
            if self.stop.load(Ordering::SeqCst) {
                // Save at once, because the backend may be slow to end the trials that are under way.
                self.save()?;
                return Err(Error::Interrupted);
            }
            for (job, trial) in trials {
                self.accept(job, trial, take)?;
            }
            self.show_progress();
            self.with_folder(Folder::save_if_due)
        });
        self.backend = Some(backend);

        if matches!(played, Err(Error::Backend(_))) {
            self.with_folder(Folder::save)?;
        }
        played
    }

    /// Applies `action` to the run's folder. Does nothing if the run has no folder.
    fn with_folder(
        &mut self,
        action: impl FnOnce(&mut Folder) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match &mut self.folder {
            Some(folder) => action(folder),
            None => Ok(()),
        }
    }

    /// Passes the number of dives so far to the progress callback, unless the folder still holds an
    /// old run that this run is to replace.
    fn show_progress(&mut self) {
        if self.folder.as_ref().and_then(Folder::unreplaced).is_none() {
            (self.on_progress)(self.dives);
        }
    }

    /// Fails if the folder still holds the old run that this run was to replace.
    fn check_started(&self) -> Result<(), Error> {
        match self.folder.as_ref().and_then(Folder::unreplaced) {
            None => Ok(()),
            Some(_) if self.stop.load(Ordering::SeqCst) => Err(Error::Interrupted),
            Some(folder) => Err(Error::NoResult {
                folder: folder.to_owned(),
                failure: self.first_failure.clone(),
            }),
        }
    }

    /// Completes the next trial with any results from before the entries changed, appends it to the
    /// journal, and passes it to `take`.
    fn accept(
        &mut self,
        job: Job,
        trial: Trial,
        take: &mut impl FnMut(&Job, Trial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(reason) = trial.abort {
            if self.objective.is_broken()
                && let Some(folder) = self.folder.take()
            {
                folder.withdraw_new_trials()?;
            }
            return Err(Error::Backend(reason));
        }

        let (job, mut trial) = match &mut self.earlier {
            Some(earlier) => earlier.complete(self.trials, &job, trial)?,
            None => (job, trial),
        };
        job.add_commands(self.objective, &self.description, &mut trial);
        if let Some(folder) = &mut self.folder {
            folder.append(&job, &trial)?;
        }

        if self.first_failure.is_none() {
            self.first_failure = trial
                .outcomes
                .iter()
                .find_map(|outcome| outcome.failure.clone());
        }
        if self.trials >= MAX_TRIALS_WITHOUT_RESULT {
            self.check_started()?;
        }

        self.trials += 1;
        self.dives += job.candidates.len() as u64;
        take(&job, trial)
    }

    /// Plays a saved trial again, and fails if its result has changed. That catches a change to a
    /// strategy's code, which the run's description does not show.
    fn spot_check(&mut self, job: &Job, saved: &Trial) -> Result<(), Error> {
        let Some(backend) = &mut self.backend else {
            return Ok(());
        };
        if self.spot_checks_left == 0 || self.spot_check_time_left.is_zero() {
            return Ok(());
        }

        // After a change of entries, the check covers only the entries that will add new results to
        // their earlier ones.
        let needs_check = |&entry: &usize| match &self.earlier {
            Some(earlier) => !earlier.is_done(entry) && !saved.outcomes[entry].is_absent(),
            None => true,
        };
        let (candidates, saved_outcomes): (Vec<_>, Vec<_>) = (0..job.candidates.len())
            .filter(needs_check)
            .map(|entry| (job.candidates[entry].clone(), &saved.outcomes[entry]))
            .unzip();
        if candidates.is_empty() {
            return Ok(());
        }

        let job = Job::new(candidates.into(), job.scenario, job.seed);
        let started = Instant::now();
        let mut play_again = || -> Result<_, Error> {
            let trials = backend.play_all(vec![job.clone()])?;
            Ok(job.repeatable_values(self.objective, &trials[0]))
        };
        let new_values = play_again()?;
        let changed = saved_outcomes
            .into_iter()
            .zip(&new_values)
            .position(|(saved, &new_value)| shows_change(saved, new_value));

        // A difference counts only if a second play confirms it. A player whose results vary from
        // play to play has not changed, and may go on.
        if let Some(index) = changed
            && play_again()? == new_values
        {
            let strategy = &job.candidates[index].strategy;
            let change = format!(
                "strategy `{strategy}` now gets another result on seed {}, so its code or the game has changed",
                job.seed
            );
            let folder = self.folder().map(Path::to_owned).unwrap_or_default();
            return Err(Error::Changed {
                folder,
                changes: vec![change],
            });
        }

        self.spot_checks_left -= 1;
        self.spot_check_time_left = self.spot_check_time_left.saturating_sub(started.elapsed());
        Ok(())
    }

    /// Returns the page that replays this dive, if the run's folder has one.
    pub fn replay(&self, dive: Played) -> Option<Replay> {
        dive.find(self.folder()?)
    }

    /// Makes the folder hold the replay pages of exactly these dives. It records the pages that are
    /// missing, and removes all others. A run that only replays its journal changes nothing.
    pub fn keep_replays(&self, dives: &[Played]) -> Result<(), Error> {
        let (Some(folder), Some(_)) = (self.folder(), &self.backend) else {
            return Ok(());
        };
        let (objective, description, stop) = (self.objective, &self.description, &*self.stop);
        let check_stop_flag = || {
            if stop.load(Ordering::SeqCst) {
                Err(Error::Interrupted)
            } else {
                Ok(())
            }
        };
        let record = |dive: &&Played| {
            check_stop_flag()?;
            let resolved = description.resolve(std::slice::from_ref(dive.candidate), dive.scenario);
            dive.record(objective, &resolved[0], folder)?;
            check_stop_flag()
        };

        let missing: Vec<&Played> = dives
            .iter()
            .filter(|dive| dive.find(folder).is_none())
            .collect();
        match self.threads {
            Some(count) => {
                threads::pool(count)?.install(|| missing.par_iter().try_for_each(record))?
            }
            None => missing.iter().try_for_each(record)?,
        }

        let kept: Vec<Replay> = dives.iter().filter_map(|dive| dive.find(folder)).collect();
        replays::remove(folder, |path| kept.iter().all(|replay| replay.path != path))
    }

    /// Changes the run's description, for example when its size becomes known. The next save stores
    /// the change.
    pub fn amend(&mut self, change: impl FnOnce(&mut Run)) {
        if let Some(folder) = &mut self.folder {
            folder.amend(change);
        }
    }

    /// Discards every trial in the journal, and saves the run's description.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.with_folder(Folder::restart)
    }

    /// Reads the journal's next record and moves past it, without checking which job wrote it.
    /// Returns the record's [note](Job::note) and trial, or `None` at the end of the journal.
    pub fn next_noted(&mut self) -> Result<Option<(String, Trial)>, Error> {
        let Some(folder) = &mut self.folder else {
            return Ok(None);
        };
        let Some(mut trial) = folder.next_trial()? else {
            return Ok(None);
        };
        let note = std::mem::take(&mut trial.note);
        Ok(Some((note, trial)))
    }

    /// Starts a thread pool for the caller's own work between trials. It has as many threads as the
    /// pool that plays the trials.
    pub fn thread_pool(&self) -> Result<rayon::ThreadPool, Error> {
        threads::named_pool(self.threads.unwrap_or(1), "own")
    }

    /// Writes `text` to a result file that people may edit, or removes the file if `text` is
    /// `None`.
    ///
    /// If somebody has edited the file, it is first renamed, for example to `best.edited-1.toml`. A
    /// file counts as unedited if this method wrote its text, or if its text is one of `own_texts`.
    pub fn replace_editable(
        &mut self,
        name: &str,
        text: Option<&str>,
        own_texts: &[String],
    ) -> Result<(), Error> {
        self.with_folder(|folder| folder.replace_editable(name, text, own_texts))
    }

    /// Writes every result so far safely to disk. Fails if this run was to replace another, and has
    /// no result yet.
    pub fn save(&mut self) -> Result<(), Error> {
        self.check_started()?;
        self.with_folder(Folder::save)
    }

    /// Removes the files of a run that could not begin, so that its folder is free for another run.
    /// A run that only replays its journal removes nothing.
    pub fn discard(self) {
        if let (Some(folder), Some(_)) = (self.folder, self.backend) {
            folder.discard();
        }
    }

    /// Replaces a file in the run's folder, if the run has a folder. The file must be one of the
    /// [plan's result files](crate::Plan::RESULT_FILES).
    pub fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        match &self.folder {
            Some(folder) => folder.write_result(name, bytes),
            None => Ok(()),
        }
    }

    /// Calls `page` and writes its result to `report.html`, if the run has a folder.
    pub fn write_report(&self, page: impl FnOnce() -> String) -> Result<(), Error> {
        match &self.folder {
            Some(folder) => folder.write_result(REPORT, page().as_bytes()),
            None => Ok(()),
        }
    }

    /// Renames a file of the user's that has the name of a result file, for example from
    /// `grades.csv` to `grades.edited-1.csv`.
    pub fn move_aside(&self, name: &str) -> Result<(), Error> {
        match &self.folder {
            Some(folder) => folder.move_aside(name),
            None => Ok(()),
        }
    }

    /// Removes a file from the run's folder, if it is there.
    pub fn remove_file(&self, name: &str) -> Result<(), Error> {
        match &self.folder {
            Some(folder) => folder.remove(name),
            None => Ok(()),
        }
    }
}

/// Returns whether a dive that was played again, and got `new_value`, shows that code has changed.
/// It does if the `saved` outcome has another value, or was a panic. A `new_value` of `None` shows
/// nothing.
fn shows_change(saved: &Outcome, new_value: Option<f64>) -> bool {
    let Some(new_value) = new_value else {
        return false;
    };
    match (saved.value, &saved.failure) {
        (Some(old_value), _) => new_value != old_value,
        // Only a panic is sure to recur. Other failures may be due to time limits, which can change.
        (None, Some(failure)) => failure.starts_with(PANICKED),
        (None, None) => false,
    }
}
