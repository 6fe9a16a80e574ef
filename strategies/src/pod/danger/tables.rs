//! Tables from the [duel](crate::pod::danger::duel), laid out for use in a dive. They depend only on the rule
//! set and the sight, so each is computed once and then only read.

use crate::pod::danger::duel::{
    Duel, PenaltyRule, REACH, SIDE, StateValues, offset_index, offsets,
};
use crate::pod::danger::motion::{
    KNOWN_HEADINGS, KnownMotion, MotionDistribution, heading_at, heading_index,
};
use crate::pod::steering::action::{ACTIONS, ActionCosts, PerStep, WAIT};
use isnork_snorkeler::{Cell, Direction, Rules, Sight};
use std::array;
use std::sync::{LazyLock, OnceLock};

/// The minutes ahead that the tables cover.
pub const HORIZON: usize = 8;
/// The furthest that a creature in sight affects her next step, along each axis.
pub const SEEN_REACH: i32 = REACH + 2;
pub const CONTACT_COLUMN: i32 = 16;
/// From this squared distance on, sight is long enough that nothing unseen is a risk.
const LONG_SIGHT: usize = 20;
/// The least chance of staying hidden that is divided by, so that rare cases do not loom large.
const LEAST_HIDDEN: f32 = 0.1;
/// Minutes in which a creature takes each of the eight steps once: four of 2 and four of 3.
const MINUTES_PER_HEADING: f32 = 20.0;
/// Steps for which a creature that came unseen stays too close.
const STEPS_TO_PASS: f32 = 2.0;

pub type Contact = [ContactLayer; HORIZON];
type ContactLayer = [[f32; 2 * CONTACT_COLUMN as usize]; SIDE];

/// `None` beyond the table's reach in cells or in minutes.
#[inline]
fn contact_position(offset: Cell) -> (usize, usize) {
    let row = (REACH - offset.y) as usize;
    let column = (CONTACT_COLUMN - offset.x) as usize;
    (row, column)
}

/// The risks from creatures out of sight, in penalties at a density of one creature per cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnseenRisk {
    pub moving: PerStep,
    pub fixed: PerStep,
    /// What a minute risks even at rest, where a creature can come too close without being seen.
    pub ambush: f32,
}

pub struct InSight(Vec<[ActionCosts; KnownMotion::COUNT]>);

impl InSight {
    fn new(actions: &[StateValues; ACTIONS]) -> Self {
        let distributions: [MotionDistribution; KnownMotion::COUNT] =
            array::from_fn(|index| KnownMotion(index).distribution());
        let mean_costs = |offset: Cell, motions: &MotionDistribution| -> ActionCosts {
            array::from_fn(|action| actions[action].mean(offset, motions))
        };

        let by_offset = offsets()
            .map(|offset| array::from_fn(|index| mean_costs(offset, &distributions[index])));
        Self(by_offset.collect())
    }

    /// A number for what is known of a creature's gait.
    #[inline]
    pub fn costs(&self, offset: Cell, motion: KnownMotion) -> &ActionCosts {
        match offset_index(offset) {
            Some(index) => &self.0[index][motion.0],
            None => &[0.0; ACTIONS],
        }
    }
}

pub struct OutOfSight(Vec<[[ActionCosts; HORIZON]; KNOWN_HEADINGS]>);

impl OutOfSight {
    fn new(actions: &[StateValues; ACTIONS], sight: Sight) -> Self {
        let is_seen = |offset: Cell| sight.reaches(Cell::BOAT, offset);
        let chance_seen: [StateValues; HORIZON] =
            StateValues::new(|offset, _| f32::from(is_seen(offset))).ahead();
        let hidden_costs: [[StateValues; HORIZON]; ACTIONS] = array::from_fn(|action| {
            let if_hidden = StateValues::new(|offset, motion| {
                if is_seen(offset) {
                    0.0
                } else {
                    actions[action].at(offset, motion)
                }
            });
            if_hidden.ahead()
        });

        let costs_by_age = |offset: Cell, motions: &MotionDistribution| -> [ActionCosts; HORIZON] {
            array::from_fn(|age| {
                let hidden = (1.0 - chance_seen[age].mean(offset, motions)).max(LEAST_HIDDEN);
                array::from_fn(|action| hidden_costs[action][age].mean(offset, motions) / hidden)
            })
        };
        let distributions: [MotionDistribution; KNOWN_HEADINGS] =
            array::from_fn(|index| MotionDistribution::given(heading_at(index), None));
        let by_offset = offsets()
            .map(|offset| array::from_fn(|index| costs_by_age(offset, &distributions[index])));
        Self(by_offset.collect())
    }

