//! Tables from the [duel](crate::pod::danger::duel), laid out for use in a dive. They depend only on the rule
//! set and the sight, so each is computed once and then only read.

use crate::pod::danger::duel::{Duel, Field, Gaits, PHASES, REACH, SIDE, offsets, place};
use crate::pod::steering::action::{ACTIONS, WAIT};
use isnork_snorkeler::{Cell, Direction, Rules, Sight};
use std::sync::{LazyLock, OnceLock};

/// Eight directions, and "unknown".
const HEADINGS: usize = 9;
/// What can be known of a gait: a heading, and a phase or none.
const GUESSES: usize = HEADINGS * (PHASES + 1);
/// The minutes ahead that the tables cover.
pub const HORIZON: usize = 8;
/// The furthest that a creature in sight affects her next step, along each axis.
pub const SEEN_REACH: i32 = REACH + 2;
/// The column of the creature in a row of [`Contact`].
pub const ROW_REACH: i32 = 16;
/// From this squared distance on, sight is long enough that nothing unseen is a risk.
const LONG_SIGHT: usize = 20;
/// The least chance of staying hidden that is divided by, so that rare cases do not loom large.
const LEAST_HIDDEN: f32 = 0.1;
/// Minutes in which a creature takes each of the eight steps once: four of 2 and four of 3.
const MINUTES_PER_HEADING: f32 = 20.0;
/// Steps for which a creature that came unseen stays too close.
const STEPS_TO_PASS: f32 = 2.0;

/// For each minute from 1 to [`HORIZON`] and each offset from a creature, the chance that a
/// diver there is too close. The last minute also has the cost of the duel from then on.
pub type Contact = [[[f32; 2 * ROW_REACH as usize]; SIDE]; HORIZON];

/// The risks from creatures out of sight, in penalties at a density of one creature per cell.
#[derive(Clone, Copy, Debug)]
pub struct UnseenRisk {
    /// Of a straight step and of a diagonal one, beyond the risk of waiting.
    pub moving: [f32; 2],
    pub fixed: [f32; 2],
    /// What a minute risks even at rest, where a creature can come too close without being seen.
    pub ambush: f32,
}

/// The cost of each action from one creature in sight, by its offset and what is known of its gait.
pub struct InSight(Vec<[[f32; ACTIONS]; GUESSES]>);

impl InSight {
    fn new(actions: &[Field; ACTIONS]) -> Self {
        let gaits: [Gaits; GUESSES] = std::array::from_fn(gaits_of);
        let at = |offset| {
            gaits
                .each_ref()
                .map(|gaits| actions.each_ref().map(|field| field.mean(offset, gaits)))
        };
        Self(offsets().map(at).collect())
    }

    #[inline]
    pub fn costs(&self, offset: Cell, guess: usize) -> &[f32; ACTIONS] {
        place(offset).map_or(&[0.0; ACTIONS], |place| &self.0[place][guess])
    }
}

/// The cost of each action from one creature that is out of sight now, by its offset and heading
/// when it was last seen and by the minutes since.
pub struct OutOfSight(Vec<[[[f32; ACTIONS]; HORIZON]; HEADINGS]>);

impl OutOfSight {
    fn new(actions: &[Field; ACTIONS], sight: Sight) -> Self {
        let if_hidden = |field: &Field| -> [Field; HORIZON] {
            Field::new(|offset, gait| {
                if sight.reaches(Cell::BOAT, offset) {
                    0.0
                } else {
                    field.at(offset, gait)
                }
            })
            .ahead()
        };
        let seen: [Field; HORIZON] =
            Field::new(|offset, _| f32::from(sight.reaches(Cell::BOAT, offset))).ahead();
        let costs = actions.each_ref().map(if_hidden);
        let by_heading: [Gaits; HEADINGS] =
            std::array::from_fn(|heading| Gaits::given(heading_of(heading), None));
        let given_hidden = |offset: Cell, gaits: &Gaits, age: usize| {
            let hidden = (1.0 - seen[age].mean(offset, gaits)).max(LEAST_HIDDEN);
            costs
                .each_ref()
                .map(|cost| cost[age].mean(offset, gaits) / hidden)
        };
        let at = |offset| {
            by_heading
                .each_ref()
                .map(|gaits| std::array::from_fn(|age| given_hidden(offset, gaits, age)))
        };
        Self(offsets().map(at).collect())
    }

