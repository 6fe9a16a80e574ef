//! Plays trials on a Dask cluster.
//!
//! Jobs are sent in batches to `relay.py`, a Dask client that runs as a child process. Dask
//! schedules each batch as a task, and retries it if it fails. The task runs this program's
//! `worker` command on a machine of the cluster, and the client hands the results back.

mod relay;
mod wire;
mod worker;

use std::collections::VecDeque;
use std::time::Duration;

use self::relay::Relay;
use self::wire::{Batch, Preamble};
pub use self::worker::work;
use crate::job::{Backend, Deliver};
use crate::threads::Threads;
use crate::{Error, Job, Objective, Run, Trial};
pub(crate) use relay::Warn;

/// The time that a batch should take. It is long enough to hide the overhead of a Dask task, and
/// short enough that a lost batch is cheap to play again.
const BATCH_SECONDS: f64 = 1.5;
/// However fast dives are, a batch holds no more than about this many.
const MAX_BATCH_DIVES: usize = 5_000;
/// No more batches are sent to the cluster while this many dives have been sent whose results the
/// runner has not yet received.
const MAX_PENDING_DIVES: usize = 200_000;
/// The time that a dive is assumed to take until some have been timed. The guess is on the high side,
/// which keeps the first batches short.
const GUESSED_DIVE_SECONDS: f64 = 0.02;
/// How long to wait for a reply before the runner gets a chance to save, or to stop the run.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The backend that plays trials on a Dask cluster.
pub(crate) struct Cluster<'a> {
    relay: Relay,
    objective: &'a dyn Objective,
    has_sent_probe: bool,
    pace: Pace,
    /// The number of batches whose results have been passed to the runner, over all calls of
    /// `play`.
    delivered: usize,
}

/// A batch of jobs that has been sent to the cluster, and whose results have not yet been passed to
/// the runner.
struct PendingBatch {
    jobs: Vec<Job>,
    /// The results, once a worker has replied.
    trials: Option<Vec<Trial>>,
}

impl PendingBatch {
    fn is_finished(&self) -> bool {
        self.trials.is_some()
    }

    /// Returns the number of dives in the batch, supposing that every job has as many candidates as
    /// the first.
    fn dives(&self) -> usize {
        self.jobs.len() * self.jobs[0].candidates.len()
    }
}

/// Estimates how long jobs take, so that they can be split into batches of equal duration.
struct Pace {
    by_scenario: Vec<Timing>,
    overall: Timing,
}

/// The total time that a number of dives took.
#[derive(Clone, Copy, Default)]
struct Timing {
    seconds: f64,
    dives: f64,
}

impl Timing {
    /// Returns the mean time of a dive, with `prior` counted as the time of one more dive.
    fn mean_with(self, prior: f64) -> f64 {
        (self.seconds + prior) / (self.dives + 1.0)
    }
}

impl Pace {
    /// Adds the time of a finished trial to the estimates of how long jobs take.
    fn record(&mut self, job: &Job, trial: &Trial) {
        let seconds: f64 = trial
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.seconds)
            .sum();
        for timing in [&mut self.by_scenario[job.scenario], &mut self.overall] {
            timing.seconds += seconds;
            timing.dives += job.candidates.len() as f64;
        }
    }

    /// Returns the number of seconds that `job` is expected to take.
    fn expected_seconds(&self, job: &Job) -> f64 {
        let overall_mean = self.overall.mean_with(GUESSED_DIVE_SECONDS);
        let scenario_mean = self.by_scenario[job.scenario].mean_with(overall_mean);
        let minimum = BATCH_SECONDS / MAX_BATCH_DIVES as f64;
        scenario_mean.max(minimum) * job.candidates.len() as f64
    }
}

impl<'a> Cluster<'a> {
    /// Connects to the Dask scheduler at `address`.
    pub fn connect(
        address: &str,
        objective: &'a dyn Objective,
        run: &Run,
        warn: Warn,
    ) -> Result<Self, Error> {
        let relay = Relay::start(address, &Preamble::of(run)?, warn)?;
        let pace = Pace {
            by_scenario: vec![Timing::default(); run.description.scenarios.len()],
            overall: Timing::default(),
        };
        Ok(Self {
            relay,
            objective,
            has_sent_probe: false,
            pace,
            delivered: 0,
        })
    }