    /// The chances that a creature is too close to a cell in two minutes and in three, added up.
    #[inline]
    pub fn costs(
        &self,
        offset: Cell,
        heading: Option<Direction>,
        age: usize,
    ) -> Option<&ActionCosts> {
        let by_age = &self.0[offset_index(offset)?][heading_index(heading)];
        by_age.get(age - 1)
    }
}

pub struct Following {
    pub in_sight: InSight,
    pub out_of_sight: OutOfSight,
}

/// The tables that only short sight needs.
pub struct ShortSight {
    /// What each action risks beyond waiting.
    pub trails: OutOfSight,
    following: OnceLock<Following>,
    rule: PenaltyRule,
    sight: Sight,
}

impl ShortSight {
    pub fn following(&self) -> &Following {
        self.following.get_or_init(|| {
            let actions = Duel::to_follow(self.rule, self.sight).actions;
            Following {
                in_sight: InSight::new(&actions),
                out_of_sight: OutOfSight::new(&actions, self.sight),
            }
        })
    }
}

pub struct DuelTables {
    /// One for each [`Self::guess`].
    contacts: Vec<Contact>,
    /// Dodging one creature in open water.
    pub dodging: InSight,
    extra_costs: [StateValues; ACTIONS],
    mean_extra_costs: Vec<PerStep>,
    rule: PenaltyRule,
    /// The penalties for stepping next to a fixed danger and away again.
    pub penalties_per_visit: f32,
    short_sights: [OnceLock<ShortSight>; LONG_SIGHT],
}

impl DuelTables {
    pub fn under(rules: Rules) -> &'static Self {
        static EVERY_MINUTE: LazyLock<DuelTables> =
            LazyLock::new(|| DuelTables::new(PenaltyRule::EveryMinute));
        static ONCE: LazyLock<DuelTables> = LazyLock::new(|| DuelTables::new(PenaltyRule::Once));