    /// `None` beyond the table's reach in cells or in minutes.
    #[inline]
    pub fn costs(
        &self,
        offset: Cell,
        heading: Option<Direction>,
        age: usize,
    ) -> Option<&[f32; ACTIONS]> {
        self.0[place(offset)?][heading.map_or(HEADINGS - 1, Direction::index)].get(age - 1)
    }
}

/// The tables that only short sight needs.
pub struct ShortSight {
    /// What each action risks beyond waiting.
    pub trails: OutOfSight,
    following: OnceLock<(InSight, OutOfSight)>,
    costs_every_minute: bool,
    sight: Sight,
}

impl ShortSight {
    /// The tables for following a dangerous prize.
    pub fn following(&self) -> &(InSight, OutOfSight) {
        self.following.get_or_init(|| {
            let actions = Duel::to_follow(self.costs_every_minute, self.sight).actions;
            (
                InSight::new(&actions),
                OutOfSight::new(&actions, self.sight),
            )
        })
    }
}

pub struct DuelTables {
    /// One for each [`Self::guess`].
    contacts: Vec<Contact>,
    /// Dodging one creature in open water.
    pub dodging: InSight,
    /// What each action adds to the cost of waiting, and its mean at each offset for N and NE.
    surcharges: [Field; ACTIONS],
    mean_surcharges: Vec<[f32; 2]>,
    costs_every_minute: bool,
    /// The penalties for stepping next to a fixed danger and away again.
    pub penalties_per_visit: f32,
    short_sights: [OnceLock<ShortSight>; LONG_SIGHT],
}

fn heading_of(index: usize) -> Option<Direction> {
    Direction::ALL.get(index).copied()
}

/// The gaits that fit a [`DuelTables::guess`].
fn gaits_of(guess: usize) -> Gaits {
    let phase = Some(guess % (PHASES + 1)).filter(|&phase| phase < PHASES);
    Gaits::given(heading_of(guess / (PHASES + 1)), phase)
}

