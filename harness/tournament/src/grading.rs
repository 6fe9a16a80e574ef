//! How results become an order. None of it changes what is played, so it can be chosen afterwards.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::str::FromStr;

use isnork_runs::Runner;
use serde::{Deserialize, Serialize};

use crate::{Description, Error, Loss, Outcome, Trial};

const FILE: &str = "grading.json";
const FORMAT_VERSION: u32 = 1;

/// What a failed dive counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailedAs {
    /// What it came to when the game went on without the entry. If the game cannot, [`Self::Last`].
    #[default]
    PlayedOut,
    /// What it had when it failed. If the game does not say, [`Self::Last`].
    SoFar,
    /// It counts towards no mean, and the entry ranks below all that failed less often.
    Last,
    /// It counts for nothing.
    Ignored,
    /// The worst value that another entry got on the same scenario and seed, with 0 for the game's
    /// other figures. If none got one, it counts for nothing.
    Worst,
    /// This value, with 0 for the game's other figures.
    Value(f64),
}

impl FailedAs {
    /// The result of its own that an outcome counts as, if any.
    pub(crate) fn own(self, outcome: &Outcome) -> Option<&Outcome> {
        match (self, &outcome.aftermath) {
            (Self::PlayedOut, Some(aftermath)) => Some(&aftermath.played_out),
            (Self::SoFar, Some(aftermath)) => Some(&aftermath.so_far),
            _ => outcome.value.map(|_| outcome),
        }
    }

    /// Returns the value that stands in for a failed dive in this trial, if the rule has one. `sign`
    /// makes higher better.
    pub(crate) fn stand_in(self, trial: &Trial, sign: f64) -> Option<f64> {
        match self {
            Self::Worst => {
                let values = trial.outcomes.iter().filter_map(|outcome| outcome.value);
                values.min_by(|a, b| (sign * a).total_cmp(&(sign * b)))
            }
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Returns what a dive counts as in the means, or `None` if it is left out of them.
    ///
    /// A failed dive has one loss, its whole gap to the trial's `weight`. The game's own causes would
    /// blame the way of playing for what the failure cost, such as the rescue of a team that stands still.
    pub(crate) fn counted<'a>(
        self,
        about: &Description,
        outcome: &'a Outcome,
        weight: f64,
        stand_in: Option<f64>,
    ) -> Option<Cow<'a, Outcome>> {
        if outcome.failure.is_none() {
            return self.own(outcome).map(Cow::Borrowed);
        }

        let mut counted = match self.own(outcome) {
            Some(own) => own.clone(),
            None => Outcome::new(stand_in?),
        };
        if let Some(cause) = about.failure_cause() {
            counted.losses = vec![Loss {
                cause: cause as u8,
                item: None,
                moment: outcome.failure_minute().unwrap_or(0),
                amount: weight - counted.value?,
            }];
        }
        Some(Cow::Owned(counted))
    }

    /// Whether a failure that counts as nothing ranks its entry below those with fewer such.
    pub(crate) fn demotes(self) -> bool {
        matches!(self, Self::PlayedOut | Self::SoFar | Self::Last)
    }
}

impl FromStr for FailedAs {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "played-out" | "played_out" => Ok(Self::PlayedOut),
            "so-far" | "so_far" => Ok(Self::SoFar),
            "last" => Ok(Self::Last),
            "ignored" => Ok(Self::Ignored),
            "worst" => Ok(Self::Worst),
            number => (number.parse().ok())
                .filter(|value: &f64| value.is_finite())
                .map(Self::Value)
                .ok_or("give played-out, so-far, last, ignored, worst, or a number such as 0"),
        }
    }
}

/// The figure that orders the entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RankBy {
    /// [`Standing::floored_share`](crate::Standing::floored_share).
    #[default]
    FlooredMean,
    /// [`Standing::share`](crate::Standing::share).
    Mean,
    /// [`Standing::mean_rank`](crate::Standing::mean_rank).
    MeanRank,
    /// [`Standing::interquartile_mean`](crate::Standing::interquartile_mean).
    InterquartileMean,
}

impl FromStr for RankBy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().replace('_', "-").as_str() {
            "floored-mean" => Ok(Self::FlooredMean),
            "mean" => Ok(Self::Mean),
            "mean-rank" => Ok(Self::MeanRank),
            "iqm" | "interquartile-mean" => Ok(Self::InterquartileMean),
            _ => Err("give floored-mean, mean, mean-rank or iqm"),
        }
    }
}

/// The choices behind some [`Standings`](crate::Standings).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grading {
    /// What a failed dive counts as.
    pub failed_as: FailedAs,
    /// What orders the entries.
    pub rank_by: RankBy,
    /// Whether each entry gets a handout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub handouts: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format_version: u32,
    #[serde(flatten)]
    grading: Grading,
}

impl Grading {
    /// The default of runs that were begun before their game had a floor.
    pub(crate) const FORMER: Self = Self {
        failed_as: FailedAs::Last,
        rank_by: RankBy::Mean,
        handouts: false,
    };

    /// These choices, and for the rest those that the run's folder holds, or else `self`. The folder
    /// then holds the new ones.
    pub(crate) fn settle(
        self,
        runner: &Runner,
        failed_as: Option<FailedAs>,
        rank_by: Option<RankBy>,
        handouts: bool,
    ) -> Result<Self, Error> {
        let stored = Self::read(runner)?;
        let saved = stored.unwrap_or(self);
        let grading = Self {
            failed_as: failed_as.unwrap_or(saved.failed_as),
            rank_by: rank_by.unwrap_or(saved.rank_by),
            handouts: handouts || saved.handouts,
        };
        if grading == Self::default() {
            runner.remove_file(FILE)?;
        } else if Some(grading) != stored {
            let stored = serde_json::json!(Stored {
                format_version: FORMAT_VERSION,
                grading
            });
            runner.write_file(FILE, format!("{stored}\n").as_bytes())?;
        }
        Ok(grading)
    }

    fn read(runner: &Runner) -> Result<Option<Self>, Error> {
        let Some(path) = runner.folder().map(|folder| folder.join(FILE)) else {
            return Ok(None);
        };
        match std::fs::read(&path).map(|bytes| serde_json::from_slice(&bytes)) {
            Ok(Ok(Stored {
                format_version: FORMAT_VERSION,
                grading,
            })) => Ok(Some(grading)),
            Ok(_) => Err(Error::Settings(format!(
                "{} is damaged or of a later format; delete it, and choose the grading again",
                path.display()
            ))),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::Io { path, cause }),
        }
    }
}
