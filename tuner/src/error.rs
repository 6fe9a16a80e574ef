//! The errors of a tuning run.

use isnork_parameters::Value;
use isnork_text::spelling;
use isnork_tournament::Failure;

/// The reason why a tuning run could not start or could not continue.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name of a parameter is unknown, or a value or bound does not fit its parameter.
    #[error(transparent)]
    Parameter(#[from] isnork_parameters::Error),
    /// The run could not use its folder, its threads or its cluster.
    #[error(transparent)]
    Run(#[from] isnork_tournament::Error),
    /// The settings are invalid or contradict each other, or a stored file of the run is damaged.
    /// The text says what is wrong.
    #[error("{0}")]
    Settings(String),
    /// The budget does not cover a search and a test of every scenario.
    #[error(
        "a budget of {budget} is too small to search and then test every scenario; give at least {least}"
    )]
    Budget {
        /// The budget that was given, in dives.
        budget: u64,
        /// The smallest budget that would do.
        least: u64,
    },
    /// Every trial had a weight of 0, so no candidate has a share.
    #[error("there is nothing to tune for: the {weight} is 0 in every scenario")]
    NoWeight {
        /// The objective's word for a trial's weight, such as `ceiling`.
        weight: String,
    },
    /// Every dive failed, whatever its values. The error holds the first failure.
    #[error(
        "everything that was tried failed, the start first: {}\nto reproduce: {}",
        .0.message,
        spelling::command(&.0.command)
    )]
    AllFail(Failure),
    /// A solver asked for a batch, or gave an answer, that the run does not allow.
    #[error("solver `{solver}` {refusal}")]
    Solver {
        /// The name of the solver.
        solver: String,
        /// The rule that the solver broke.
        refusal: Refusal,
    },
}

/// The reason why the tuner refused a solver's batch or answer. No trial of a refused batch is
/// played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The batch has more dives than the search has left.
    #[error("asked for {asked} dives, with {left} left")]
    Overspent {
        /// The number of dives in the batch.
        asked: u64,
        /// The number of dives that the search had left.
        left: u64,
    },
    /// A trial names a scenario that the suite does not have.
    #[error("asked for scenario {index}, but they are numbered from 0 to {last}")]
    NoScenario {
        /// The index that the solver asked for.
        index: usize,
        /// The index of the last scenario.
        last: usize,
    },
    /// A trial's seed index is above the highest that the search may use.
    #[error("asked for seed index {index}, but they are numbered from 0 to {last}")]
    NoSeed {
        /// The index that the solver asked for.
        index: u64,
        /// The highest index that is allowed.
        last: u64,
    },
    /// A trial has no candidates.
    #[error("asked for a trial without candidates")]
    NoCandidates,
    /// A searched parameter lies outside its bounds, or a fixed parameter has left its start value.
    #[error("set `{parameter}` to {value}, which is outside the region of the search")]
    OutsideRegion {
        /// The name of the parameter.
        parameter: String,
        /// The value that the solver gave it.
        value: Value,
    },
    /// A candidate belongs to another [`Space`](crate::Space) than the start.
    #[error("gave values for other parameters than the start's")]
    OtherSpace,
}

impl Error {
    /// Returns whether the run ended only because its stop flag was set.
    pub(crate) fn is_interrupt(&self) -> bool {
        matches!(self, Self::Run(isnork_tournament::Error::Interrupted))
    }
}
