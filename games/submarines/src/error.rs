//! What can be wrong with a match's set-up.

/// A setting that the game cannot take.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is out of its range.
    #[error("{setting} must be from {least} to {most}, not {value}")]
    OutOfRange {
        /// What the number sets.
        setting: &'static str,
        /// The number given.
        value: f64,
        /// The least allowed.
        least: f64,
        /// The most allowed.
        most: f64,
    },
    /// No crew has this name.
    #[error("there is no crew called {0:?}; the crews are hunter and random")]
    UnknownCrew(String),
    /// No station has this name.
    #[error("there is no station called {0:?}; the stations are conn, sonar and torpedo")]
    UnknownRole(String),
}

pub(crate) fn within<T: Copy + Into<f64>>(
    setting: &'static str,
    value: T,
    least: T,
    most: T,
) -> Result<T, Error> {
    if (least.into()..=most.into()).contains(&value.into()) {
        Ok(value)
    } else {
        Err(Error::OutOfRange {
            setting,
            value: value.into(),
            least: least.into(),
            most: most.into(),
        })
    }
}
