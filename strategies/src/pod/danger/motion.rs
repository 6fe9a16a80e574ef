//! A moving creature's state of motion, and what a diver can know about it.
//!
//! A creature's next move depends on two things. Its *heading* is the direction of its last step,
//! which it is likely to repeat. Its *phase* is the number of minutes since it entered its cell. A
//! straight step takes 2 minutes and a diagonal step takes 3, so the phase is 0, 1 or 2.
//!
//! A *motion* is a heading together with a phase, numbered `heading * PHASES + phase`.

use creatures::turn_probability;
use isnork_snorkeler::Direction;

/// The number of phases: a creature has been in its cell for 0, 1 or 2 minutes.
pub const PHASES: usize = 3;
/// The number of states of motion that a creature can have. A state is a heading together with the
/// minutes that the creature has spent in its cell.
pub const MOTIONS: usize = Direction::ALL.len() * PHASES;
/// The number of things that a diver can know about a heading: one of 8 directions, or nothing.
pub const KNOWN_HEADINGS: usize = Direction::ALL.len() + 1;
/// The number of things that a diver can know about how long a creature has been in its cell: 0, 1
/// or 2 minutes, or nothing.
const KNOWN_PHASES: usize = PHASES + 1;

/// Returns a table index for a heading that may be unknown. The unknown heading comes last.
#[inline]
pub fn heading_index(heading: Option<Direction>) -> usize {
    heading.map_or(KNOWN_HEADINGS - 1, Direction::index)
}

/// Returns the heading that has this [`heading_index`].
pub fn heading_at(index: usize) -> Option<Direction> {
    Direction::ALL.get(index).copied()
}

/// Returns the chance that the next step of a creature with `heading` is diagonal. Only then does
/// the creature stay in its cell for a third minute.
pub fn diagonal_chance(heading: Direction) -> f32 {
    Direction::ALL
        .into_iter()
        .filter(|next| next.is_diagonal())
        .map(|next| turn_probability(heading, next) as f32)
        .sum()
}

/// What a diver knows about a creature's motion, packed into a table index. The heading, the phase
/// or both may be unknown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KnownMotion(pub usize);

impl KnownMotion {
    /// The number of different values that a `KnownMotion` can have.
    pub const COUNT: usize = KNOWN_HEADINGS * KNOWN_PHASES;

    #[inline]
    pub fn new(heading: Option<Direction>, minutes_in_cell: Option<u32>) -> Self {
        let phase_index = match minutes_in_cell {
            Some(minutes) => (minutes as usize).min(PHASES - 1),
            None => KNOWN_PHASES - 1,
        };
        Self(heading_index(heading) * KNOWN_PHASES + phase_index)
    }

    /// Returns the motions that agree with this knowledge, each with its probability.
    pub fn distribution(self) -> MotionDistribution {
        let heading = heading_at(self.0 / KNOWN_PHASES);
        let phase_index = self.0 % KNOWN_PHASES;
        let phase = if phase_index < PHASES {
            Some(phase_index)
        } else {
            None
        };
        MotionDistribution::given(heading, phase)
    }
}

/// A probability distribution over a creature's state of motion, which is its heading together with
/// the minutes that it has spent in its cell.
pub struct MotionDistribution(Vec<WeightedMotion>);

/// One motion of a [`MotionDistribution`], with its probability.
pub struct WeightedMotion {
    pub motion: usize,
    pub chance: f32,
}

impl MotionDistribution {
    /// Returns the distribution of a creature's state of motion, given its `heading` and its
    /// `phase` (the minutes that it has spent in its cell). Either is `None` if it is unknown.
    pub fn given(heading: Option<Direction>, phase: Option<usize>) -> Self {
        let possible = (0..MOTIONS).filter(|motion| {
            heading.is_none_or(|known| known.index() == motion / PHASES)
                && phase.is_none_or(|known| known == motion % PHASES)
        });
        // Every step passes through phases 0 and 1, but only a diagonal step reaches phase 2.
        let weight = |motion: usize| {
            if motion % PHASES == 2 {
                diagonal_chance(Direction::ALL[motion / PHASES])
            } else {
                1.0
            }
        };

        let total: f32 = possible.clone().map(weight).sum();
        let weighted = possible.map(|motion| WeightedMotion {
            motion,
            chance: weight(motion) / total,
        });
        Self(weighted.collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &WeightedMotion> {
        self.0.iter()
    }
}
