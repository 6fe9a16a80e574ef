//! Finds an entry's best and worst dives as its results come in.
//!
//! The worst dive is the one to learn from. So a loss that no player can avoid, such as a penalty
//! before the first move, does not make a dive worse.

use isnork_runs::Job;

use crate::{Description, Dive, FailedAs, Outcome};

/// One entry's best and worst dives so far.
#[derive(Clone)]
pub(crate) struct Extremes {
    /// 1 if higher results are better, and -1 if lower results are better.
    sign: f64,
    failed_as: FailedAs,
    /// The best dive that the entry finished.
    best: Option<Rated>,
    /// The worst dive under the grading, whether it was finished or failed.
    worst: Option<Rated>,
    /// The worst dive that the entry finished.
    worst_finished: Option<Rated>,
    /// Of the entry's failed dives, the one with the worst result after the game played it to the
    /// end.
    worst_failed: Option<Rated>,
}

/// A dive with the figures by which it is compared with the entry's other dives.
#[derive(Clone)]
struct Rated {
    rating: Rating,
    dive: Dive,
}

/// The two shares by which an entry's best and worst dives are chosen, negated if lower is better.
/// `counted` is compared first. `played` only breaks ties, such as those between failed dives that
/// all count as 0.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rating {
    /// The dive's share under the grading, which may replace the result of a failed dive.
    counted: f64,
    /// The share with which the dive's replay ends.
    played: f64,
}

/// An entry's best and worst dives in a whole run, as [`Extremes`] found them.
pub(crate) struct Chosen {
    /// The best of the dives that the entry finished.
    pub best: Option<Dive>,
    /// The worst dive under the grading, which may be a failed one.
    pub worst: Option<Dive>,
    /// The entry's worst finished dive and its worst failed dive. Either may become the worst dive
    /// if the run is graded again with another rule for failures.
    pub spares: Vec<Dive>,
}

impl Extremes {
    pub fn new(sign: f64, failed_as: FailedAs) -> Self {
        Self {
            sign,
            failed_as,
            best: None,
            worst: None,
            worst_finished: None,
            worst_failed: None,
        }
    }

    /// Keeps a dive if it is a new best or worst. `counted_value` is the value that the dive counts as,
    /// or `None` if it is left out of the means.
    pub fn add(
        &mut self,
        about: &Description,
        job: &Job,
        weight: f64,
        outcome: &Outcome,
        counted_value: Option<f64>,
    ) {
        if weight <= 0.0 {
            return;
        }

        let merit = |value: f64| self.sign * value / weight;
        let played = outcome.final_value().map(merit);
        let counted = match counted_value {
            Some(value) => Some(merit(value)),
            // A failure that demotes its entry is worse than any result.
            None if self.failed_as.demotes() => Some(f64::NEG_INFINITY),
            None => played,
        };
        let rating = |counted: f64| Rating {
            counted,
            played: played.unwrap_or(f64::NEG_INFINITY),
        };
        let dive = || {
            let mut dive = Dive::of(job.scenario, job.seed, outcome, weight);
            // Under `Worst` the value is a rival's, which must not reach this entry's handout.
            if let Some(failure) = &mut dive.failure
                && self.failed_as != FailedAs::Worst
            {
                failure.counted_value = counted_value;
            }
            dive
        };

        let bad_luck = about.unavoidable_loss(outcome) / weight;
        let forgiving = |counted: f64| rating(counted + bad_luck);

        if let Some(counted) = counted {
            keep_if(&mut self.worst, forgiving(counted), Rating::lt, dive);
        }
        if let Some(played) = played {
            if outcome.failure.is_some() {
                keep_if(&mut self.worst_failed, rating(played), Rating::lt, dive);
            } else {
                keep_if(
                    &mut self.worst_finished,
                    forgiving(played),
                    Rating::lt,
                    dive,
                );
                keep_if(&mut self.best, rating(played), Rating::gt, dive);
            }
        }
    }

    /// Returns the best and the worst of the dives that were added.
    pub fn finish(self) -> Chosen {
        let spares = self.worst_finished.into_iter().chain(self.worst_failed);
        Chosen {
            best: self.best.map(|rated| rated.dive),
            worst: self.worst.map(|rated| rated.dive),
            spares: spares.map(|rated| rated.dive).collect(),
        }
    }
}

/// Stores a new dive in `kept` if that is empty, or if `is_beyond` finds the new `rating` more extreme
/// than the rating of the dive that is kept.
fn keep_if(
    kept: &mut Option<Rated>,
    rating: Rating,
    is_beyond: fn(&Rating, &Rating) -> bool,
    dive: impl FnOnce() -> Dive,
) {
    if kept
        .as_ref()
        .is_none_or(|old| is_beyond(&rating, &old.rating))
    {
        *kept = Some(Rated {
            rating,
            dive: dive(),
        });
    }
}
