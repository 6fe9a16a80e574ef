//! The result of a dive: the scores, and the reasons why they fell short of the ceiling.

use crate::DiveError;
use isnork_snorkeler::{Cell, LAST_MINUTE};
use scoring::Points;

/// The result of one dive for the whole team.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The team's score, which is `earned` minus `danger` and `rescue`.
    pub score: Points,
    /// The team's score if every snorkeler had earned the most from every species and paid no
    /// penalty.
    pub ceiling: Points,
    /// The happiness that the whole team earned from sightings.
    pub earned: Points,
    /// The total of the team's danger penalties, as a positive amount.
    pub danger: Points,
    /// The total of the team's rescue penalties, as a positive amount.
    pub rescue: Points,
    /// The points that were lost because the team as a whole found too few individuals of a
    /// species.
    ///
    /// The rest of the gap between `earned` and `ceiling` comes from creatures that paid some
    /// snorkelers but not all of them.
    pub never_found: Points,
    /// The number of snorkelers who ended the dive away from the boat.
    pub stranded: usize,
    /// The result of each snorkeler, by index.
    pub snorkelers: Vec<SnorkelerOutcome>,
    /// The gap between `score` and `ceiling`, broken down by cause and species. The losses add up
    /// to the gap exactly.
    pub losses: Vec<Loss>,
}

/// A reason why a team scored less than the ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The team as a whole was paid by fewer individuals of a species than the ceiling assumes. The
    /// ceiling assumes three, or all of them if there are fewer.
    NeverFound,
    /// Creatures paid some snorkelers, but the other snorkelers did not reach them.
    NotReached,
    /// Snorkelers came too close to dangerous creatures.
    Danger,
    /// Snorkelers ended the dive away from the boat.
    Rescue,
}

/// One part of the gap between a team's score and the ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The reason why the points were lost.
    pub cause: Cause,
    /// The species that the points were lost on, as an index into the board's species. It is `None`
    /// for [`Cause::Rescue`].
    pub species: Option<usize>,
    /// The number of points that were lost, as a positive amount.
    pub points: Points,
    /// The minute in which to look for the loss in a replay.
    ///
    /// For [`Cause::NotReached`] it is the minute of the species' first payment, and for
    /// [`Cause::Danger`] the minute of its first penalty. For the other causes it is the last
    /// minute.
    pub minute: u32,
}

/// The result of [`Dive::play_out`](crate::Dive::play_out), which plays to the last minute even if
/// the team fails.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ending {
    /// The outcome at the last minute. After a failure, snorkelers finish the steps that they have
    /// started, and then stand still.
    pub outcome: Outcome,
    /// When and why the team failed, if it did.
    pub failure: Option<TeamFailure>,
}

/// The failure that stopped a team from playing the rest of its dive.
#[derive(Debug)]
#[non_exhaustive]
pub struct TeamFailure {
    /// What went wrong.
    pub error: DiveError,
    /// The minute in which the team failed. It is stored here because `DiveError::Panic` does not
    /// hold a minute.
    pub minute: u32,
    /// The outcome at the moment of the failure. It includes no rescue penalties.
    pub outcome_so_far: Outcome,
}

impl Ending {
    /// Returns the error if the team failed, and otherwise the outcome.
    pub(crate) fn into_result(self) -> Result<Outcome, DiveError> {
        match self.failure {
            Some(failure) => Err(failure.error),
            None => Ok(self.outcome),
        }
    }
}

/// The result of one dive for one snorkeler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnorkelerOutcome {
    /// The happiness that the snorkeler earned from sightings.
    pub earned: Points,
    /// The total of the snorkeler's danger penalties, as a positive amount.
    pub danger: Points,
    /// The snorkeler's rescue penalty, as a positive amount. It is zero if she ended on the boat.
    pub rescue: Points,
    /// The snorkeler's cell in the last minute.
    pub end: Cell,
}

impl SnorkelerOutcome {
    /// Returns the snorkeler's contribution to the team's score: her earnings minus her penalties.
    pub fn score(&self) -> Points {
        self.earned - self.danger - self.rescue
    }

    /// Returns whether the snorkeler ended the dive away from the boat.
    pub fn is_stranded(&self) -> bool {
        self.end != Cell::BOAT
    }
}

impl Outcome {
    /// Adds up the snorkelers' results. `losses` has the losses for each species, and this function
    /// appends the loss for rescues.
    pub(crate) fn new(
        snorkelers: Vec<SnorkelerOutcome>,
        ceiling: Points,
        mut losses: Vec<Loss>,
    ) -> Self {
        let total = |part: fn(&SnorkelerOutcome) -> Points| snorkelers.iter().map(part).sum();

        let rescue = total(|snorkeler| snorkeler.rescue);
        if rescue > Points::ZERO {
            losses.push(Loss {
                cause: Cause::Rescue,
                species: None,
                points: rescue,
                minute: LAST_MINUTE,
            });
        }
        let never_found = losses
            .iter()
            .filter(|loss| loss.cause == Cause::NeverFound)
            .map(|loss| loss.points)
            .sum();

        Self {
            score: total(SnorkelerOutcome::score),
            ceiling,
            earned: total(|snorkeler| snorkeler.earned),
            danger: total(|snorkeler| snorkeler.danger),
            rescue,
            never_found,
            stranded: snorkelers
                .iter()
                .filter(|snorkeler| snorkeler.is_stranded())
                .count(),
            snorkelers,
            losses,
        }
    }
}
