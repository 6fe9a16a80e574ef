//! Measures the time that counts against a player's limits.
//!
//! Time during which the host itself is suspended, for example by Ctrl-Z, does not count.

use super::Options;
use super::failure::Problem;
use std::cell::Cell;
use std::time::{Duration, Instant};

/// The longest that a thread may block, while it waits for a process, before it reads its
/// [`Stopwatch`] again.
pub(super) const WAKE_INTERVAL: Duration = Duration::from_millis(100);
/// If two consecutive readings of a thread's clock are at least this far apart, the host process is
/// assumed to have been suspended in between, for example by Ctrl-Z.
const SUSPENSION_GAP: Duration = Duration::from_millis(250);

/// Measures elapsed time on one thread, leaving out any suspension of the host.
///
/// The stopwatch must be read at least once every [`WAKE_INTERVAL`]. Otherwise it mistakes the gap
/// for a suspension.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopwatch {
    /// The thread's [`awake_time`] when the stopwatch was started.
    started_at: Duration,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        Self {
            started_at: awake_time(),
        }
    }

    pub(super) fn elapsed(self) -> Duration {
        awake_time() - self.started_at
    }
}

/// Returns the time since this thread first called this function, leaving out suspensions of the
/// host process. Any gap of `SUSPENSION_GAP` or more between two calls counts as a suspension.
fn awake_time() -> Duration {
    thread_local! {
        static LAST_READING: Cell<Instant> = Cell::new(Instant::now());
        static TOTAL: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    }

    let now = Instant::now();
    let gap = now.saturating_duration_since(LAST_READING.replace(now));
    if gap < SUSPENSION_GAP {
        TOTAL.set(TOTAL.get() + gap);
    }
    TOTAL.get()
}

/// Tracks how much time a team has left in one dive, out of the total that `--dive-limit` allows
/// for all its answers.
#[derive(Debug)]
pub(super) struct DiveClock {
    limit: Duration,
    remaining: Duration,
}

impl DiveClock {
    pub(super) fn new(options: Options) -> Self {
        let limit = options.dive_limit.unwrap_or(Duration::MAX);
        Self {
            limit,
            remaining: limit,
        }
    }

    /// Calls `wait`, and subtracts the time that the call takes from the dive's remaining time.
    ///
    /// `wait` is passed the time that it may take: `limit` or the remaining time, whichever is less.
    /// If the call uses up the remaining time, the result is [`Problem::DiveTooLong`].
    pub(super) fn charge<T>(
        &mut self,
        limit: Duration,
        wait: impl FnOnce(Duration) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let stopwatch = Stopwatch::start();
        let answer = wait(limit.min(self.remaining));
        self.remaining = self.remaining.saturating_sub(stopwatch.elapsed());

        match answer {
            Ok(_) | Err(Problem::Late { .. }) if self.remaining.is_zero() => {
                Err(Problem::DiveTooLong(self.limit))
            }
            answer => answer,
        }
    }
}
