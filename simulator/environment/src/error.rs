use isnork_dive::DiveError;

use crate::{ACTIONS, Batch, Observer};

/// Why an environment cannot do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number that is no action.
    #[error("there is no action {0}; they are numbered from 0 to {last}", last = ACTIONS - 1)]
    Action(i64),
    /// Not one action for each agent.
    #[error("there are {given} actions, but {due} agents")]
    ActionCount {
        /// How many were given.
        given: usize,
        /// How many are due.
        due: usize,
    },
    /// A seat outside the team.
    #[error("there is no seat {seat}; with n = {n} they are numbered from 0 to {last}", last = n - 1)]
    Seat {
        /// The seat as given.
        seat: usize,
        /// The size of the team.
        n: usize,
    },
    /// The strategy has every seat.
    #[error("the strategy has every seat; leave at least one for an agent")]
    NoAgents,
    /// An observation would list too many creatures.
    #[error("an observation lists at most {max} creatures, not {0}", max = Observer::MAX_CREATURES)]
    Creatures(usize),
    /// A batch is empty, or beyond [`Batch::MAX_BYTES`].
    #[error(
        "a batch of this board and team has 1 to {most} oceans, not {given}, since it may take {} GiB",
        Batch::MAX_BYTES >> 30
    )]
    Oceans {
        /// How many were asked for.
        given: usize,
        /// How many fit.
        most: usize,
    },
    /// An ocean outside the batch.
    #[error("there is no ocean {0} in this batch")]
    Ocean(usize),
    /// A step after the end, or after a failure.
    #[error("the episode is over; reset to start another")]
    Over,
    /// A replay before the end.
    #[error("the episode has not reached its last minute, so it has no replay")]
    Unfinished,
    /// The strategy failed, or refused the dive.
    #[error(transparent)]
    Dive(#[from] DiveError),
}
