//! How many dives a run has, and how its phases share them.

use std::f64::consts::SQRT_2;
use std::time::{Duration, Instant};

use crate::Error;

/// The search needs at least one generation.
const LEAST_SEARCH: u64 = 16;
/// The budget of a run whose time has yet to fix it.
pub(crate) const OPEN: u64 = u64::MAX;
/// A short test's interval is widened for rare outcomes, which costs about this many trials.
const LOST_TRIALS: f64 = 12.0;
/// The true gain is taken to be one of these parts of the expected one, since the answer was picked
/// for looking good.
const DISAPPOINTMENTS: [f64; 3] = [0.4, 0.7, 1.0];
/// A search's gain grows about as this power of its dives.
const RETURNS: f64 = 0.3;
/// A timed run fixes its budget after this part of its time. The search is not over by then, so
/// no step before depends on the budget.
const SETTLING: f64 = 0.45;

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

    /// The dives that the search is to leave to the test, beyond its least. They maximise the gain
    /// that is kept: the chance of passing, times what the shorter search finds. `effect_size` is
    /// the expected gain in standard deviations of one trial.
    pub fn kept_back(&self, effect_size: f64) -> u64 {
        let worth = |&more: &u64| {
            let dives = (self.test - self.choose + more) as f64;
            let errors = effect_size.max(0.0) * (dives / 2.0 - LOST_TRIALS).max(0.0).sqrt();
            let passes = |part: &f64| libm::erfc((2.0 - part * errors) / SQRT_2);
            let search = libm::pow(1.0 - dives / self.total as f64, RETURNS);
            search * DISAPPOINTMENTS.iter().map(passes).sum::<f64>()
        };
        let sizes = (0..=32)
            .rev()
            .map(|step| (u128::from(self.most_kept_back()) * step / 32) as u64);
        sizes
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .unwrap_or(0)
    }

    fn most_kept_back(&self) -> u64 {
        self.most_test.saturating_sub(self.test - self.choose)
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
            if budget.search.saturating_sub(budget.most_kept_back()) >= dives {
                return Some(budget);
            }
            total += total.div_ceil(50);
        }
    }
}
