//! Divides a run's budget of dives among its phases, and turns a time limit into a budget.

use std::time::{Duration, Instant};

use crate::Error;

/// The placeholder budget of a run that was given a time limit, until its [`Clock`] has measured
/// the run's speed and set the real budget.
pub(crate) const OPEN: u64 = u64::MAX;

/// The smallest budget leaves the search this many dives, which pay for its first batch.
const FEWEST_SEARCH_DIVES: u64 = 32;
/// The smallest budget leaves the final test this many trials, of two dives each.
const FEWEST_TEST_TRIALS: u64 = 4;
/// The search leaves this many times the square root of the budget to the later phases, but no less
/// than a tenth and no more than a quarter of the budget. A shorter test would turn down more good
/// answers than the longer search finds.
const RESERVE_PER_ROOT: f64 = 5.5;
/// A timed run fixes its budget after this fraction of its time. The search is not over by then, so
/// nothing that has been played depends on the budget.
const MEASURING_TIME: f64 = 0.45;

/// How a run's budget of dives is divided among its phases.
///
/// Each limit is the total number of dives that the run may have played by the end of that phase.
/// Dives that one phase does not use are therefore available to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The most dives that the run may have played when the search ends, including the dives of the
    /// search's progress checks (validations).
    pub search: u64,
    /// The most dives that the run may have played when the race among the solver's finalists ends.
    pub race: u64,
    /// The most dives that the run may have played when the final test ends.
    pub test: u64,
    /// The whole budget, in dives. What the final test leaves of it is spent on measuring how each
    /// parameter affects the result.
    pub total: u64,
    /// The number of scenarios in the suite.
    scenarios: usize,
}

impl Budget {
    /// Divides `total` dives among the phases. Fails if they are too few for this many scenarios.
    pub fn new(total: u64, scenarios: usize) -> Result<Self, Error> {
        let least = smallest_total(scenarios);
        if total < least {
            return Err(Error::Budget {
                budget: total,
                least,
            });
        }

        let after_search = ((RESERVE_PER_ROOT * (total as f64).sqrt()) as u64)
            .clamp(total / 10, total / 4)
            .max(smallest_test(scenarios));
        let search = total - after_search;

        // Of the dives that the smallest test does not need, the race may use two fifths. The
        // curves get one fifth, but no more than 2% of the budget.
        let spare = after_search - smallest_test(scenarios);
        let for_race = spare * 2 / 5;
        let for_curves = (spare / 5).min(total / 50);
        Ok(Self {
            search,
            race: search + for_race,
            test: total - for_curves,
            total,
            scenarios,
        })
    }

    /// Returns the budget of a run whose search ends early, after this many `dives`. The later
    /// phases get what they would get in a run that was planned to search for that long.
    pub fn cut_short(&self, dives: u64) -> Self {
        let smaller = self.covering(dives, dives);
        if smaller.total < self.total {
            smaller
        } else {
            *self
        }
    }

    /// Returns a budget of at least `least_total` dives for the same suite, whose search covers the
    /// dives that have been `played`. The total grows in steps of 2% until it does.
    fn covering(&self, played: u64, least_total: u64) -> Self {
        let mut total = least_total.max(smallest_total(self.scenarios));
        loop {
            if let Ok(budget) = Self::new(total, self.scenarios)
                && budget.search >= played
            {
                return budget;
            }
            total += total.div_ceil(50);
        }
    }
}

/// Returns the fewest dives that the final test needs, which is one for the start and one for the
/// answer in every scenario.
fn smallest_test(scenarios: usize) -> u64 {
    2 * (scenarios as u64).max(FEWEST_TEST_TRIALS)
}

/// Returns the smallest budget for a whole run. In a large suite, the search gets one dive for each
/// scenario, rounded down to an even number.
fn smallest_total(scenarios: usize) -> u64 {
    let search = FEWEST_SEARCH_DIVES.max(scenarios as u64 / 2 * 2);
    search + smallest_test(scenarios)
}

/// Measures the speed of a timed run, and works out the budget that will fill its time.
pub(crate) struct Clock {
    /// The time that the whole run should take.
    time: Duration,
    started: Instant,
    /// The progress of the run before each of its batches, oldest first.
    readings: Vec<Reading>,
}

/// The number of dives that a run had played at one moment.
struct Reading {
    dives: u64,
    at: Instant,
}

impl Clock {
    /// Starts the clock of a run that should take `time`.
    pub fn start(time: Duration) -> Self {
        let started = Instant::now();
        Self {
            time,
            started,
            readings: vec![Reading {
                dives: 0,
                at: started,
            }],
        }
    }

    /// Discards the progress so far. Call it while the run replays its journal, because replayed
    /// dives take almost no time and would overstate the speed.
    pub fn forget_readings(&mut self) {
        self.readings.clear();
    }

    /// Records that the run has played this many `dives`. Once enough of the time limit has passed
    /// to know the run's speed, returns the real budget, which replaces the placeholder `open`.
    pub fn budget_if_due(&mut self, open: &Budget, dives: u64) -> Option<Budget> {
        let now = Instant::now();
        self.readings.push(Reading { dives, at: now });

        let time = self.time.as_secs_f64();
        let elapsed = self.started.elapsed().as_secs_f64();
        let first_dives = self.readings[0].dives;
        if elapsed < MEASURING_TIME * time || first_dives == dives {
            return None;
        }

        // The speed changes as the search goes on, so only the later half of the dives is measured.
        let halfway = first_dives.midpoint(dives);
        let since = self
            .readings
            .iter()
            .rfind(|reading| reading.dives <= halfway)?;
        let dives_per_second = (dives - since.dives) as f64 / (now - since.at).as_secs_f64();
        let dives_to_come = (dives_per_second * (time - elapsed)) as u64;

        Some(open.covering(dives, dives + dives_to_come))
    }
}
