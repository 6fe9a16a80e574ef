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

/// A resumed run plays its first trials again, up to this many or for this long.
const SPOT_CHECKS: (u32, Duration) = (8, Duration::from_millis(300));

/// A run that is to replace another gives up after this many trials without a result.
const FRUITLESS_TRIALS: u64 = 100;

/// Plays a run's trials in order, from its journal as far as that goes.
pub struct Runner<'a> {
    objective: &'a dyn Objective,
    description: Description,
    /// None in a run that only replays.
    backend: Option<Box<dyn Backend + 'a>>,
    /// None where the caller's own thread plays.
    threads: Option<usize>,
    folder: Option<Folder>,
    earlier: Option<Earlier>,
    stop: Arc<AtomicBool>,
    on_progress: Box<dyn FnMut(u64) + Send + 'a>,
    trials: u64,
    dives: u64,
    spot_checks: (u32, Duration),
    first_failure: Option<String>,
}

impl<'a> Runner<'a> {
    /// Starts the backend and takes the folder, if there is one.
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
                about: description.clone(),
            })),
            None => Some(Box::new(Threads::watched(
                objective,
                description.clone(),
                options.threads,
                &options.under_way,
            )?)),
        };
        let folder = opening.map(|opening| opening.open(run)).transpose()?;
        // A report shows the present entries' results as far as they go.
        let playing = folder.as_ref().filter(|_| backend.is_some());
        Ok(Self {
            objective,
            description,
            earlier: playing.and_then(Folder::earlier),
            backend,
            threads: (!options.is_inline).then_some(options.threads),
            folder,
            stop: options.stop,
            on_progress: options.on_progress.unwrap_or_else(|| Box::new(|_| {})),
            trials: 0,
            dives: 0,
            spot_checks: SPOT_CHECKS,
            first_failure: None,
        })
    }

    /// The objective's account of itself.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The number of dives so far, replayed ones included.
    pub fn dives(&self) -> u64 {
        self.dives
    }

    /// The run's folder.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.path.as_path())
    }

    /// Whether it plays what the journal lacks, and has not been asked to stop.
    pub fn can_play(&self) -> bool {
        self.backend.is_some() && !self.stop.load(Ordering::SeqCst)
    }

    /// Whether the journal still holds results that the run has not reached.
    pub fn is_replaying(&self) -> bool {
        self.folder.as_ref().is_some_and(Folder::is_replaying)
    }

    /// Hands `take` each job's trial, in order. Stops with [`Error::Interrupted`] if asked to.
    pub fn play(
        &mut self,
        jobs: impl Iterator<Item = Job> + Send,
        mut take: impl FnMut(&Job, Trial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut jobs = jobs.peekable();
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
        let unplayed = || Trial::new(Vec::new()).weight(0.0);
        if let (0, Some(earlier), Some(job)) = (self.trials, &mut self.earlier, jobs.peek()) {
            let (job, trial) = earlier.complete(0, job, unplayed())?;
            self.spot_check(&job, &trial)?;
        }
        let lacking = self.earlier.as_ref().map(Earlier::lacking);
        while let Some(job) = jobs.next_if(|_| {
            lacking
                .as_ref()
                .is_some_and(|it| it.at(self.trials).is_empty())
        }) {
            self.accept(job, unplayed(), &mut take)?;
            self.folder.as_mut().map_or(Ok(()), Folder::save_if_due)?;
        }
        self.show_progress();
        if jobs.peek().is_none() {
            return Ok(());
        }

        let mut jobs = (self.trials..)
            .zip(jobs)
            .map(|(number, job)| match &lacking {
                Some(lacking) => Job::new(lacking.at(number).clone(), job.scenario, job.seed),
                None => job,
            });
        let mut backend = self.backend.take().ok_or(Error::Interrupted)?;
        let played = backend.play(&mut jobs, &mut |trials| {
            // The signal that stops us also reaches players in other processes, so results that
            // arrive with it may be failures of its making.
            if self.stop.load(Ordering::SeqCst) {
                // Save now: the backend may be slow to end the trials that are under way.
                self.save()?;
                return Err(Error::Interrupted);
            }
            for (job, trial) in trials {
                self.accept(job, trial, &mut take)?;
            }
            self.show_progress();
            self.folder.as_mut().map_or(Ok(()), Folder::save_if_due)
        });
        self.backend = Some(backend);
        if let (Err(Error::Backend(_)), Some(folder)) = (&played, &mut self.folder) {
            folder.save()?;
        }
        played
    }

    fn show_progress(&mut self) {
        if self.folder.as_ref().and_then(Folder::unreplaced).is_none() {
            (self.on_progress)(self.dives);
        }
    }

    /// Fails if the folder still holds the run that this one was to replace.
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

    /// Adds what earlier entries got in the next trial, journals it and hands it on.
    fn accept(
        &mut self,
        job: Job,
        trial: Trial,
        take: &mut impl FnMut(&Job, Trial) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(why) = trial.abort {
            return Err(Error::Backend(why));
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
            self.first_failure = trial.outcomes.iter().find_map(|it| it.failure.clone());
        }
        if self.trials >= FRUITLESS_TRIALS {
            self.check_started()?;
        }
        self.trials += 1;
        self.dives += job.candidates.len() as u64;
        take(&job, trial)
    }

    /// Notices a strategy whose code has changed, which no setting shows.
    fn spot_check(&mut self, job: &Job, saved: &Trial) -> Result<(), Error> {
        let (count, time) = self.spot_checks;
        let Some(backend) = self
            .backend
            .as_mut()
            .filter(|_| count > 0 && !time.is_zero())
        else {
            return Ok(());
        };
        // Once entries have changed, only those that will add to earlier results are checked.
        let is_due = |&entry: &usize| {
            let may_mix = |it: &Earlier| !it.is_done(entry) && !saved.outcomes[entry].is_absent();
            self.earlier.as_ref().is_none_or(may_mix)
        };
        let (due, saved): (Vec<_>, Vec<_>) = (0..job.candidates.len())
            .filter(is_due)
            .map(|entry| (job.candidates[entry].clone(), &saved.outcomes[entry]))
            .unzip();
        if due.is_empty() {
            return Ok(());
        }
        let job = Job::new(due.into(), job.scenario, job.seed);
        let started = Instant::now();
        let mut play_again = || {
            let trials = backend.play_all(vec![job.clone()])?;
            Ok::<_, Error>(job.repeatable_values(self.objective, &trials[0]))
        };
        let now = play_again()?;
        let has_changed = |(old, new): (&Outcome, &Option<f64>)| match (old.value, &old.failure) {
            (Some(old), _) => new.is_some_and(|new| new != old),
            // Other failures may be a matter of time limits, which can change.
            (_, failure) => {
                new.is_some() && failure.as_ref().is_some_and(|it| it.starts_with(PANICKED))
            }
        };
        let changed = saved.into_iter().zip(&now).position(has_changed);
        // A player that never repeats itself has not changed, and may go on.
        if let Some(index) = changed
            && play_again()? == now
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
        self.spot_checks = (count - 1, time.saturating_sub(started.elapsed()));
        Ok(())
    }

    /// The page that replays this dive, if the run's folder has one.
    pub fn replay(&self, dive: Played) -> Option<Replay> {
        dive.find(self.folder()?)
    }

    /// Makes the pages that these dives lack, and removes those of all others. A run that only
    /// goes through its journal does neither.
    pub fn keep_replays(&self, dives: &[Played]) -> Result<(), Error> {
        let (Some(folder), Some(_)) = (self.folder(), &self.backend) else {
            return Ok(());
        };
        let (objective, about, stop) = (self.objective, &self.description, &*self.stop);
        let go_on = || match stop.load(Ordering::SeqCst) {
            true => Err(Error::Interrupted),
            false => Ok(()),
        };
        let lacking = Vec::from_iter(dives.iter().filter(|dive| dive.find(folder).is_none()));
        let record = |dive: &&Played| {
            go_on()?;
            let flat = about.resolve(std::slice::from_ref(dive.candidate), dive.scenario);
            dive.record(objective, &flat[0], folder)?;
            go_on()
        };
        match self.threads {
            Some(count) => {
                threads::pool(count)?.install(|| lacking.par_iter().try_for_each(record))
            }
            None => lacking.iter().try_for_each(record),
        }?;
        let kept = Vec::from_iter(dives.iter().filter_map(|dive| dive.find(folder)));
        replays::remove(folder, |path| kept.iter().all(|it| it.path != path))
    }

    /// Changes the run's description, as when its size becomes known. The next save stores it.
    pub fn amend(&mut self, change: impl FnOnce(&mut Run)) {
        if let Some(folder) = &mut self.folder {
            folder.amend(change);
        }
    }

    /// Forgets every trial that the journal holds, and stores the description.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.folder.as_mut().map_or(Ok(()), Folder::restart)
    }

    /// The journal's next trial and its [note](Job::note), whatever its job.
    pub fn next_noted(&mut self) -> Result<Option<(String, Trial)>, Error> {
        let trial = self.folder.as_mut().map_or(Ok(None), Folder::next_trial)?;
        Ok(trial.map(|mut trial| (std::mem::take(&mut trial.note), trial)))
    }

    /// Threads for the caller's own work between trials, as many as play them.
    pub fn thread_pool(&self) -> Result<rayon::ThreadPool, Error> {
        threads::named_pool(self.threads.unwrap_or(1), "own")
    }

    /// Writes or removes a file that people may edit. An edited one is first moved aside, unless
    /// its text is among the run's `own`.
    pub fn replace_editable(
        &mut self,
        name: &str,
        text: Option<&str>,
        own: &[String],
    ) -> Result<(), Error> {
        self.folder
            .as_mut()
            .map_or(Ok(()), |it| it.replace_editable(name, text, own))
    }

    /// Puts every result so far safely on disk.
    pub fn save(&mut self) -> Result<(), Error> {
        self.check_started()?;
        self.folder.as_mut().map_or(Ok(()), Folder::save)
    }

    /// Clears away a run that could not begin, so that its folder is free for the next.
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

    /// Makes the page and writes it as `report.html`, if the run has a folder.
    pub fn write_report(&self, page: impl FnOnce() -> String) -> Result<(), Error> {
        self.folder()
            .map_or(Ok(()), |_| self.write_file(REPORT, page().as_bytes()))
    }

    /// Removes a file from the run's folder, if it is there.
    pub fn remove_file(&self, name: &str) -> Result<(), Error> {
        self.folder
            .as_ref()
            .map_or(Ok(()), |folder| folder.remove(name))
    }
}
