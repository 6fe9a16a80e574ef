use std::fmt;
use std::path::{Path, PathBuf};

use isnork_parameters::text::ReadError;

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

/// Turns rising byte offsets into line numbers, in one pass over the text.
pub(crate) struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text: text.as_bytes(),
            offset: 0,
            line: 1,
        }
    }

    /// The line of `offset`. The end of the text is on its last line.
    pub(crate) fn line_at(&mut self, offset: usize) -> usize {
        let offset = offset
            .min(self.text.len().saturating_sub(1))
            .max(self.offset);
        self.line += self.text[self.offset..offset]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        self.offset = offset;
        self.line
    }
}
