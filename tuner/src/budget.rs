use crate::Error;

/// The search needs at least one generation.
const LEAST_SEARCH: u64 = 16;

/// How a run's dives are shared out. Each figure is the number spent by the end of that phase, so
/// what one phase leaves, the next may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// Validation is part of this.
    pub search: u64,
    pub choose: u64,
    pub test: u64,
    pub total: u64,
}

impl Budget {
    /// `choosing` is the percentage that the solver needs for a race among its finalists.
    pub fn new(total: u64, scenarios: usize, choosing: u64) -> Result<Self, Error> {
        let scenarios = scenarios as u64;
        let percent = |percent: u64| (u128::from(total) * u128::from(percent) / 100) as u64;
        let least_test = 2 * scenarios.max(4);
        let least = least_test + 2 * LEAST_SEARCH.max(scenarios / 2);
        if total < least {
            return Err(Error::Budget {
                budget: total,
                least,
            });
        }
        // A small test would turn real gains away, so small budgets give it a larger part.
        let testing = percent(10).max(percent(25).min(600)).max(least_test);
        let spare = total - least.max(testing + least - least_test).min(total);
        let explaining = percent(6).min(spare / 2);
        let test = total - explaining;
        let choose = test - testing;
        Ok(Self {
            search: choose - percent(choosing).min(spare / 2),
            choose,
            test,
            total,
        })
    }
}
