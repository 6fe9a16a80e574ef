//! Splits the gain of a new candidate over an old one by cause of loss.

use serde::{Deserialize, Serialize};

use crate::{Description, Estimate, Outcome, Tally};

/// The indices of the two candidates in each tally.
const OLD: usize = 0;
const NEW: usize = 1;

/// What one cause of loss cost an old and a new candidate on the same seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LossChange {
    /// The share that the old candidate lost to this cause.
    pub before: f64,
    /// The share that the new candidate lost to this cause.
    pub after: f64,
    /// How much less the new candidate loses, with a paired confidence interval.
    pub gain: Estimate,
}

/// Accumulates the losses of an old and a new candidate by cause, paired dive by dive.
#[derive(Clone, Debug)]
pub struct LossTally {
    /// One tally for each of the [`Description::causes`], whose values are the amounts lost.
    by_cause: Vec<Tally>,
    /// Whether the last cause is [`Cause::FAILURE`](crate::Cause::FAILURE).
    ends_with_failure: bool,
}

impl LossTally {
    /// Returns a tally with no losses yet. `empty` must be an empty tally of two candidates, and is
    /// copied for each cause.
    pub fn new(about: &Description, empty: &Tally) -> Self {
        let causes = about.causes.len();
        Self {
            by_cause: vec![empty.clone(); causes],
            ends_with_failure: about
                .failure_cause()
                .is_some_and(|cause| cause + 1 == causes),
        }
    }

    /// Adds a trial in which both dives count towards the means. `outcomes` has the outcomes that the
    /// dives count as, with the old candidate's first.
    pub fn add(
        &mut self,
        about: &Description,
        (round, scenario): (u64, usize),
        weight: f64,
        outcomes: [&Outcome; 2],
    ) {
        for (candidate, outcome) in outcomes.into_iter().enumerate() {
            let losses = about.losses(outcome, weight);
            for (cause, tally) in (0..).zip(&mut self.by_cause) {
                let amount = losses
                    .iter()
                    .filter(|loss| loss.cause == cause)
                    .map(|loss| loss.amount)
                    .sum();
                tally.add(round, scenario, candidate, amount, weight);
            }
        }
    }

    /// Returns the change in each of the [`Description::causes`], or nothing if no trial had a weight.
    /// The last cause, failure, is left out if it cost neither candidate anything.
    pub fn changes(&self) -> Vec<LossChange> {
        let change = |tally: &Tally| {
            Some(LossChange {
                before: tally.share(OLD, None)?.mean,
                after: tally.share(NEW, None)?.mean,
                gain: tally.lead(OLD, NEW, 1.0, None)?,
            })
        };
        let mut changes: Vec<_> = self.by_cause.iter().filter_map(change).collect();
        if self.ends_with_failure {
            changes.pop_if(|failure| failure.before == 0.0 && failure.after == 0.0);
        }
        changes
    }
}
