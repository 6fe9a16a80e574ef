use std::fmt;
use std::path::{Path, PathBuf};

use isnork_text::ReadError;
use isnork_text::document::Problem;

/// Why a board or a suite cannot be used. It prints as `FILE, line N: cause; fix`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(Remark);

/// Something that was read, but may not be what its author meant. It prints like an [`Error`].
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

    /// The file at fault, if the text came from one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line at fault, counted from 1.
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
