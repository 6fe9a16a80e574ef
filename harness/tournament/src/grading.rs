//! The rules that turn results into a ranking: what a failed dive counts as, and which figure is ranked.
//!
//! The grading does not affect what is played, so it can be changed after the run.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::str::FromStr;

use isnork_runs::Runner;
use serde::{Deserialize, Serialize};

use crate::{Description, Error, Loss, Outcome, Trial};

/// The file in which a run stores its grading. It is absent if the grading is the default.
const FILE: &str = "grading.json";
const FORMAT_VERSION: u32 = 1;

/// The rule for how a dive in which the entry failed, for example by crashing, affects the entry's
/// means and rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailedAs {
    /// The dive counts as its result after the game has played it to the end without the entry. If
    /// the game cannot do that, [`Self::Last`] applies.
    #[default]
    PlayedOut,
    /// The dive counts as its result at the moment of the failure. If the game does not report that
    /// result, [`Self::Last`] applies.
    SoFar,
    /// The dive is left out of the means, and the entry ranks below all entries that failed less often.
    Last,
    /// The dive is left out of the means, and does not affect the entry's rank.
    Ignored,
    /// The dive counts as the worst value that another entry got on the same scenario and seed, with
    /// 0 in the game's extra columns. If no other entry got a value, the dive is ignored.
    Worst,
    /// The dive counts as this value, with 0 in the game's extra columns.
    Value(f64),
}

impl FailedAs {
    /// Returns the outcome to count for a dive, if it comes from the entry's own play and is not a
    /// substitute. A finished dive always has such an outcome. A failed dive can have one only
    /// under [`Self::PlayedOut`] and [`Self::SoFar`].
    pub(crate) fn own_result(self, outcome: &Outcome) -> Option<&Outcome> {
        match (self, &outcome.aftermath) {
            (Self::PlayedOut, Some(aftermath)) => Some(&aftermath.played_out),
            (Self::SoFar, Some(aftermath)) => Some(&aftermath.so_far),
            _ if outcome.value.is_some() => Some(outcome),
            _ => None,
        }
    }

    /// Returns the value that replaces a failed dive's in this trial, under [`Self::Worst`] and
    /// [`Self::Value`]. `sign` is 1 if higher is better, and -1 if lower is better.
    pub(crate) fn substitute_value(self, trial: &Trial, sign: f64) -> Option<f64> {
        match self {
            Self::Worst => {
                let values = trial.outcomes.iter().filter_map(|outcome| outcome.value);
                values.min_by(|a, b| (sign * a).total_cmp(&(sign * b)))
            }
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Returns the outcome that a dive counts as in the means, or `None` if it is left out of them.
    /// `substitute` is the trial's [substitute value](Self::substitute_value).
    ///
    /// A failed dive gets a single loss, which is its whole gap to the trial's `weight`. The game's own
    /// causes would blame the strategy for what the failure cost, such as the rescue of a team that
    /// stands still.
    pub(crate) fn counted<'a>(
        self,
        about: &Description,
        outcome: &'a Outcome,
        weight: f64,
        substitute: Option<f64>,
    ) -> Option<Cow<'a, Outcome>> {
        if outcome.failure.is_none() {
            return self.own_result(outcome).map(Cow::Borrowed);
        }

        let mut counted = match self.own_result(outcome) {
            Some(own) => own.clone(),
            None => Outcome::new(substitute?),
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

    /// Returns whether a failed dive that is left out of the means *demotes* its entry. A demoted entry
    /// ranks below every entry that has a lower rate of such failures.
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
            number => match number.parse::<f64>() {
                Ok(value) if value.is_finite() => Ok(Self::Value(value)),
                _ => Err("give played-out, so-far, last, ignored, worst, or a number such as 0"),
            },
        }
    }
}

/// The figure by which the entries are ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RankBy {
    /// The [floored share](crate::Standing::floored_share), in which no scenario counts below the
    /// game's floor.
    #[default]
    FlooredMean,
    /// The [share](crate::Standing::share), which is the plain mean over the scenarios.
    Mean,
    /// The [mean of the entry's ranks](crate::Standing::mean_rank) in the scenarios.
    MeanRank,
    /// The [interquartile mean](crate::Standing::interquartile_mean), which leaves out the entry's best
    /// and worst quarter of the scenarios.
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

/// The rules by which a tournament's [`Standings`](crate::Standings) were graded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grading {
    /// What a failed dive counts as.
    pub failed_as: FailedAs,
    /// The figure by which the entries are ranked.
    pub rank_by: RankBy,
    /// Whether each entry gets a handout, which is a report that shows no other entry's results.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub handouts: bool,
}

/// The contents of `grading.json`.
#[derive(Serialize, Deserialize)]
struct Stored {
    format_version: u32,
    #[serde(flatten)]
    grading: Grading,
}

/// The grading options that the caller of a tournament has set explicitly. They override the
/// [`Grading`] that the run's folder stores, or the default.
#[derive(Clone, Copy, Default)]
pub(crate) struct GradingChoices {
    pub failed_as: Option<FailedAs>,
    pub rank_by: Option<RankBy>,
    pub handouts: bool,
}

impl GradingChoices {
    /// Returns the run's grading, and stores it in the run's folder.
    ///
    /// Whatever the caller has not chosen comes from the grading that the folder already holds, or
    /// from `default` if it holds none.
    pub fn resolve_and_store(self, runner: &Runner, default: Grading) -> Result<Grading, Error> {
        let stored = read_stored(runner)?;
        let fallback = stored.unwrap_or(default);
        let grading = Grading {
            failed_as: self.failed_as.unwrap_or(fallback.failed_as),
            rank_by: self.rank_by.unwrap_or(fallback.rank_by),
            handouts: self.handouts || fallback.handouts,
        };

        if grading == Grading::default() {
            runner.remove_file(FILE)?;
        } else if Some(grading) != stored {
            let json = serde_json::json!(Stored {
                format_version: FORMAT_VERSION,
                grading
            });
            runner.write_file(FILE, format!("{json}\n").as_bytes())?;
        }
        Ok(grading)
    }
}

/// Reads the grading from the run's folder. Returns `None` if there is no folder or no such file.
fn read_stored(runner: &Runner) -> Result<Option<Grading>, Error> {
    let Some(folder) = runner.folder() else {
        return Ok(None);
    };
    let path = folder.join(FILE);
    let bytes = match std::fs::read(&path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(Error::Io { path, cause }),
    };

    match serde_json::from_slice::<Stored>(&bytes) {
        Ok(stored) if stored.format_version == FORMAT_VERSION => Ok(Some(stored.grading)),
        _ => Err(Error::Settings(format!(
            "{} is damaged or of a later format; delete it, and choose the grading again",
            path.display()
        ))),
    }
}
