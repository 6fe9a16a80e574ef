//! Plays trials on a Dask cluster.
//!
//! `relay.py` is a Dask client that takes batches from this process and hands back their results.
//! Dask schedules and retries them. Each task runs the program's `worker` command on one batch.

mod relay;
mod wire;
mod worker;

use std::collections::VecDeque;
use std::time::Duration;

use self::relay::{Event, Relay};
use self::wire::{Batch, Opening};
pub use self::worker::work;
use crate::job::{Backend, Deliver};
use crate::threads::Threads;
use crate::{Error, Job, Objective, Run, Trial};
pub(crate) use relay::Warn;

/// A batch of this much work hides the cost of a task, and is cheap to lose.
const BATCH_SECONDS: f64 = 1.5;
/// The most dives in a batch, and in all that have been sent but not delivered.
const MOST_DIVES: (usize, usize) = (5_000, 200_000);
const POLL: Duration = Duration::from_millis(50);

pub(crate) struct Cluster<'a> {
    relay: Relay,
    objective: &'a dyn Objective,
    has_sent_probe: bool,
    pace: Pace,
    /// The number of batches delivered, over all calls.
    delivered: usize,
}

/// The time that dives have taken, by scenario, for cutting batches of equal length.
struct Pace {
    by_scenario: Vec<(f64, f64)>,
    overall: (f64, f64),
}

impl Pace {
    fn note(&mut self, job: &Job, trial: &Trial) {
        let seconds: f64 = trial
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.seconds)
            .sum();
        for (total, dives) in [&mut self.by_scenario[job.scenario], &mut self.overall] {
            *total += seconds;
            *dives += job.candidates.len() as f64;
        }
    }

    fn seconds(&self, job: &Job) -> f64 {
        // Until dives have been timed, a cautious guess keeps batches short.
        let usual = (self.overall.0 + 0.02) / (self.overall.1 + 1.0);
        let (total, dives) = self.by_scenario[job.scenario];
        let least = BATCH_SECONDS / MOST_DIVES.0 as f64;
        ((total + usual) / (dives + 1.0)).max(least) * job.candidates.len() as f64
    }
}

impl<'a> Cluster<'a> {
    pub fn connect(
        address: &str,
        objective: &'a dyn Objective,
        run: &Run,
        warn: Warn,
    ) -> Result<Self, Error> {
        let relay = Relay::start(address, &Opening::of(run)?, warn)?;
        let by_scenario = vec![(0.0, 0.0); run.description.scenarios.len()];
        let pace = Pace {
            by_scenario,
            overall: (0.0, 0.0),
        };
        Ok(Self {
            relay,
            objective,
            has_sent_probe: false,
            pace,
            delivered: 0,
        })
    }

    /// Plays one trial here, for each worker to repeat before its first batch. That catches a
    /// build which has our version number but other code.
    fn send_probe(&mut self, job: &Job) -> Result<(), Error> {
        let trials = Threads::new(self.objective, self.objective.describe(), 1)?
            .play_all(vec![job.clone(); 2])?;
        self.has_sent_probe = true;
        let first = job.repeatable_values(self.objective, &trials[0]);
        self.relay.send(&Batch::probe(job, first, &trials[1]))
    }

    /// Takes jobs for one batch for each slot, so that a short list is split evenly too.
    fn cut(&self, jobs: &mut dyn Iterator<Item = Job>) -> Vec<Vec<Job>> {
        let slots = self.relay.slots().max(1) as f64;
        let (mut taken, mut total) = (Vec::new(), 0.0);
        for job in jobs {
            let seconds = self.pace.seconds(&job);
            taken.push((job, total + seconds / 2.0));
            total += seconds;
            if total >= slots * BATCH_SECONDS && taken.len() as f64 >= slots {
                break;
            }
        }
        let mut batches = vec![Vec::new(); slots as usize];
        for (job, middle) in taken {
            batches[(middle / total * slots).min(slots - 1.0) as usize].push(job);
        }
        batches.retain(|batch| !batch.is_empty());
        batches
    }
}

impl Backend for Cluster<'_> {
    fn play(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        let mut jobs = jobs.peekable();
        if let Some(job) = jobs.peek().filter(|_| !self.has_sent_probe) {
            self.send_probe(job)?;
        }
        let mut sent: VecDeque<(Vec<Job>, Option<Vec<Trial>>)> = VecDeque::new();
        while jobs.peek().is_some() || !sent.is_empty() {
            let running = sent.iter().filter(|(_, trials)| trials.is_none()).count();
            let dives: usize = sent
                .iter()
                .map(|(jobs, _)| jobs.len() * jobs[0].candidates.len())
                .sum();
            if running <= self.relay.slots() && dives < MOST_DIVES.1 && jobs.peek().is_some() {
                for batch in self.cut(&mut jobs) {
                    self.relay.send(&Batch::new(&batch))?;
                    sent.push_back((batch, None));
                }
                continue;
            }
            if let Some(Event { batch, trials }) = self.relay.receive(POLL)? {
                match batch
                    .checked_sub(self.delivered)
                    .and_then(|index| sent.get_mut(index))
                {
                    Some((jobs, slot)) if wire::answers(&trials, jobs) => *slot = Some(trials),
                    _ => {
                        return Err(Error::Backend(
                            "a worker's reply does not fit its batch".to_owned(),
                        ));
                    }
                }
            }
            let mut ready = Vec::new();
            while let Some((jobs, Some(trials))) = sent.pop_front_if(|(_, trials)| trials.is_some())
            {
                self.delivered += 1;
                ready.extend(jobs.into_iter().zip(trials));
            }
            ready
                .iter()
                .for_each(|(job, trial)| self.pace.note(job, trial));
            deliver(ready)?;
        }
        Ok(())
    }
}
