//! [`Tuning`], the result of a run, and the types of its fields.

use isnork_parameters::{Parameter, Value, Values};
use isnork_tournament::{Description, Estimate, Failure, LossChange, PairedTest, Side};

use crate::{Bound, Explanation, Solver};

/// What a tuning run found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The objective's account of itself.
    pub description: Description,
    /// The strategy that was tuned.
    pub strategy: String,
    /// The solver that searched.
    pub solver: Solver,
    /// Its name, which for [`Solver::Custom`] is the one that it gave.
    pub solver_name: String,
    /// Whether it looked for values that depend on the scenario.
    pub adapts: bool,
    /// The run's seed.
    pub seed: u64,
    /// The most dives that it was allowed, over all phases.
    pub budget: u64,
    /// The dives that it played.
    pub dives_used: u64,
    /// How it ended.
    pub verdict: Verdict,
    /// The values that it had to beat.
    pub start: Values,
    /// The values to use.
    pub best: Values,
    /// The command that plays them once, in the first scenario.
    pub command: String,
    /// The search's answer against `start` on untouched seeds, whatever the verdict, unless the run
    /// is unfinished.
    pub test: Option<Comparison>,
    /// The trials of that test in which only the start failed, and only the answer.
    pub test_failures: [u64; 2],
    /// For a [probable](Verdict::Probable) gain, about how many dives of the two would prove it.
    pub dives_to_settle: Option<u64>,
    /// The same for each scenario that has a share.
    pub by_scenario: Vec<Option<Comparison>>,
    /// What the gain came from: the change in each of the game's causes of loss, if it names any.
    pub losses: Vec<LossChange>,
    /// The scenarios that the search never played, in order.
    pub held_out: Vec<usize>,
    /// The part of the test that was played in those.
    pub held_out_test: Option<Comparison>,
    /// How the share depends on the parameters. It is empty while the run is unfinished.
    pub explanation: Explanation,
    /// Whether the folder keeps the result of an earlier, smaller budget in place of this one. It
    /// does if that was tested and this is not, or if that was a proven gain and this is not.
    pub is_outranked: bool,
    /// The search's answer, if the test turned it down.
    pub rejected: Option<Rejected>,
    /// The search's answers against the start, along the way.
    pub validations: Vec<Validation>,
    /// The search's answer after each of its steps, thinned on long runs.
    pub path: Vec<Waypoint>,
    /// What became of each parameter, in the declared order.
    pub parameters: Vec<Finding>,
    /// The number of dives that failed.
    pub failure_count: u64,
    /// The first [`Failure::KEPT`] of them.
    pub failures: Vec<Failure>,
}

impl Tuning {
    /// Returns the values that the final test played against the start. They are [`Self::best`]
    /// unless the test turned them down.
    pub fn answer(&self) -> &Values {
        match &self.rejected {
            Some(rejected) => &rejected.values,
            None => &self.best,
        }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The test's interval lies above 0, or only the start always failed. [`Tuning::best`] is the
    /// search's answer.
    Improved,
    /// The answer won the test, or failed clearly less often than the start, but a gain is not
    /// proven. [`Tuning::best`] is the search's answer.
    Probable,
    /// The answer lost the test, failed clearly more often than the start, or had its gain cancelled
    /// by rare disasters. [`Tuning::best`] is the start.
    NoGain,
    /// The run stopped early. [`Tuning::best`] is the latest answer that led the start in
    /// validation, or else the start. A folder has it as `provisional.toml`.
    Unfinished,
}

/// Some values against the start, on the same seeds. What failures leave unknown is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The start's share.
    pub start: f64,
    /// The other values' share.
    pub tuned: f64,
    /// How much better they are. Positive is better under either goal.
    pub gain: Estimate,
}

impl Comparison {
    /// Reads the result of a test of some values against the start, in one scenario or else in the
    /// whole suite. There is no result if neither player has a share.
    pub(crate) fn from_test(test: &PairedTest, scenario: Option<usize>) -> Option<Self> {
        let start = test.share(Side::Old, scenario);
        let tuned = test.share(Side::New, scenario);
        if start.is_none() && tuned.is_none() {
            return None;
        }
        let mut unknown_gain = Estimate::new(0.0, 0.0, 0.0);
        unknown_gain.mean = f64::NAN;
        Some(Self {
            start: start.unwrap_or(f64::NAN),
            tuned: tuned.unwrap_or(f64::NAN),
            gain: test.gain(scenario).unwrap_or(unknown_gain),
        })
    }
}

/// An answer that did not pass the final test.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rejected {
    /// The answer.
    pub values: Values,
    /// Its result, over the trials that both sides finished.
    pub test: Comparison,
    /// Whether it failed clearly more often than the start, which rules it out whatever its gain.
    pub failed: bool,
    /// What rare disasters cost the answer beyond those that the test met, if that cancelled its
    /// gain in the test. The search met these disasters with values near the answer.
    pub missed_disasters: Option<f64>,
}

/// A check of the search's answer while it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// The dives spent by then.
    pub dives: u64,
    /// The answer against the start.
    pub comparison: Comparison,
}

/// The search's answer at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// The dives spent by then.
    pub dives: u64,
    /// The answer.
    pub values: Values,
}

/// What became of one parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// Its declaration, with the bounds of the search.
    pub parameter: Parameter,
    /// Its value in [`Tuning::start`].
    pub start: Value,
    /// Its value in [`Tuning::best`], where no case applies.
    pub tuned: Value,
    /// False if it was fixed.
    pub searched: bool,
    /// The share lost by putting it back, if it changed and there were dives enough to tell.
    pub loss: Option<Estimate>,
    /// The bound at which it sits, beyond which there may be more to gain.
    pub at_bound: Option<Bound>,
}