    /// Plays `job` on this machine, and sends it with its results as the *probe*. Each worker must
    /// reproduce those results before its first batch. That catches a build which has the same
    /// version number but different code.
    fn send_probe(&mut self, job: &Job) -> Result<(), Error> {
        let mut local = Threads::new(self.objective, self.objective.describe(), 1)?;
        let trials = local.play_all(vec![job.clone(); 2])?;
        self.has_sent_probe = true;
        let first = job.repeatable_values(self.objective, &trials[0]);
        self.relay.send(&Batch::probe(job, first, &trials[1]))
    }

    /// Takes enough jobs for as many batches as the cluster can run at once, and splits them into
    /// batches of about equal duration. If few jobs are left, the batches are smaller, so that the
    /// work is still spread over the cluster.
    fn next_batches(&self, jobs: &mut dyn Iterator<Item = Job>) -> Vec<Vec<Job>> {
        let slots = self.relay.slots().max(1) as f64;

        // Lay the jobs end to end on a time line, and note where the middle of each job falls.
        let mut taken = Vec::new();
        let mut total_seconds = 0.0;
        for job in jobs {
            let seconds = self.pace.expected_seconds(&job);
            taken.push((job, total_seconds + seconds / 2.0));
            total_seconds += seconds;
            if total_seconds >= slots * BATCH_SECONDS && taken.len() as f64 >= slots {
                break;
            }
        }

        // Each slot gets the jobs of an equal part of the time line.
        let mut batches = vec![Vec::new(); slots as usize];
        for (job, middle) in taken {
            let slot = (middle / total_seconds * slots).min(slots - 1.0) as usize;
            batches[slot].push(job);
        }
        batches.retain(|batch| !batch.is_empty());
        batches
    }

    /// Returns whether the cluster should be sent more batches than the `pending` ones.
    fn has_room(&self, pending: &VecDeque<PendingBatch>) -> bool {
        let running = pending.iter().filter(|batch| !batch.is_finished()).count();
        let dives: usize = pending.iter().map(PendingBatch::dives).sum();
        running <= self.relay.slots() && dives < MAX_PENDING_DIVES
    }

    /// Waits briefly for a worker's reply, and stores its trials in the batch that it answers.
    fn receive(&mut self, pending: &mut VecDeque<PendingBatch>) -> Result<(), Error> {
        let Some(finished) = self.relay.receive(POLL_INTERVAL)? else {
            return Ok(());
        };
        let index = finished.number.checked_sub(self.delivered);
        match index.and_then(|index| pending.get_mut(index)) {
            Some(batch) if wire::answers(&finished.trials, &batch.jobs) => {
                batch.trials = Some(finished.trials);
                Ok(())
            }
            _ => Err(Error::Backend(
                "a worker's reply does not fit its batch".to_owned(),
            )),
        }
    }

    /// Removes the finished batches from the front of `pending`, and returns their results in order.
    fn take_finished(&mut self, pending: &mut VecDeque<PendingBatch>) -> Vec<(Job, Trial)> {
        let mut results = Vec::new();
        while let Some(batch) = pending.pop_front_if(|batch| batch.is_finished()) {
            self.delivered += 1;
            results.extend(batch.jobs.into_iter().zip(batch.trials.unwrap_or_default()));
        }
        for (job, trial) in &results {
            self.pace.record(job, trial);
        }
        results
    }
}

impl Backend for Cluster<'_> {
    fn play(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        let mut jobs = jobs.peekable();
        if let Some(job) = jobs.peek()
            && !self.has_sent_probe
        {
            self.send_probe(job)?;
        }

        let mut pending = VecDeque::new();
        while jobs.peek().is_some() || !pending.is_empty() {
            if jobs.peek().is_some() && self.has_room(&pending) {
                for batch in self.next_batches(&mut jobs) {
                    self.relay.send(&Batch::new(&batch))?;
                    pending.push_back(PendingBatch {
                        jobs: batch,
                        trials: None,
                    });
                }
            } else {
                self.receive(&mut pending)?;
                deliver(self.take_finished(&mut pending))?;
            }
        }
        Ok(())
    }
}
