use isnork_snorkeler::Cell;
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
        never_found: Points,
    ) -> Self {
        let total = |part: fn(&SnorkelerOutcome) -> Points| snorkelers.iter().map(part).sum();
        Self {
            score: total(SnorkelerOutcome::score),
            ceiling,
            earned: total(|one| one.earned),
            danger: total(|one| one.danger),
            rescue: total(|one| one.rescue),
            never_found,
            stranded: snorkelers.iter().filter(|one| one.is_stranded()).count(),
            snorkelers,
        }
    }
}
