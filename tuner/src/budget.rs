//! How many dives a run has, and how its phases share them.

use std::time::{Duration, Instant};

use crate::Error;

/// The search needs at least one generation.
const LEAST_SEARCH: u64 = 16;
/// The budget of a run whose time has yet to fix it.
pub(crate) const OPEN: u64 = u64::MAX;
/// A gain of this many standard errors passes the test 19 times in 20.
const STANDARD_ERRORS: f64 = 3.6;
/// A short test's interval is widened for rare outcomes, which takes about this many trials more.
const SPARE_TRIALS: f64 = 25.0;
/// A timed run fixes its budget after this part of its time. The search is not over by then, so
/// no step before depends on the budget.
const SETTLING: f64 = 0.45;

/// The paired trials that show a `gain`, if one trial's has this standard deviation.
pub(crate) fn trials_to_show(gain: f64, deviation: f64) -> f64 {
    let root = STANDARD_ERRORS * deviation / gain.max(f64::MIN_POSITIVE);
    root * root + SPARE_TRIALS
}

/// How the phases after the search get their dives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Split {
    /// In fixed parts, with this percentage for a race among the finalists.
    Fixed { race_percent: u64 },
    /// The search keeps back what the test needs.
    AsNeeded,
}

/// Each figure is the number of dives spent by the end of that phase, so what one phase leaves, the
/// next may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// Validation is part of this.
    pub search: u64,
    pub choose: u64,
    pub test: u64,
    pub total: u64,
    /// The most dives that the test may have.
    most_test: u64,
    scenarios: usize,
    split: Split,
}

impl Budget {
    pub fn new(total: u64, scenarios: usize, split: Split) -> Result<Self, Error> {
        let percent = |percent: u64| (u128::from(total) * u128::from(percent) / 100) as u64;
        let (least_test, least) = least(scenarios);
        if total < least {
            return Err(Error::Budget {
                budget: total,
                least,
            });
        }
        // A small test would turn real gains away, so small budgets give it a larger part.
        let (testing, explaining, racing) = match split {
            Split::Fixed { race_percent } => {
                (percent(10).max(percent(25).min(600)), 6, race_percent)
            }
            Split::AsNeeded => (percent(4).max(percent(25).min(64)), 4, 0),
        };
        let testing = testing.max(least_test);
        let spare = total - least.max(testing + least - least_test).min(total);
        let test = total - percent(explaining).min(spare / 2);
        let choose = test - testing;
        Ok(Self {
            search: choose - percent(racing).min(spare / 2),
            choose,
            test,
            total,
            most_test: testing.max(percent(33)),
            scenarios,
            split,
        })
    }

    /// The dives that the search is to leave unspent, so that the test has this many trials.
    pub fn kept_back(&self, trials: f64) -> u64 {
        ((2.0 * trials) as u64)
            .min(self.most_test)
            .saturating_sub(self.test - self.choose)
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
            let budget = Budget::new(total, open.scenarios, open.split).ok()?;
            if budget
                .search
                .saturating_sub(budget.kept_back(f64::INFINITY))
                >= dives
            {
                return Some(budget);
            }
            total += total.div_ceil(50);
        }
    }
}
