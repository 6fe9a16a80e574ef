//! The backends that play trials on this machine: on a pool of threads, or on the calling thread.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::job::{Backend, Deliver};
use crate::{Description, Error, Job, Objective, Trial, UnderWay, under_way};

/// How often the results of finished trials are passed to the runner. Waking the runner's thread
/// for every trial would cost as much as a cheap dive.
const DELIVERY_INTERVAL: Duration = Duration::from_millis(50);
/// Worker threads pause when this many dives have been started whose results the runner has not yet
/// received. That bounds the memory used while one slow dive, or a slow disk, holds up the results.
const MAX_WAITING_DIVES: usize = 1 << 16;
const MAX_THREADS: usize = 4096;
/// The stack size of a pool thread. It is larger than a main thread's, so recursive code that works
/// there works here too. The unused part of a stack costs no memory.
const STACK_BYTES: usize = 32 << 20;
/// The start of the name of each thread that plays trials.
const THREAD_NAME: &str = "trials";

/// Stops this process from printing the panics that happen in dives. Each such panic is recorded as
/// a failure anyway, and thousands of backtraces would bury the results.
pub fn silence_caught_panics() {
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let thread = std::thread::current();
        let plays_trials = thread
            .name()
            .is_some_and(|name| name.starts_with(THREAD_NAME));
        if !plays_trials {
            previous_hook(panic);
        }
    }));
}

/// Plays trials on the caller's thread.
pub(crate) struct Inline<'a> {
    pub objective: &'a dyn Objective,
    pub description: Description,
}

impl Backend for Inline<'_> {
    fn play(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        for job in jobs {
            let trial = job.play(self.objective, &self.description);
            deliver(vec![(job, trial)])?;
        }
        Ok(())
    }
}

/// Plays trials on a pool of threads. Each thread takes the next job as soon as it is free, so all
/// threads stay busy even if jobs differ in length.
pub(crate) struct Threads<'a> {
    objective: &'a dyn Objective,
    description: Description,
    pool: ThreadPool,
}

/// The jobs that remain to be played, and the results that wait to be delivered in order.
struct Queue<'a> {
    jobs: &'a mut (dyn Iterator<Item = Job> + Send),
    /// A slot for each job that a thread has started and whose result the runner has not yet
    /// received, in order. A slot is `None` until its job has finished.
    slots: VecDeque<Option<(Job, Trial)>>,
    /// The number of jobs whose results have been passed to the runner.
    delivered: usize,
    /// The number of dives in the jobs that have been started, and whose results the runner has not
    /// yet received.
    waiting_dives: usize,
    /// The number of worker threads that have not exited yet.
    workers: usize,
    /// Whether the workers should exit instead of taking more jobs.
    cancelled: bool,
}

/// The state that the worker threads share with the thread that delivers their results.
struct Shared<'a> {
    queue: Mutex<Queue<'a>>,
    wake_deliverer: Condvar,
    wake_workers: Condvar,
}

impl<'a> Threads<'a> {
    /// Starts a pool of this many threads. The number 0 means one thread for each core.
    pub fn new(
        objective: &'a dyn Objective,
        description: Description,
        threads: usize,
    ) -> Result<Self, Error> {
        Self::watched(objective, description, threads, &UnderWay::default())
    }

    /// Like [`Self::new`], but also lets `under_way` see the dives that the threads are playing.
    pub fn watched(
        objective: &'a dyn Objective,
        description: Description,
        threads: usize,
        under_way: &UnderWay,
    ) -> Result<Self, Error> {
        let pool = pool(threads)?;
        pool.broadcast(|_| under_way.watch_this_thread());
        Ok(Self {
            objective,
            description,
            pool,
        })
    }
}

/// Starts a pool of threads that play dives. [`silence_caught_panics`] applies to these threads.
pub(crate) fn pool(threads: usize) -> Result<ThreadPool, Error> {
    named_pool(threads, THREAD_NAME)
}

/// Starts a pool of threads whose names start with `name`. The number 0 means one thread for each
/// core.
pub(crate) fn named_pool(threads: usize, name: &'static str) -> Result<ThreadPool, Error> {
    if threads > MAX_THREADS {
        return Err(Error::Settings(format!(
            "{threads} threads are over the limit of {MAX_THREADS}"
        )));
    }
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .thread_name(move |index| format!("{name}-{index}"))
        .build()
        .map_err(|error| {
            Error::Backend(format!(
                "the machine cannot start a thread: {error}; free some processes or memory, or use fewer threads"
            ))
        })
}

