//! The errors of this crate.

use isnork_dive::DiveError;

use crate::{ACTIONS, Batch, Observer};

/// The reason why an environment or a batch rejected a request.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The action number is negative, or is `ACTIONS` or more.
    #[error("there is no action {0}; they are numbered from 0 to {last}", last = ACTIONS - 1)]
    Action(i64),
    /// `Batch::step` was not given exactly one action for each agent.
    #[error("there are {given} actions, but {due} agents")]
    ActionCount {
        /// The number of actions that were given.
        given: usize,
        /// The number of agents in the whole batch.
        due: usize,
    },
    /// A seat that was given to the strategy is outside the team.
    #[error("there is no seat {seat}; with n = {n} they are numbered from 0 to {last}", last = n - 1)]
    Seat {
        /// The index of the seat.
        seat: usize,
        /// The number of snorkelers in the team.
        n: usize,
    },
    /// Every seat was given to the strategy, which leaves none for an agent.
    #[error("the strategy has every seat; leave at least one for an agent")]
    NoAgents,
    /// An observation would list more than [`Observer::MAX_CREATURES`] creatures.
    #[error("an observation lists at most {max} creatures, not {0}", max = Observer::MAX_CREATURES)]
    Creatures(usize),
    /// A batch would have no oceans, or would need more memory than [`Batch::MAX_BYTES`].
    #[error(
        "a batch of this board and team has 1 to {most} oceans, not {given}, since it may take {} GiB",
        Batch::MAX_BYTES >> 30
    )]
    Oceans {
        /// The number of oceans that were asked for.
        given: usize,
        /// The largest number of oceans that fits in the memory limit.
        most: usize,
    },
    /// The batch has no ocean with this index.
    #[error("there is no ocean {0} in this batch")]
    Ocean(usize),
    /// `Batch::step` was called after the episodes had ended or failed.
    #[error("the episode is over; reset to start another")]
    Over,
    /// A replay was requested before the episodes had ended.
    #[error("the episode has not reached its last minute, so it has no replay")]
    Unfinished,
    /// The teammates' strategy failed, or refused to play the dive.
    #[error(transparent)]
    Dive(#[from] DiveError),
}
