//! The crate's error type.

use crate::Setting;

/// The reason why a setting, a strategy, a line-up, a replay or a study could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// The width or the height is 0, or is above [`Setting::MAX_SIDE`].
    #[error(
        "a {name} of {cells} is out of range; it must be from 1 to {}",
        Setting::MAX_SIDE
    )]
    Side { name: &'static str, cells: u32 },
    /// The number of Friends is 0.
    #[error("a game needs at least 1 Friend")]
    NoFriends,
    /// There are more Friends than cells.
    #[error(
        "{friends} Friends cannot start on distinct cells of a {width}x{height} board; \
         use at most {} or a larger board", width * height
    )]
    Crowded {
        width: u32,
        height: u32,
        friends: usize,
    },
    /// The product of width, height and number of Friends is above [`Setting::MAX_TRACES`].
    #[error(
        "{friends} Friends on a {width}x{height} board pass the limit of {} for \
         width x height x Friends; use at most {} Friends or a smaller board",
        Setting::MAX_TRACES, Setting::MAX_TRACES / u64::from(width * height)
    )]
    TooLarge {
        width: u32,
        height: u32,
        friends: usize,
    },
    /// The density is not a number above 0 and at most 1.
    #[error("a density of {0} is out of range; it must be above 0 and at most 1 (100%)")]
    Density(f64),
    /// The cells given to [`Game::with_starts`](crate::Game::with_starts) are not one distinct
    /// cell of the board for each Friend.
    #[error("the starts must be one distinct cell of the board for each Friend")]
    Starts,
    /// No built-in strategy has this name.
    #[error("there is no strategy `{name}`; {hint}")]
    UnknownStrategy { name: String, hint: String },
    /// A mixed line-up was given no strategies from which to fill its seats.
    #[error("a line-up needs at least one strategy")]
    EmptyLineup,
    /// The game has too many rounds or too many Friends to be recorded as a replay.
    #[error(
        "the replay passes its limit of {} recorded figures in round {round}; \
         use fewer Friends or an earlier cutoff",
        crate::Replay::MAX_FIGURES
    )]
    ReplayTooLarge { round: u32 },
    /// The operating system refused to start the threads of a [`Study`](crate::claims::Study).
    #[error("cannot start the threads that test the claims: {cause}")]
    Threads { cause: String },
    /// A parameter's name or value is wrong.
    #[error(transparent)]
    Parameter(#[from] isnork_parameters::Error),
}