impl DuelTables {
    pub fn under(rules: Rules) -> &'static Self {
        static EVERY_MINUTE: LazyLock<DuelTables> = LazyLock::new(|| DuelTables::new(true));
        static ONCE: LazyLock<DuelTables> = LazyLock::new(|| DuelTables::new(false));
        if rules.penalises_every_minute() {
            &EVERY_MINUTE
        } else {
            &ONCE
        }
    }

    fn new(costs_every_minute: bool) -> Self {
        let Duel {
            contact,
            actions,
            best,
        } = Duel::to_dodge(costs_every_minute);
        let mut layers: [Field; HORIZON] = contact.ahead();
        let [.., from_then_on]: [Field; HORIZON] = best.ahead();
        layers[HORIZON - 1] = Field::new(|offset, gait| {
            layers[HORIZON - 1].at(offset, gait) + from_then_on.at(offset, gait)
        });
        let table = |guess: usize| {
            let gaits = gaits_of(guess);
            layers.each_ref().map(|field| {
                let mut layer = [[0.0; 2 * ROW_REACH as usize]; SIDE];
                for offset in offsets() {
                    layer[(REACH - offset.y) as usize][(ROW_REACH - offset.x) as usize] =
                        field.mean(offset, &gaits);
                }
                layer
            })
        };
        let surcharges: [Field; ACTIONS] = std::array::from_fn(|step| {
            Field::new(|offset, gait| {
                actions[step].at(offset, gait) - actions[WAIT].at(offset, gait)
            })
        });
        let any_gait = Gaits::given(None, None);
        Self {
            contacts: (0..GUESSES).map(table).collect(),
            dodging: InSight::new(&actions),
            mean_surcharges: offsets()
                .map(|offset| [0, 1].map(|step| surcharges[step].mean(offset, &any_gait)))
                .collect(),
            surcharges,
            penalties_per_visit: if costs_every_minute { 2.0 } else { 1.0 },
            costs_every_minute,
            short_sights: Default::default(),
        }
    }

    /// A number for what is known of a creature's gait.
    #[inline]
    pub fn guess(heading: Option<Direction>, minutes_in_cell: Option<u32>) -> usize {
        let phase = minutes_in_cell.map_or(PHASES, |minutes| (minutes as usize).min(PHASES - 1));
        heading.map_or(HEADINGS - 1, Direction::index) * (PHASES + 1) + phase
    }

    #[inline]
    pub fn contact(&self, guess: usize) -> &Contact {
        &self.contacts[guess]
    }

    /// The chances that a creature is too close to a cell in two minutes and in three, added up.
    #[inline]
    pub fn outing(&self, offset: Cell, guess: usize) -> f32 {
        let (row, column) = ((REACH - offset.y) as usize, (ROW_REACH - offset.x) as usize);
        place(offset).map_or(0.0, |_| {
            self.contacts[guess][1][row][column] + self.contacts[guess][2][row][column]
        })
    }

    /// The tables for this sight, or `None` if it is long.
    pub fn short_sight(&self, sight: Sight) -> Option<&ShortSight> {
        let is_seen = |offset: Cell| sight.reaches(Cell::BOAT, offset);
        let furthest = offsets()
            .filter(|&offset| is_seen(offset))
            .map(|offset| offset.distance_squared(Cell::BOAT))
            .max()?;
        Some(
            self.short_sights
                .get(furthest as usize)?
                .get_or_init(|| ShortSight {
                    trails: OutOfSight::new(&self.surcharges, sight),
                    following: OnceLock::new(),
                    costs_every_minute: self.costs_every_minute,
                    sight,
                }),
        )
    }

    pub fn unseen_risk(&self, sight: Sight) -> UnseenRisk {
        let mut risk = UnseenRisk {
            moving: [0.0; 2],
            fixed: [0.0; 2],
            ambush: 0.0,
        };
        for (offset, surcharges) in offsets()
            .zip(&self.mean_surcharges)
            .filter(|(offset, _)| !sight.reaches(Cell::BOAT, *offset))
        {
            let ways_in = Direction::ALL
                .into_iter()
                .filter(|&step| offset.step(step).is_too_close_to(Cell::BOAT));
            risk.ambush += ways_in.count() as f32 / MINUTES_PER_HEADING
                * STEPS_TO_PASS
                * self.penalties_per_visit;
            for (kind, step) in [Direction::North, Direction::NorthEast]
                .into_iter()
                .enumerate()
            {
                risk.moving[kind] += surcharges[kind];
                risk.fixed[kind] +=
                    f32::from(offset.is_too_close_to(step.offset())) * self.penalties_per_visit;
            }
        }
        risk.moving = risk.moving.map(|risk| risk.max(0.0));
        risk
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_sight_makes_steps_risky_and_diagonal_ones_most() {
        let risk = |r| DuelTables::under(Rules::Classic).unseen_risk(Sight::new(r).unwrap());
        let (short, long) = (risk(3.0), risk(6.0));
        assert!(
            short.moving[1] > 2.0 * short.moving[0] && short.moving[0] > 1.0,
            "{short:?}"
        );
        assert!(long.moving[1] < 0.05 * short.moving[0], "{long:?}");
        assert!(risk(2.5).ambush > 0.0 && short.ambush == 0.0);
        assert_eq!((risk(2.5).fixed, short.fixed), ([0.0, 2.0], [0.0, 0.0]));
    }

    #[test]
    fn a_creature_that_was_coming_her_way_makes_the_step_towards_it_risky() {
        let trails = &DuelTables::under(Rules::Classic)
            .short_sight(Sight::new(3.0).unwrap())
            .unwrap()
            .trails;
        let risk = |heading, step: Direction| {
            trails.costs(Cell::new(4, 1), Some(heading), 2).unwrap()[step.index()]
        };
        assert!(risk(Direction::West, Direction::East) > 0.5);
        assert!(
            risk(Direction::West, Direction::West) < 0.05
                && risk(Direction::East, Direction::East) < 0.2
        );
    }
}
