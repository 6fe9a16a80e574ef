//! The errors of setting up a lab and of playing its dives.

use isnork_dive::DiveError;

/// The usual command that starts Python.
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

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
    /// The strategy is a Python class, which this program cannot load.
    #[error(
        "`python:{class}` is a Python class, which only the Python package can load. Install the package with `pip install ./python` in iSnork's folder, and use the `isnork` command that comes with it; docs/python.md has the details. A file that speaks the players' protocol, such as the starter, also plays here as \"exec:{PYTHON} FILE\""
    )]
    NeedsPythonPackage {
        /// The part of the strategy's name that follows `python:`.
        class: String,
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
