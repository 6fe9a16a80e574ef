use isnork_dive::DiveError;

/// Why a [`Lab`](crate::Lab) cannot do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A board or a suite cannot be used.
    #[error(transparent)]
    File(#[from] isnork_files::Error),
    /// The lab has no strategy of this name.
    #[error("there is no strategy `{name}`; {hint}")]
    UnknownStrategy {
        /// The name as given.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// A registry's loader could not make the strategy.
    #[error("{name}: {fault}")]
    Load {
        /// The name as given.
        name: String,
        /// What the loader said.
        fault: isnork_snorkeler::Fault,
    },
    /// The suite has no scenario at this place.
    #[error("there is no scenario {index}; the suite's are numbered from 0 to {last}")]
    UnknownScenario {
        /// The place as given.
        index: usize,
        /// The last place.
        last: usize,
    },
    /// Every dive has a ceiling of 0, so no parameters are better than others.
    #[error(
        "there is nothing to tune for: {boards} has no creatures that pay, so every ceiling is 0; give a species a count and a happiness above 0"
    )]
    NothingPays {
        /// The board, or the suite.
        boards: String,
    },
    /// A snorkeler failed.
    #[error(transparent)]
    Dive(#[from] DiveError),
}
