use std::path::{Path, PathBuf};

use isnork_text::ReadError;
use isnork_text::document::Problem;

/// What is wrong with a declaration, a value or a parameter file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter's declaration contradicts itself or another.
    #[error("parameter `{name}` is declared wrongly: {problem}")]
    Declaration {
        /// The parameter.
        name: String,
        /// What is wrong.
        problem: String,
    },
    /// No parameter has this name.
    #[error("there is no parameter `{name}`; {hint}")]
    Unknown {
        /// The name as given.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// A case tests a feature that the scenarios do not have.
    #[error("the case `{when}` tests `{name}`, but there is no such feature; {hint}")]
    Feature {
        /// The case's conditions.
        when: String,
        /// The name as given.
        name: String,
        /// The nearest name, or all of them.
        hint: String,
    },
    /// The parameter cannot take this value.
    #[error("`{name}` cannot be `{given}`; it takes {allowed}")]
    Value {
        /// The parameter.
        name: String,
        /// The value as given.
        given: String,
        /// What it can be.
        allowed: String,
    },
    /// The text does not have the expected form.
    #[error("{0}")]
    Syntax(String),
    /// A problem on one line of a parameter file.
    #[error("{}line {line}: {problem}", .path.as_ref().map_or_else(String::new, |path| format!("{}, ", path.display())))]
    Line {
        /// The file, when the text came from one.
        path: Option<PathBuf>,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        problem: Box<Error>,
    },
    /// The file could not be read as text.
    #[error(transparent)]
    Read(#[from] ReadError),
}

impl Error {
    pub(crate) fn on_line(self, line: usize) -> Self {
        let (path, problem) = (None, Box::new(self));
        Self::Line {
            path,
            line,
            problem,
        }
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        if let Self::Line { path, .. } = &mut self {
            *path = Some(file.to_owned());
        }
        self
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Syntax(problem.message).on_line(problem.line)
    }
}
