//! The error type of this crate.

use std::path::{Path, PathBuf};

use isnork_text::ReadError;
use isnork_text::document::Problem;

/// An error in a parameter's declaration, in a value, or in a parameter file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter's declaration is invalid, or it conflicts with another declaration.
    #[error("parameter `{name}` is declared wrongly: {problem}")]
    Declaration {
        /// The name of the parameter that is declared wrongly.
        name: String,
        /// A description of the mistake in the declaration.
        problem: String,
    },
    /// The user named a parameter that is not declared.
    #[error("there is no parameter `{name}`; {hint}")]
    Unknown {
        /// The unknown name, as the user wrote it.
        name: String,
        /// Advice that suggests the most similar parameter, or else lists all the parameters.
        hint: String,
    },
    /// A case tests a feature that the scenarios do not have.
    #[error("the case `{when}` tests `{name}`, but there is no such feature; {hint}")]
    Feature {
        /// The conditions of the case, as text.
        when: String,
        /// The name of the unknown feature, as the user wrote it.
        name: String,
        /// Advice that suggests the most similar feature, or else lists all the features.
        hint: String,
    },
    /// A value has the wrong type for its parameter, or lies outside the parameter's bounds.
    #[error("`{name}` cannot be `{given}`; it takes {allowed}")]
    Value {
        /// The name of the parameter that was being set.
        name: String,
        /// The invalid value, as the user wrote it.
        given: String,
        /// A description of the valid values, such as `a number from 1 to 6`.
        allowed: String,
    },
    /// The input does not have the expected form. The string is the whole message.
    #[error("{0}")]
    Syntax(String),
    /// Another error, together with the line of the file on which it was found.
    #[error("{}line {line}: {problem}", path_prefix(.path.as_deref()))]
    Line {
        /// The path of the file, or `None` if the text did not come from a file.
        path: Option<PathBuf>,
        /// The number of the line with the error, counted from 1.
        line: usize,
        /// The error that was found on the line.
        problem: Box<Error>,
    },
    /// The file could not be read as text.
    #[error(transparent)]
    Read(#[from] ReadError),
}

impl Error {
    /// Wraps this error in an [`Error::Line`] that points to `line`.
    pub(crate) fn on_line(self, line: usize) -> Self {
        Self::Line {
            path: None,
            line,
            problem: Box::new(self),
        }
    }

    /// Adds the file's path to an [`Error::Line`]. Any other error is returned unchanged.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        if let Self::Line { path, .. } = &mut self {
            *path = Some(file.to_owned());
        }
        self
    }
}

/// Returns the text that goes before `line N` in a message: the path and a comma, or nothing.
fn path_prefix(path: Option<&Path>) -> String {
    match path {
        Some(path) => format!("{}, ", path.display()),
        None => String::new(),
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Syntax(problem.message).on_line(problem.line)
    }
}
