use isnork_parameters::Value;
use isnork_tournament::Failure;

/// Why tuning could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// A parameter's name or a bound is wrong.
    #[error(transparent)]
    Parameter(#[from] isnork_parameters::Error),
    /// The run's folder, threads or cluster failed.
    #[error(transparent)]
    Run(#[from] isnork_tournament::Error),
    /// The run's settings make no sense.
    #[error("{0}")]
    Settings(String),
    /// The budget does not cover a search and a test of every scenario.
    #[error(
        "a budget of {budget} is too small to search and then test every scenario; give at least {least}"
    )]
    Budget { budget: u64, least: u64 },
    /// No trial had any weight, so no candidate has a share.
    #[error("there is nothing to tune for: the {weight} is 0 in every scenario")]
    NoWeight { weight: String },
    /// Every dive failed, whatever its values.
    #[error("everything that was tried failed, the start first: {}\nto reproduce: {}", .0.message, .0.command)]
    AllFail(Failure),
    /// A solver asked for, or answered, something that the run does not allow.
    #[error("solver `{solver}` {refusal}")]
    Solver { solver: String, refusal: Refusal },
}

/// What was wrong with a solver's batch or answer. No trial of such a batch is played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what it is")]
pub enum Refusal {
    #[error("asked for {asked} dives, with {left} left")]
    Overspent { asked: u64, left: u64 },
    #[error("asked for scenario {index}, but they are numbered from 0 to {last}")]
    NoScenario { index: usize, last: usize },
    #[error("asked for seed index {index}, but they are numbered from 0 to {last}")]
    NoSeed { index: u64, last: u64 },
    #[error("asked for a trial without candidates")]
    NoCandidates,
    #[error("set `{parameter}` to {value}, which is outside the region of the search")]
    OutsideRegion { parameter: String, value: Value },
    #[error("gave values for other parameters than the start's")]
    OtherSpace,
}

impl Error {
    pub(crate) fn is_interrupt(&self) -> bool {
        matches!(self, Self::Run(isnork_tournament::Error::Interrupted))
    }
}
