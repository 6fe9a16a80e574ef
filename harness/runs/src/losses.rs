//! Losses explain the gap between a dive's value and its weight, cause by cause.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Description, Outcome};

/// A reason why a dive's value can fall short of its trial's weight. In iSnork, it is a reason why
/// the score is below the ceiling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The cause's name in files, such as `danger`.
    pub name: String,
    /// The cause as a phrase for reports, such as `coming too close to {}`. An item's name replaces
    /// the `{}`, which a cause without items leaves out.
    pub phrase: String,
}

impl Cause {
    /// The name of the cause to which all the points that a failed dive lost are attributed. A game
    /// need not declare this cause, since a tournament [adds it](Description::add_failure_cause).
    pub const FAILURE: &str = "failure";
}

/// The points that one dive lost through one cause and one item, such as a species. A dive's losses
/// explain the gap between its value and its trial's weight, such as the ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Loss {
    /// The index of the cause in [`Description::causes`].
    pub cause: u8,
    /// The key of the item in [`Scenario::items`](crate::Scenario::items). It is `None` for a loss
    /// that concerns no item, or the items that have no name there.
    pub item: Option<u16>,
    /// The time at which a replay shows the loss, in the game's own unit, such as minutes.
    pub moment: u16,
    /// The amount that was lost, in the unit of the dive's value.
    pub amount: f64,
}

/// A [`Loss`] is serialized as an array of its fields, which is more compact than an object.
type Stored = (u8, Option<u16>, u16, f64);

impl From<Stored> for Loss {
    fn from((cause, item, moment, amount): Stored) -> Self {
        Self {
            cause,
            item,
            moment,
            amount,
        }
    }
}

impl From<Loss> for Stored {
    fn from(loss: Loss) -> Self {
        (loss.cause, loss.item, loss.moment, loss.amount)
    }
}

impl Description {
    /// Adds [`Cause::FAILURE`] after the game's own causes. A game that names no causes reports no
    /// losses at all, so it gets none.
    pub fn add_failure_cause(&mut self) {
        if !self.causes.is_empty() && self.failure_cause().is_none() {
            self.causes.push(Cause {
                name: Cause::FAILURE.to_owned(),
                phrase: format!("failed {}s", self.terms.trial),
            });
        }
    }

    /// Returns the index of [`Cause::FAILURE`] in [`Self::causes`], if it is there.
    pub fn failure_cause(&self) -> Option<usize> {
        self.causes
            .iter()
            .position(|cause| cause.name == Cause::FAILURE)
    }

    /// Returns the amount that a finished dive lost to bad luck at its start, through losses for
    /// which [`Self::is_unavoidable`] is true.
    pub fn unavoidable_loss(&self, outcome: &Outcome) -> f64 {
        let losses = outcome.losses.iter();
        let unavoidable = losses.filter(|loss| self.is_unavoidable(loss));
        unavoidable.map(|loss| loss.amount).sum()
    }

    /// Returns whether a loss came before the player could do anything about it.
    pub fn is_unavoidable(&self, loss: &Loss) -> bool {
        loss.moment == 0 && self.unavoidable_at_start.contains(&loss.cause)
    }

    /// Returns a breakdown, by cause, of the gap between the outcome's value and its trial's
    /// `weight`.
    ///
    /// If the outcome lists no losses, they are derived from its columns. A cause that has a column
    /// of the same name gets that column's figure. The rest of the gap goes to the first cause that
    /// has no column.
    pub fn losses<'a>(&self, outcome: &'a Outcome, weight: f64) -> Cow<'a, [Loss]> {
        if !outcome.losses.is_empty() {
            return outcome.losses.as_slice().into();
        }

        let amount_in_column = |cause: &Cause| {
            let column = self.columns.iter().position(|name| *name == cause.name)?;
            Some(outcome.columns.get(column).copied().unwrap_or(0.0))
        };
        let explained: f64 = self.causes.iter().filter_map(amount_in_column).sum();
        let mut unexplained = weight - outcome.value.unwrap_or(weight) - explained;

        let mut losses = Vec::new();
        for (index, cause) in (0..).zip(&self.causes) {
            if cause.name == Cause::FAILURE {
                continue;
            }
            let amount = match amount_in_column(cause) {
                Some(amount) => amount,
                None => std::mem::take(&mut unexplained),
            };
            if amount != 0.0 {
                losses.push(Loss {
                    cause: index,
                    item: None,
                    moment: 0,
                    amount,
                });
            }
        }
        losses.into()
    }
}