        if rules.penalises_every_minute() {
            &EVERY_MINUTE
        } else {
            &ONCE
        }
    }

    fn new(rule: PenaltyRule) -> Self {
        let duel = Duel::to_dodge(rule);
        let extra_costs: [StateValues; ACTIONS] = array::from_fn(|action| {
            StateValues::new(|offset, motion| {
                duel.actions[action].at(offset, motion) - duel.actions[WAIT].at(offset, motion)
            })
        });
        let any_motion = MotionDistribution::given(None, None);
        let mean_extra_costs = offsets()
            .map(|offset| PerStep {
                straight: extra_costs[Direction::North.index()].mean(offset, &any_motion),
                diagonal: extra_costs[Direction::NorthEast.index()].mean(offset, &any_motion),
            })
            .collect();

        Self {
            contacts: contact_tables(&duel),
            dodging: InSight::new(&duel.actions),
            extra_costs,
            mean_extra_costs,
            rule,
            penalties_per_visit: match rule {
                PenaltyRule::EveryMinute => 2.0,
                PenaltyRule::Once => 1.0,
            },
            short_sights: Default::default(),
        }
    }

    #[inline]
    pub fn contact(&self, motion: KnownMotion) -> &Contact {
        &self.contacts[motion.0]
    }

    #[inline]
    pub fn outing_contacts(&self, offset: Cell, motion: KnownMotion) -> f32 {
        if offset_index(offset).is_none() {
            return 0.0;
        }
        let (row, column) = contact_position(offset);
        let [_, in_two, in_three, ..] = self.contact(motion);
        in_two[row][column] + in_three[row][column]
    }

    /// The tables for this sight, or `None` if it is long.
    pub fn short_sight(&self, sight: Sight) -> Option<&ShortSight> {
        let furthest_squared = offsets()
            .filter(|&offset| sight.reaches(Cell::BOAT, offset))
            .map(|offset| offset.distance_squared(Cell::BOAT))
            .max()?;
        let cache = self.short_sights.get(furthest_squared as usize)?;
        Some(cache.get_or_init(|| ShortSight {
            trails: OutOfSight::new(&self.extra_costs, sight),
            following: OnceLock::new(),
            rule: self.rule,
            sight,
        }))
    }

    pub fn unseen_risk(&self, sight: Sight) -> UnseenRisk {
        let mut risk = UnseenRisk::default();
        for (offset, extra_cost) in offsets().zip(&self.mean_extra_costs) {
            if sight.reaches(Cell::BOAT, offset) {
                continue;
            }

            let ways_in = Direction::ALL
                .into_iter()
                .filter(|&step| offset.step(step).is_too_close_to(Cell::BOAT))
                .count();
            let ambushes_per_minute = ways_in as f32 / MINUTES_PER_HEADING;
            risk.ambush += ambushes_per_minute * STEPS_TO_PASS * self.penalties_per_visit;

            risk.moving.straight += extra_cost.straight;
            risk.moving.diagonal += extra_cost.diagonal;
            if offset.is_too_close_to(Direction::North.offset()) {
                risk.fixed.straight += self.penalties_per_visit;
            }
            if offset.is_too_close_to(Direction::NorthEast.offset()) {
                risk.fixed.diagonal += self.penalties_per_visit;
            }
        }

        risk.moving.straight = risk.moving.straight.max(0.0);
        risk.moving.diagonal = risk.moving.diagonal.max(0.0);
        risk
    }
}

fn contact_tables(duel: &Duel) -> Vec<Contact> {
    let mut by_minute: [StateValues; HORIZON] = duel.contact.ahead();
    let [.., from_then_on]: [StateValues; HORIZON] = duel.best.ahead();
    by_minute[HORIZON - 1] = StateValues::new(|offset, motion| {
        by_minute[HORIZON - 1].at(offset, motion) + from_then_on.at(offset, motion)
    });

    let table = |index: usize| {
        let motions = KnownMotion(index).distribution();
        by_minute.each_ref().map(|chances| {
            let mut layer = ContactLayer::default();
            for offset in offsets() {
                let (row, column) = contact_position(offset);
                layer[row][column] = chances.mean(offset, &motions);
            }
            layer
        })
    };
    (0..KnownMotion::COUNT).map(table).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_sight_makes_steps_risky_and_diagonal_ones_most() {
        let risk = |r| DuelTables::under(Rules::Classic).unseen_risk(Sight::new(r).unwrap());
        let (shortest, short, long) = (risk(2.5), risk(3.0), risk(6.0));

        let PerStep { straight, diagonal } = short.moving;
        assert!(diagonal > 2.0 * straight && straight > 1.0, "{short:?}");
        assert!(long.moving.diagonal < 0.05 * straight, "{long:?}");

        assert!(shortest.ambush > 0.0);
        assert_eq!(short.ambush, 0.0);

        assert_eq!(shortest.fixed.straight, 0.0);
        assert_eq!(shortest.fixed.diagonal, 2.0);
        assert_eq!(short.fixed.straight, 0.0);
        assert_eq!(short.fixed.diagonal, 0.0);
    }

    #[test]
    fn a_creature_that_was_coming_her_way_makes_the_step_towards_it_risky() {
        let duel = DuelTables::under(Rules::Classic);
        let trails = &duel.short_sight(Sight::new(3.0).unwrap()).unwrap().trails;
        let risk = |heading: Direction, step: Direction| {
            trails.costs(Cell::new(4, 1), Some(heading), 2).unwrap()[step.index()]
        };

        assert!(risk(Direction::West, Direction::East) > 0.5);
        assert!(risk(Direction::West, Direction::West) < 0.05);
        assert!(risk(Direction::East, Direction::East) < 0.2);
    }
}
