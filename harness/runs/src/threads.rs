use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::job::{Backend, Deliver};
use crate::{Description, Error, Job, Objective, Trial, UnderWay, under_way};

/// How often results are handed on. Waking for each would cost as much as a cheap dive.
const DELIVERY_INTERVAL: Duration = Duration::from_millis(50);
/// How many dives may wait for delivery, behind a slow one or a slow disk.
const MAX_WAITING_DIVES: usize = 1 << 16;
const MAX_THREADS: usize = 4096;
/// More than a main thread has, so that code which recurses there does here. Unused, it costs nothing.
const STACK_BYTES: usize = 32 << 20;
/// The start of each pool thread's name.
const THREAD_NAME: &str = "trials";

/// Stops this process from printing the panics of dives. Each is recorded as a failure, and
/// thousands of backtraces would bury the results.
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

/// Plays trials on a pool of threads. Each takes the next job when it is free, so uneven jobs
/// keep them all busy.
pub(crate) struct Threads<'a> {
    objective: &'a dyn Objective,
    description: Description,
    pool: ThreadPool,
}

struct Queue<'a> {
    jobs: &'a mut (dyn Iterator<Item = Job> + Send),
    /// A slot for each job that is taken but not delivered.
    slots: VecDeque<Option<(Job, Trial)>>,
    delivered: usize,
    waiting_dives: usize,
    workers: usize,
    cancelled: bool,
}

struct Shared<'a> {
    queue: Mutex<Queue<'a>>,
    wake_deliverer: Condvar,
    wake_workers: Condvar,
}

impl<'a> Threads<'a> {
    /// Starts this many threads; 0 is one for each core.
    pub fn new(
        objective: &'a dyn Objective,
        description: Description,
        threads: usize,
    ) -> Result<Self, Error> {
        Self::watched(objective, description, threads, &UnderWay::default())
    }

    /// The same, with their dives shown in `under_way`.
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

/// Threads whose panics [`silence_caught_panics`] covers.
pub(crate) fn pool(threads: usize) -> Result<ThreadPool, Error> {
    named_pool(threads, THREAD_NAME)
}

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

    /// Waits a moment, and takes the results that are next in order. True if they are the last.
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

/// Ends the workers however delivery ends, even by a panic.
struct Cancel<'s, 'a>(&'s Shared<'a>);

impl Drop for Cancel<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().cancelled = true;
        self.0.wake_workers.notify_all();
    }
}
