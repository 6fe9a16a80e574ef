//! The errors and warnings of this crate, which both name a place in a file.

use std::fmt;
use std::path::{Path, PathBuf};

use isnork_text::ReadError;
use isnork_text::document::Problem;

/// The reason why a board or a suite cannot be used. It prints as `FILE, line N: cause; fix`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(Remark);

/// A warning that a file was accepted, but may not have been read as its author intended.
/// It prints as `FILE, line N: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(Remark);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Remark {
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Remark {
            path: None,
            line: None,
            message: message.to_string(),
        })
    }

    pub(crate) fn at(line: usize, message: impl fmt::Display) -> Self {
        Self(Remark {
            line: Some(line),
            ..Self::new(message).0
        })
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self(Remark {
            path: Some(path.to_owned()),
            ..self.0
        })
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
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Error::new(message).0)
    }

    pub(crate) fn at(line: usize, message: impl fmt::Display) -> Self {
        Self(Error::at(line, message).0)
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self(Error(self.0).in_file(path).0)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Remark {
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
