//! The errors of setting up a lab and of playing its dives.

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
        /// The name that was asked for.
        name: String,
        /// A suggestion of the most similar name, or a list of all names.
        hint: String,
    },
    /// A registry's loader could not create the strategy.
    #[error("{name}: {fault}")]
    Load {
        /// The name that was asked for.
        name: String,
        /// The error that the loader returned.
        fault: isnork_snorkeler::Fault,
    },
    /// The suite has no scenario with this index.
    #[error("there is no scenario {index}; the suite's are numbered from 0 to {last}")]
    UnknownScenario {
        /// The index that was asked for.
        index: usize,
        /// The index of the suite's last scenario.
        last: usize,
    },
    /// Every dive has a ceiling of 0, so no parameters are better than others.
    #[error(
        "there is nothing to tune for: {boards} has no creatures that pay, so every ceiling is 0; give a species a count and a happiness above 0"
    )]
    NothingPays {
        /// The path or name of the suite's only board, or the words `the suite` if it has several.
        boards: String,
    },
    /// A snorkeler failed or panicked, or the team refused the dive, or its recording was too
    /// large.
    #[error(transparent)]
    Dive(#[from] DiveError),
}
