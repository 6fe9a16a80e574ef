//! How many dives a run has, and how its phases share them.

use std::time::{Duration, Instant};

use crate::Error;

/// The search needs at least one batch.
const LEAST_SEARCH: u64 = 16;
/// The search leaves a tenth of the budget, but at least this many times its square root, since a
/// test of fewer dives would tell nothing.
const RESERVE: f64 = 2.6;
/// The budget of a run whose time has yet to fix it.
pub(crate) const OPEN: u64 = u64::MAX;
/// A timed run fixes its budget after this part of its time. The search is not over by then, so
/// no step before depends on the budget.
const SETTLING: f64 = 0.45;

/// Each figure is the number of dives spent by the end of that phase, so what one phase leaves, the
/// next may use. The explanation has the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// Validation is part of this.
    pub search: u64,
    pub race: u64,
    pub test: u64,
    pub total: u64,
    scenarios: usize,
}

impl Budget {
    pub fn new(total: u64, scenarios: usize) -> Result<Self, Error> {
        let (least_test, least) = least(scenarios);
        if total < least {
            return Err(Error::Budget {
                budget: total,
                least,
            });
        }
        let after = (total / 10)
            .max((RESERVE * (total as f64).sqrt()) as u64)
            .max(least_test);
        let spare = after - least_test;
        Ok(Self {
            search: total - after,
            race: total - after + spare * 2 / 5,
            test: total - (spare / 5).min(total / 50),
            total,
            scenarios,
        })
    }
}

/// The fewest dives for the test, and for the whole run.
fn least(scenarios: usize) -> (u64, u64) {
    let test = 2 * (scenarios as u64).max(4);
    (test, test + 2 * LEAST_SEARCH.max(scenarios as u64 / 2))
}

/// Turns a time into a budget, from the pace of the search.
pub(crate) struct Clock {
    time: Duration,
    started: Instant,
    /// The dives played by each of some moments. Replayed ones take no time, and do not count.
    marks: Vec<(u64, Instant)>,
}

impl Clock {
    pub fn start(time: Duration) -> Self {
        let started = Instant::now();
        Self {
            time,
            started,
            marks: vec![(0, started)],
        }
    }

    /// Notes the dives so far, and returns the budget once that is due.
    pub fn settle(&mut self, open: &Budget, dives: u64, is_replaying: bool) -> Option<Budget> {
        let (now, time) = (Instant::now(), self.time.as_secs_f64());
        if is_replaying {
            self.marks.clear();
        }
        self.marks.push((dives, now));
        let elapsed = self.started.elapsed().as_secs_f64();
        if elapsed < SETTLING * time || self.marks[0].0 == dives {
            return None;
        }
        let half = self.marks[0].0.midpoint(dives);
        let &(before, then) = self.marks.iter().rfind(|mark| mark.0 <= half)?;
        let pace = (dives - before) as f64 / (now - then).as_secs_f64();
        let mut total = (dives + (pace * (time - elapsed)) as u64).max(least(open.scenarios).1);
        loop {
            let budget = Budget::new(total, open.scenarios).ok()?;
            if budget.search >= dives {
                return Some(budget);
            }
            total += total.div_ceil(50);
        }
    }
}
