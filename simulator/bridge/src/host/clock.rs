//! Time as players are charged for it.

use super::Options;
use super::failure::Problem;
use std::cell::Cell;
use std::time::{Duration, Instant};

/// How often a thread that waits for a process wakes.
pub(super) const PULSE: Duration = Duration::from_millis(100);
/// A longer gap between two readings means that the host itself was stopped, as by Ctrl-Z.
const SUSPENDED: Duration = Duration::from_millis(250);

/// Measures the time for which this thread has been awake. It must be read at every [`PULSE`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopwatch(Duration);

impl Stopwatch {
    pub(super) fn start() -> Self {
        thread_local!(static AWAKE: Cell<(Instant, Duration)> = (Instant::now(), Duration::ZERO).into());
        let (now, (last, total)) = (Instant::now(), AWAKE.get());
        let total = total
            + Some(now - last)
                .filter(|&gap| gap < SUSPENDED)
                .unwrap_or_default();
        AWAKE.set((now, total));
        Self(total)
    }

    pub(super) fn elapsed(self) -> Duration {
        Self::start().0 - self.0
    }
}

/// What is left of one dive's limit.
#[derive(Debug)]
pub(super) struct Clock {
    limit: Duration,
    left: Duration,
}

impl Clock {
    pub(super) fn new(options: Options) -> Self {
        let limit = options.dive_limit.unwrap_or(Duration::MAX);
        Self { limit, left: limit }
    }

    /// Charges the dive for `wait`, which is given the time that it may take.
    pub(super) fn time<T>(
        &mut self,
        limit: Duration,
        wait: impl FnOnce(Duration) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let started = Stopwatch::start();
        let answer = wait(limit.min(self.left));
        self.left = self.left.saturating_sub(started.elapsed());
        match answer {
            Ok(_) | Err(Problem::Late { .. }) if self.left.is_zero() => {
                Err(Problem::DiveTooLong(self.limit))
            }
            answer => answer,
        }
    }
}