/// Returns the reason to abort `trial`, if a dive in it failed because this process cannot start
/// threads. Such a failure is no fault of the player.
///
/// A failure's message is only a hint, since a player chooses its own words. So the shortage is
/// confirmed by trying to start a thread here.
pub(crate) fn shortage_behind(trial: &Trial) -> Option<String> {
    let mentions_threads = trial
        .outcomes
        .iter()
        .filter_map(|outcome| outcome.failure.as_ref())
        .any(|message| message.to_lowercase().contains("thread"));
    if !mentions_threads {
        return None;
    }
    match std::thread::Builder::new().spawn(|| {}) {
        Ok(probe) => {
            let _cannot_panic = probe.join();
            None
        }
        Err(error) => Some(format!(
            "the machine cannot start a thread that a player needs: {error}"
        )),
    }
}

impl Backend for Threads<'_> {
    fn play(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error> {
        let objective = self.objective;
        let queue = Queue {
            jobs,
            slots: VecDeque::new(),
            delivered: 0,
            waiting_dives: 0,
            workers: self.pool.current_num_threads(),
            cancelled: false,
        };
        let shared = Shared {
            queue: Mutex::new(queue),
            wake_deliverer: Condvar::new(),
            wake_workers: Condvar::new(),
        };

        self.pool.in_place_scope(|scope| {
            let _release_workers = Cancel(&shared);
            scope.spawn_broadcast(|_, _| shared.work(objective, &self.description));
            loop {
                let (ready, is_last) = shared.collect();
                deliver(ready)?;
                if is_last {
                    return Ok(());
                }
            }
        })
    }
}

impl<'a> Shared<'a> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays jobs on the calling worker thread, until none are left or the run is cancelled.
    fn work(&self, objective: &dyn Objective, description: &Description) {
        let mut queue = self.lock();
        while !queue.cancelled {
            if queue.waiting_dives >= MAX_WAITING_DIVES {
                self.wake_deliverer.notify_one();
                queue = self
                    .wake_workers
                    .wait(queue)
                    .unwrap_or_else(PoisonError::into_inner);
                continue;
            }

            // Take a job, and reserve the slot that keeps its result in order.
            let Some(job) = queue.jobs.next() else { break };
            let number = queue.delivered + queue.slots.len();
            queue.slots.push_back(None);
            queue.waiting_dives += job.candidates.len();
            drop(queue);

            let trial = job.play(objective, description);
            under_way::end_dive();

            // Slots may have been delivered in the meantime, which moves this job's slot forward.
            queue = self.lock();
            let slot = number - queue.delivered;
            queue.slots[slot] = Some((job, trial));
        }

        queue.workers -= 1;
        if queue.workers == 0 {
            self.wake_deliverer.notify_one();
        }
    }

    /// Waits for up to [`DELIVERY_INTERVAL`], and returns the finished trials that are next in
    /// order. The flag is true if all workers have exited, so that no more trials will follow.
    fn collect(&self) -> (Vec<(Job, Trial)>, bool) {
        let mut queue = self.lock();
        if queue.workers > 0 {
            let waited = self.wake_deliverer.wait_timeout(queue, DELIVERY_INTERVAL);
            queue = waited.unwrap_or_else(PoisonError::into_inner).0;
        }

        let count = queue.slots.iter().take_while(|slot| slot.is_some()).count();
        let ready: Vec<(Job, Trial)> = queue.slots.drain(..count).flatten().collect();
        queue.delivered += count;
        let ready_dives: usize = ready.iter().map(|(job, _)| job.candidates.len()).sum();
        queue.waiting_dives -= ready_dives;
        if count > 0 {
            self.wake_workers.notify_all();
        }
        (ready, queue.workers == 0)
    }
}

/// A guard that tells the workers to exit when it is dropped, even if delivery ends in a panic.
struct Cancel<'s, 'a>(&'s Shared<'a>);

impl Drop for Cancel<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().cancelled = true;
        self.0.wake_workers.notify_all();
    }
}
