//! The solution of the [duel](super::duel), laid out for fast lookup during a dive.
//!
//! The duel assumes that a creature's motion is known exactly. These tables average its results
//! over what a diver does not know. They depend only on the rule set and the radius of sight, so
//! each is computed once in a process and then shared by all dives.
//!
//! | Table | The question that it answers |
//! |---|---|
//! | [`InSight`] | What does each action cost, given a creature that the diver sees? |
//! | [`OutOfSight`] | What does each action cost, given a creature that was located minutes ago? |
//! | [`Contact`] | How likely is a creature to be too close to each cell, in each coming minute? |
//! | [`UnseenRisk`] | What does a step cost, given only how dense the creatures are? |
//!
//! All costs are expected numbers of penalties. An offset is always the creature's cell minus the
//! diver's cell.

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

/// The number of minutes that the precomputed tables for dodging a creature look ahead.
pub const HORIZON: usize = 8;
/// A creature in sight affects the diver's next step only within this many cells along each axis.
pub const SEEN_REACH: i32 = REACH + 2;
/// The column that the creature occupies in a layer of [`Contact`]. The rows are much wider than
/// the duel's reach, so that a SIMD vector can be loaded from them at any offset that matters.
pub const CONTACT_COLUMN: i32 = 16;
/// Sight is *long* if it reaches a cell at this squared distance, which is from about r = 4.5 on. A
/// diver with long sight sees every creature in time to dodge it.
const LONG_SIGHT: usize = 20;
/// [`OutOfSight`] divides by the chance that a creature is out of sight, but never by less than
/// this. Otherwise very unlikely cases would get huge costs.
const LEAST_HIDDEN: f32 = 0.1;
/// On average, a creature takes a step in a given direction once in this many minutes. The eight
/// steps take 20 minutes together: four take 2 minutes and four take 3.
const MINUTES_PER_HEADING: f32 = 20.0;
/// A creature that comes too close without being seen first is assumed to take this many steps to
/// get clear of the diver again.
const STEPS_TO_PASS: f32 = 2.0;

/// For each minute from 1 to [`HORIZON`], a layer of the chances that one creature is too close to
/// each cell around it. The last layer also includes the cost of dodging from then on.
///
/// The creature starts in row [`REACH`] and column [`CONTACT_COLUMN`] of a layer. Rows run from
/// south to north, and columns from west to east.
pub type Contact = [ContactLayer; HORIZON];
type ContactLayer = [[f32; 2 * CONTACT_COLUMN as usize]; SIDE];

/// Returns the row and the column of a diver in a layer of [`Contact`], if the creature is at
/// `offset` from her. The offset must be within [`REACH`].
#[inline]
fn contact_position(offset: Cell) -> (usize, usize) {
    let row = (REACH - offset.y) as usize;
    let column = (CONTACT_COLUMN - offset.x) as usize;
    (row, column)
}

/// The expected penalties from creatures that the diver knows nothing of, at a density of one
/// creature per cell. Multiplying by the real penalties per cell gives a cost in points.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnseenRisk {
    /// What a step risks from moving creatures, beyond what waiting risks.
    pub moving: PerStep,
    /// What a step risks from fixed creatures.
    pub fixed: PerStep,
    /// The expected penalties in each minute, even for a diver who keeps still. It is 0 unless
    /// sight is so short that a creature can step from out of sight to too close.
    pub ambush: f32,
}

/// The cost of each action against one creature in sight, indexed by the creature's offset and by
/// what the diver knows of its motion.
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

    /// Returns the cost of each action. All costs are 0 for a creature beyond [`REACH`].
    #[inline]
    pub fn costs(&self, offset: Cell, motion: KnownMotion) -> &ActionCosts {
        match offset_index(offset) {
            Some(index) => &self.0[index][motion.0],
            None => &[0.0; ACTIONS],
        }
    }
}

/// The cost of each action against one creature that is out of sight. It is indexed by the
/// creature's offset and heading when it was last located, and by the minutes since then.
pub struct OutOfSight(Vec<[[ActionCosts; HORIZON]; KNOWN_HEADINGS]>);

