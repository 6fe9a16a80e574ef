use creatures::turn_probability;
use isnork_snorkeler::Direction;

/// A creature has been in its cell for 0, 1 or 2 minutes.
pub const PHASES: usize = 3;
pub const MOTIONS: usize = Direction::ALL.len() * PHASES;
pub const KNOWN_HEADINGS: usize = Direction::ALL.len() + 1;
const KNOWN_PHASES: usize = PHASES + 1;

/// The place of an offset in [`offsets`].
#[inline]
pub fn heading_index(heading: Option<Direction>) -> usize {
    heading.map_or(KNOWN_HEADINGS - 1, Direction::index)
}

pub fn heading_at(index: usize) -> Option<Direction> {
    Direction::ALL.get(index).copied()
}

/// The chance that a creature's next step is diagonal, so that it stays a third minute.
pub fn diagonal_chance(heading: Direction) -> f32 {
    Direction::ALL
        .into_iter()
        .filter(|next| next.is_diagonal())
        .map(|next| turn_probability(heading, next) as f32)
        .sum()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct KnownMotion(pub usize);

impl KnownMotion {
    pub const COUNT: usize = KNOWN_HEADINGS * KNOWN_PHASES;

    #[inline]
    pub fn new(heading: Option<Direction>, minutes_in_cell: Option<u32>) -> Self {
        let phase_index = match minutes_in_cell {
            Some(minutes) => (minutes as usize).min(PHASES - 1),
            None => KNOWN_PHASES - 1,
        };
        Self(heading_index(heading) * KNOWN_PHASES + phase_index)
    }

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

pub struct MotionDistribution(Vec<WeightedMotion>);

pub struct WeightedMotion {
    pub motion: usize,
    pub chance: f32,
}

impl MotionDistribution {
    pub fn given(heading: Option<Direction>, phase: Option<usize>) -> Self {
        let possible = (0..MOTIONS).filter(|motion| {
            heading.is_none_or(|known| known.index() == motion / PHASES)
                && phase.is_none_or(|known| known == motion % PHASES)
        });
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
