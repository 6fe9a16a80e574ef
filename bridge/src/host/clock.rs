use super::Options;
use super::failure::Problem;
use std::time::{Duration, Instant};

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
        let started = Instant::now();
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
