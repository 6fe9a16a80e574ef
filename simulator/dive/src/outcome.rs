use crate::DiveError;
use isnork_snorkeler::{Cell, LAST_MINUTE};
use scoring::Points;

/// How a dive went for the team.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `earned`, less `danger` and `rescue`.
    pub score: Points,
    /// The score that no team can beat.
    pub ceiling: Points,
    /// Happiness from sightings.
    pub earned: Points,
    /// Happiness lost to danger, as a positive amount.
    pub danger: Points,
    /// Rescue penalties, as a positive amount.
    pub rescue: Points,
    /// The part of the ceiling that needed creatures which nobody was paid for. The rest of the
    /// gap between `earned` and `ceiling` was found by someone, but not reached by everyone.
    pub never_found: Points,
    /// How many snorkelers ended away from the boat.
    pub stranded: usize,
    /// Each snorkeler's part, by index.
    pub snorkelers: Vec<SnorkelerOutcome>,
    /// The parts of the gap between `score` and `ceiling`, which add up to it exactly.
    pub losses: Vec<Loss>,
}

/// Why a team scored less than the ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Creatures paid nobody.
    NeverFound,
    /// Creatures paid someone, but not everyone.
    NotReached,
    /// Snorkelers came too close to danger.
    Danger,
    /// Snorkelers ended away from the boat.
    Rescue,
}

/// One part of the gap to the ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Why it was lost.
    pub cause: Cause,
    /// The species' place on the board. Rescues have none.
    pub species: Option<usize>,
    /// How much, as a positive amount.
    pub points: Points,
    /// When it shows: at the species' first payment or penalty, or else at the end.
    pub minute: u32,
}

/// A dive that was played to its end, whatever the team did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ending {
    /// How it ended. After a failure, steps under way end, and then the team stands still.
    pub outcome: Outcome,
    /// Any failure, and the outcome up to it, without rescues.
    pub failure: Option<(DiveError, Outcome)>,
    /// The minute in which the team failed, if it did. The error of a panic does not hold it.
    pub failure_minute: Option<u32>,
}

impl Ending {
    pub(crate) fn unless_failed(self) -> Result<Outcome, DiveError> {
        self.failure.map_or(Ok(self.outcome), |it| Err(it.0))
    }
}

/// How a dive went for one snorkeler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnorkelerOutcome {
    /// Happiness from sightings.
    pub earned: Points,
    /// Happiness lost to danger, as a positive amount.
    pub danger: Points,
    /// Her rescue penalty, as a positive amount.
    pub rescue: Points,
    /// Her cell at the last minute.
    pub end: Cell,
}

impl SnorkelerOutcome {
    /// Her part of the team's score.
    pub fn score(&self) -> Points {
        self.earned - self.danger - self.rescue
    }

    /// Whether she ended away from the boat.
    pub fn is_stranded(&self) -> bool {
        self.end != Cell::BOAT
    }
}

impl Outcome {
    pub(crate) fn new(
        snorkelers: Vec<SnorkelerOutcome>,
        ceiling: Points,
        mut losses: Vec<Loss>,
    ) -> Self {
        let total = |part: fn(&SnorkelerOutcome) -> Points| snorkelers.iter().map(part).sum();
        let (points, minute) = (total(|one| one.rescue), LAST_MINUTE);
        let rescue = Loss {
            cause: Cause::Rescue,
            species: None,
            points,
            minute,
        };
        losses.extend((points > Points::ZERO).then_some(rescue));
        let never_found = losses.iter().filter(|it| it.cause == Cause::NeverFound);
        Self {
            score: total(SnorkelerOutcome::score),
            ceiling,
            earned: total(|one| one.earned),
            danger: total(|one| one.danger),
            rescue: total(|one| one.rescue),
            never_found: never_found.map(|it| it.points).sum(),
            stranded: snorkelers.iter().filter(|one| one.is_stranded()).count(),
            snorkelers,
            losses,
        }
    }
}