impl OutOfSight {
    /// Computes each cost as a conditional expectation, given that the diver does not see the
    /// creature now: the cost summed over the hidden states, divided by the chance of those states.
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

    /// Returns the cost of each action against a creature that was at `offset` `age` minutes ago,
    /// where `age` is at least 1. Returns `None` beyond [`REACH`] cells or [`HORIZON`] minutes.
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

/// The costs of each action for a diver who follows a dangerous prize, and wants to keep it in
/// sight without getting too close.
pub struct Following {
    pub in_sight: InSight,
    pub out_of_sight: OutOfSight,
}

/// The tables that are needed only when sight is short, so that a creature out of sight can be a
/// threat.
pub struct ShortSight {
    /// How much more each action risks than waiting does, from a creature that was recently seen or
    /// reported and is now out of sight.
    pub trails: OutOfSight,
    following: OnceLock<Following>,
    rule: PenaltyRule,
    sight: Sight,
}

impl ShortSight {
    /// Returns the tables for following a dangerous prize, which are computed on first use.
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

/// All the precomputed tables of what it costs to dodge one moving creature, for one rule set.
pub struct DuelTables {
    /// For each [`KnownMotion`] of a creature, the chances that it is too close to each cell around
    /// it in each coming minute.
    contacts: Vec<Contact>,
    /// The cost of each action when dodging one creature in open water.
    pub dodging: InSight,
    /// How much more each action costs than waiting, for each offset and state of motion of the
    /// creature.
    extra_costs: [StateValues; ACTIONS],
    /// For each offset, how much more a step north and a step north-east cost than waiting, when
    /// nothing is known of the creature's motion. By symmetry they stand for all steps.
    mean_extra_costs: Vec<PerStep>,
    rule: PenaltyRule,
    /// The number of penalties for stepping next to a hazard and straight away again.
    pub penalties_per_visit: f32,
    /// The extra tables for each radius of sight that is too small to see every danger in time.
    /// They are indexed by the squared distance of the furthest cell in sight.
    short_sights: [OnceLock<ShortSight>; LONG_SIGHT],
}

impl DuelTables {
    /// Returns the tables for `rules`, which are computed on first use.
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
            // The step away from a hazard takes two minutes.
            penalties_per_visit: match rule {
                PenaltyRule::EveryMinute => 2.0,
                PenaltyRule::Once => 1.0,
            },
            short_sights: Default::default(),
        }
    }

    /// Returns the chances that a creature with this `motion` is too close to each cell around it,
    /// in each of the coming minutes.
    #[inline]
    pub fn contact(&self, motion: KnownMotion) -> &Contact {
        &self.contacts[motion.0]
    }

    /// Returns the expected number of minutes for which a creature is too close to a diver who
    /// steps off the boat and straight back. `offset` is the creature's position relative to the
    /// cell beside the boat, where the diver will be 2 and 3 minutes from now.
    #[inline]
    pub fn outing_contacts(&self, offset: Cell, motion: KnownMotion) -> f32 {
        if offset_index(offset).is_none() {
            return 0.0;
        }
        let (row, column) = contact_position(offset);
        let [_, in_two, in_three, ..] = self.contact(motion);
        in_two[row][column] + in_three[row][column]
    }

    /// Returns the extra tables that a diver needs if `sight` is too short to see every danger in
    /// time, or `None` if it is long enough. The tables are computed on first use.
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

    /// Returns the risk from unknown creatures, by summing over the cells that are out of `sight`.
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

/// Returns, for each [`KnownMotion`] of a creature, the chances that it is too close to each cell
/// around it in each coming minute.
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
        // The creature was to the east of the diver two minutes ago.
        let risk = |heading: Direction, step: Direction| {
            trails.costs(Cell::new(4, 1), Some(heading), 2).unwrap()[step.index()]
        };

        assert!(risk(Direction::West, Direction::East) > 0.5);
        assert!(risk(Direction::West, Direction::West) < 0.05);
        assert!(risk(Direction::East, Direction::East) < 0.2);
    }
}
