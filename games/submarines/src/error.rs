//! The errors in a match's settings.

/// An invalid setting of a match.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is out of its range.
    #[error("{setting} must be from {least} to {most}, not {value}")]
    OutOfRange {
        /// The setting's name, such as "the number of submarines".
        setting: &'static str,
        /// The value that was given.
        value: f64,
        /// The smallest value that is allowed.
        least: f64,
        /// The largest value that is allowed.
        most: f64,
    },
    /// The given name is not the name of a built-in crew.
    #[error("there is no crew called {0:?}; the crews are hunter and random")]
    UnknownCrew(String),
    /// The given name is not the name of a station.
    #[error("there is no station called {0:?}; the stations are conn, sonar and torpedo")]
    UnknownRole(String),
}

/// Returns `value` if it is from `least` to `most`, and otherwise an error that names the
/// `setting`.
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
