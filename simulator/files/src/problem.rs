//! The errors and warnings of this crate, which both name a place in a file.

use std::fmt;
use std::path::{Path, PathBuf};

use isnork_text::ReadError;
use isnork_text::document::Problem;

/// The reason why a board or a suite cannot be used. It prints as `FILE, line N: cause; fix`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(Diagnostic);

/// A warning that a file was accepted, but may not have been read as its author intended.
/// It prints as `FILE, line N: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(Diagnostic);

/// A message, with the file and the line that it concerns when those are known.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Diagnostic {
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

impl Error {
    /// Creates an error that concerns no particular line.
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Diagnostic::new(None, message))
    }

    /// Creates an error on `line`, which is counted from 1.
    pub(crate) fn at(line: usize, message: impl fmt::Display) -> Self {
        Self(Diagnostic::new(Some(line), message))
    }

    /// Adds the path of the file in which the error was found.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self(self.0.in_file(path))
    }

    /// Returns the path of the file with the error, or `None` if the text did not come from a file.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Returns the number of the line with the error, counted from 1. Returns `None` if the error
    /// concerns no particular line.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::new(error.problem).in_file(&error.path)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::at(problem.line, problem.message)
    }
}

impl Warning {
    /// Creates a warning that concerns no particular line.
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Diagnostic::new(None, message))
    }

    /// Creates a warning about `line`, which is counted from 1.
    pub(crate) fn at(line: usize, message: impl fmt::Display) -> Self {
        Self(Diagnostic::new(Some(line), message))
    }

    /// Adds the path of the file that the warning concerns.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self(self.0.in_file(path))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Diagnostic {
    fn new(line: Option<usize>, message: impl fmt::Display) -> Self {
        Self {
            path: None,
            line,
            message: message.to_string(),
        }
    }

    fn in_file(self, path: &Path) -> Self {
        Self {
            path: Some(path.to_owned()),
            ..self
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}, line {line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}
