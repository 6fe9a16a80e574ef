use crate::Setting;

/// What is wrong with a setting, a strategy's name or its parameters.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// A side of the board is empty or too long.
    #[error(
        "a {name} of {cells} is out of range; it must be from 1 to {}",
        Setting::MAX_SIDE
    )]
    Side { name: &'static str, cells: u32 },
    /// There is nobody to play.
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
    /// The traces would pass [`Setting::MAX_TRACES`].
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
    /// The density is not a share.
    #[error("a density of {0} is out of range; it must be above 0 and at most 1 (100%)")]
    Density(f64),
    /// Scripted starts do not fit the setting.
    #[error("the starts must be one distinct cell of the board for each Friend")]
    Starts,
    /// No built-in strategy has this name.
    #[error("there is no strategy `{name}`; {hint}")]
    UnknownStrategy { name: String, hint: String },
    /// A line-up has nobody to draw from.
    #[error("a line-up needs at least one strategy")]
    EmptyLineup,
    /// The game is too long or too crowded to record.
    #[error(
        "the replay passes its limit of {} recorded figures in round {round}; \
         use fewer Friends or an earlier cutoff",
        crate::Replay::MAX_FIGURES
    )]
    ReplayTooLarge { round: u32 },
    /// A parameter's name or value is wrong.
    #[error(transparent)]
    Parameter(#[from] isnork_parameters::Error),
}
