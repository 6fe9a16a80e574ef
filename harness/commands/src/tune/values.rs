//! The values of `--time`, `--solver` and `--bounds`, each parsed into a type as it is read.
//!
//! A command line, a caller's keywords and a run's folder all give these values as text.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::builder::{StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use isnork_text::spelling::{either, option};
use serde::{Deserialize, Serialize};
use tuner::Solver;

/// The value of `--time`: how long to tune. The duration is always above zero.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct TuningTime(pub Duration);

impl TryFrom<String> for TuningTime {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        match humantime::parse_duration(&text) {
            Ok(time) if !time.is_zero() => Ok(Self(time)),
            _ => Err(anyhow!(
                "{} is `{text}`; write a time above 0 with its unit, such as {}",
                option("--time"),
                either("90s, 3m or 1h30m", r#""90s", "3m" or "1h30m""#)
            )),
        }
    }
}

impl From<TuningTime> for String {
    fn from(time: TuningTime) -> Self {
        humantime::format_duration(time.0).to_string()
    }
}

/// The value of `--solver`: one of the built-in solvers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct SolverChoice(pub Solver);

impl TryFrom<String> for SolverChoice {
    type Error = anyhow::Error;

    fn try_from(name: String) -> anyhow::Result<Self> {
        let solver =
            Solver::from_str(&name).map_err(|error| anyhow!("{}: {error}", option("--solver")))?;
        Ok(Self(solver))
    }
}

impl From<SolverChoice> for String {
    fn from(choice: SolverChoice) -> Self {
        choice.0.to_string()
    }
}

/// Narrower bounds for one parameter, written as `NAME=LOW..HIGH`.
///
/// The two ends stay text, because only the parameter's declaration says which numbers it takes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Bounds {
    pub name: String,
    pub low: String,
    pub high: String,
    /// The bounds as the user wrote them, which is what messages show and the folder stores.
    pub text: String,
}

impl Bounds {
    /// Splits `NAME=LOW..HIGH`, `NAME=LOW..=HIGH` or `NAME=LOW:HIGH`.
    fn parse(text: &str) -> Option<Self> {
        let (name, range) = text.split_once('=')?;
        // `1...5` is ambiguous: it could mean `1` to `.5`, or `1.` to `5`.
        if range.contains("...") {
            return None;
        }
        let (low, high) = range.split_once("..").or_else(|| range.split_once(':'))?;
        Some(Self {
            name: name.trim().to_owned(),
            low: low.to_owned(),
            high: high.trim_start_matches('=').to_owned(),
            text: text.to_owned(),
        })
    }
}

impl TryFrom<String> for Bounds {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        Self::parse(&text).with_context(|| {
            format!(
                "{} `{text}` is not of the form {}",
                option("--bounds"),
                either("NAME=LOW..HIGH", r#"{"NAME": (LOW, HIGH)}"#)
            )
        })
    }
}

impl From<Bounds> for String {
    fn from(bounds: Bounds) -> Self {
        bounds.text
    }
}

/// Parses one of this module's types from a command line.
///
/// The types' error messages already name the option and the value. Clap's usual parser would name
/// both a second time.
#[derive(Clone)]
pub(super) struct ValueParser<T>(pub fn(String) -> anyhow::Result<T>);

impl<T: Clone + Send + Sync + 'static> TypedValueParser for ValueParser<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<T, clap::Error> {
        let text = StringValueParser::new().parse_ref(command, argument, value)?;
        let parse = self.0;
        parse(text).map_err(|error| {
            clap::Error::raw(ErrorKind::ValueValidation, format!("{error}\n")).with_cmd(command)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_split_and_stored_as_they_were_written() {
        for (text, low, high) in [
            ("a=1..5", "1", "5"),
            (" a =1..=5", "1", "5"),
            ("a=1.:5", "1.", "5"),
        ] {
            let bounds: Bounds = serde_json::from_value(text.into()).unwrap();
            assert_eq!([&bounds.name, &bounds.low, &bounds.high], ["a", low, high]);
            assert_eq!(serde_json::to_value(bounds).unwrap(), text);
        }
        for text in ["a", "a=3", "a=1...5"] {
            assert!(Bounds::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
