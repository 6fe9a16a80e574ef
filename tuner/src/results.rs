//! [`Tuning`], the result of a run, and the types of its fields.

use isnork_parameters::{Parameter, Value, Values};
use isnork_tournament::{Description, Estimate, Failure, LossChange, PairedTest, Side};

use crate::{Bound, Explanation, Solver, summary};

/// The result of a tuning run.
///
/// Most callers need only [`best`](Self::best), which has the values to use, and
/// [`verdict`](Self::verdict), which says how sure it is that they beat the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The description of the objective, which has its scenarios and its goal.
    pub description: Description,
    /// The name of the strategy that was tuned.
    pub strategy: String,
    /// The solver that did the search.
    pub solver: Solver,
    /// The name of the solver. A custom solver has the name that
    /// [`AskAndTell::name`](crate::AskAndTell::name) returned.
    pub solver_name: String,
    /// Whether the run looked for values that depend on the scenario.
    pub adapts: bool,
    /// The seed from which all of the run's randomness was derived.
    pub seed: u64,
    /// The most dives that the run was allowed, over all phases. It is `u64::MAX` if a timed run
    /// was stopped before its time had fixed a budget.
    pub budget: u64,
    /// The number of dives that the run played.
    pub dives_used: u64,
    /// The number of dives after which the function given to
    /// [`Tuner::on_batch`](crate::Tuner::on_batch) ended the search, if it did.
    pub search_ended_at: Option<u64>,
    /// Whether the run found better values, and how sure that is.
    pub verdict: Verdict,
    /// The values that the run tried to beat.
    pub start: Values,
    /// The values to use. The [`Verdict`] says whether they are the search's answer or the start.
    pub best: Values,
    /// The command that plays one dive with the best values, in the first scenario.
    pub command: String,
    /// The result of the final test, which plays the search's answer against the start on new
    /// seeds. It describes the answer even if the answer was rejected. An unfinished run has
    /// `None`.
    pub test: Option<Comparison>,
    /// Two counts of trials in the final test: first those in which only the start failed, and then
    /// those in which only the answer failed.
    pub test_failures: [u64; 2],
    /// For a [probable](Verdict::Probable) gain, roughly how many dives a new comparison with the
    /// start would need to prove the gain. The number counts the dives of both sides.
    pub dives_to_settle: Option<u64>,
    /// The result of the final test in each scenario. A scenario in which neither the start nor the
    /// answer has a share has `None`.
    pub by_scenario: Vec<Option<Comparison>>,
    /// Where the gain came from: for each way of losing points that the objective names, how the
    /// loss differs between the start and the answer. The list is empty if the objective names
    /// none.
    pub losses: Vec<LossChange>,
    /// The indices of the scenarios that were kept out of the search, in ascending order. Only a
    /// run that [adapts](crate::Tuner::adapt) to a large suite has any.
    pub held_out: Vec<usize>,
    /// The result of the final test in the [held-out](Self::held_out) scenarios alone.
    pub held_out_test: Option<Comparison>,
    /// How the share depends on each parameter. It is empty if the run is unfinished.
    pub explanation: Explanation,
    /// Whether the run's folder keeps an earlier result in place of this one.
    ///
    /// That can happen when a finished run is extended with a larger budget. The earlier result
    /// stays if this one is unfinished, or if the earlier one was a proven gain and this one is
    /// not.
    pub is_outranked: bool,
    /// The search's answer, if the final test rejected it.
    pub rejected: Option<Rejected>,
    /// The progress checks that played the solver's current answer against the start during the
    /// search, oldest first. They are separate from the final test, and a short run has none.
    pub validations: Vec<Validation>,
    /// How the solver's answer changed during the search. The path begins with the start, and has a
    /// waypoint after each batch. A long run keeps only some of the waypoints.
    pub path: Vec<Waypoint>,
    /// The solver's latest answer in an unfinished run. That answer has had no test at all. It is
    /// `None` in a finished run, and before the solver's first answer.
    pub latest: Option<Waypoint>,
    /// The result for each parameter, in the declared order.
    pub parameters: Vec<Finding>,
    /// The number of dives that failed.
    pub failure_count: u64,
    /// The first [`Failure::KEPT`] dives that failed.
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

    /// Returns the text that `summary.json` has for this result.
    pub fn summary_json(&self) -> String {
        summary::text(self)
    }
}

/// Whether a run found better values than the start, and how sure that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The gain is proven. Either its whole confidence interval lies above 0, or the start failed
    /// in every trial and the answer did not. [`Tuning::best`] is the search's answer.
    Improved,
    /// The answer's mean gain in the final test is positive, or the answer failed clearly less
    /// often than the start, but a gain is not proven. [`Tuning::best`] is the search's answer.
    Probable,
    /// The answer lost the test, failed clearly more often than the start, or had its gain
    /// cancelled by rare disasters. [`Tuning::best`] is the start.
    NoGain,
    /// The run was stopped before its end. [`Tuning::best`] is the latest answer that led the start
    /// in a validation, or the start if none did. The run's folder has those values in
    /// `provisional.toml`.
    Unfinished,
}

/// The result of playing tuned values against the start on the same seeds. A figure is NaN if
/// failed dives leave it unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The share of the start.
    pub start: f64,
    /// The share of the tuned values.
    pub tuned: f64,
    /// How much better the tuned values are, with a 95% confidence interval. A positive gain is an
    /// improvement, whether the goal is a high or a low result.
    pub gain: Estimate,
}

impl Comparison {
    /// Returns the result of `test`, which played tuned values against the start. It covers one
    /// `scenario`, or the whole suite if that is `None`. Returns `None` if neither the start nor
    /// the tuned values have a share there.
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
    /// The values of the answer.
    pub values: Values,
    /// The answer's result against the start, over the trials that both finished.
    pub test: Comparison,
    /// Whether the answer failed clearly more often than the start. That rules it out, whatever its
    /// gain.
    pub failed: bool,
    /// The expected loss of share from rare disasters that the final test happened to miss. The
    /// search met these disasters with values near the answer. The field is set only if the answer
    /// won the test and this loss cancelled its gain.
    pub missed_disasters: Option<f64>,
}

/// A progress check during the search, which plays the solver's current answer against the start.
/// It is not the final test, and the solver never sees its dives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// The number of dives that the run had played when the validation ended.
    pub dives: u64,
    /// The result of the answer against the start.
    pub comparison: Comparison,
}

/// The solver's answer at one moment of the search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// The number of dives that the run had played at that moment.
    pub dives: u64,
    /// The values that the solver thought best.
    pub values: Values,
}

/// The result of a run for one parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The parameter's declaration. If it was searched, its bounds are those of the search.
    pub parameter: Parameter,
    /// The parameter's value in [`Tuning::start`].
    pub start: Value,
    /// The parameter's value in [`Tuning::best`], in scenarios where no case overrides it.
    pub tuned: Value,
    /// Whether the parameter was searched. If not, it was fixed at its start value.
    pub searched: bool,
    /// The share that would be lost by putting this parameter alone back to its start value. It is
    /// `None` if the value did not change, or if the parameter has no [`Curve`](crate::Curve).
    pub loss: Option<Estimate>,
    /// The bound of the search at which the tuned value lies, if any. There may be more to gain
    /// beyond that bound.
    pub at_bound: Option<Bound>,
}
