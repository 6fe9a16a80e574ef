//! The duel: how one diver best avoids one moving creature in open water.
//!
//! The duel is a Markov decision process, which is solved here by value iteration. A state is the
//! creature's offset from the diver together with its [motion](super::motion). The diver chooses
//! among her nine actions, and the creature follows the game's random walk.
//!
//! Costs are counted in penalties and not in points, so one solution serves every species.

use crate::pod::danger::motion::{MOTIONS, MotionDistribution, PHASES, diagonal_chance};
use crate::pod::steering::action::{ACTIONS, Effect, PerStep};
use creatures::turn_probability;
use isnork_snorkeler::{Cell, Direction, Sight};

/// The largest distance from the diver to a moving creature, in cells along each axis, for which
/// dodging is solved. A creature further away counts as harmless.
pub const REACH: i32 = 6;
/// The width, in cells, of the square around the diver in which dodging a creature is solved.
pub const SIDE: usize = 2 * REACH as usize + 1;
/// The rounds of value iteration that the costs of dodging need to settle.
const ROUNDS: usize = 14;
/// The chance that something else, such as a second creature, forces the diver into a random
/// action. Allowing for this makes her keep some distance.
const FORCED_ACTION: f32 = 0.05;

/// The reward for each minute in which a diver keeps in sight a valuable creature that she is
/// following. The unit is one penalty for being too close.
const SIGHT_REWARD: f32 = 0.003;
/// The discount factor on future costs and rewards while a followed prize is in sight.
const DISCOUNT_IN_SIGHT: f32 = 0.96;
/// The discount factor while a followed prize is out of sight. It is lower because the duel assumes
/// that the diver always knows where the creature is, which is too hopeful then.
const DISCOUNT_OUT_OF_SIGHT: f32 = 0.85;

/// How often the rules charge a penalty for being too close.
#[derive(Clone, Copy, PartialEq)]
pub enum PenaltyRule {
    /// In every minute, as under `classic`.
    EveryMinute,
    /// Once for each species, as under `standard`.
    Once,
}

/// Returns every position that a creature can have relative to the diver in the tables for dodging,
/// row by row from the south-west.
pub fn offsets() -> impl Iterator<Item = Cell> {
    (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Cell::new(x, y)))
}

/// Returns the position of `offset` in [`offsets`], or `None` if it is beyond [`REACH`].
#[inline]
pub fn offset_index(offset: Cell) -> Option<usize> {
    // A negative coordinate wraps round to a huge one, and so fails the same test.
    let column = (offset.x + REACH) as usize;
    let row = (offset.y + REACH) as usize;
    if column < SIDE && row < SIDE {
        Some(row * SIDE + column)
    } else {
        None
    }
}

/// A table with one number for each state of the duel, the problem of dodging one moving creature.
/// It is indexed by the creature's offset from the diver, and then by its motion (its heading and
/// the minutes spent in its cell).
#[derive(Clone)]
pub struct StateValues(Vec<[f32; MOTIONS]>);

impl StateValues {
    /// Fills a table by calling `value` with each offset and motion.
    pub fn new(mut value: impl FnMut(Cell, usize) -> f32) -> Self {
        let rows = offsets().map(|offset| std::array::from_fn(|motion| value(offset, motion)));
        Self(rows.collect())
    }

    /// Returns the value of a state, or 0 if `offset` is beyond [`REACH`].
    pub fn at(&self, offset: Cell, motion: usize) -> f32 {
        offset_index(offset).map_or(0.0, |index| self.0[index][motion])
    }

    /// Returns the expected value at `offset` for a creature whose motion is uncertain.
    pub fn mean(&self, offset: Cell, motions: &MotionDistribution) -> f32 {
        motions
            .iter()
            .map(|entry| entry.chance * self.at(offset, entry.motion))
            .sum()
    }

    /// Returns one table for each of the next `MINUTES` minutes. For each present state, table k
    /// holds the expected value of this table after k + 1 minutes in which the diver stays put.
    pub fn ahead<const MINUTES: usize>(&self) -> [Self; MINUTES] {
        let mut latest = self.clone();
        std::array::from_fn(|_| {
            latest = latest.one_minute_ahead();
            latest.clone()
        })
    }

    /// Returns, for each present state, the expected value of this table one minute later.
    fn one_minute_ahead(&self) -> Self {
        let mut expected = self.clone();
        for (offset, values) in offsets().zip(&mut expected.0) {
            // After a step, the creature is in phase 0, and that step is its heading.
            let after_step =
                Direction::ALL.map(|step| self.at(offset.step(step), step.index() * PHASES));

            let (by_heading, _) = values.as_chunks_mut::<PHASES>();
            for (heading, by_phase) in Direction::ALL.into_iter().zip(by_heading) {
                let mut arrivals = PerStep::default();
                for step in Direction::ALL {
                    let chance = turn_probability(heading, step) as f32;
                    if step.is_diagonal() {
                        arrivals.diagonal += chance * after_step[step.index()];
                    } else {
                        arrivals.straight += chance * after_step[step.index()];
                    }
                }

                let diagonal = diagonal_chance(heading);
                *by_phase = [
                    // No step ends after one minute, so phase 0 always leads to phase 1.
                    by_phase[1],
                    // From phase 1, a straight step ends, and a diagonal step goes on to phase 2.
                    arrivals.straight + diagonal * by_phase[2],
                    // In phase 2, the step is known to be diagonal, and it ends.
                    arrivals.diagonal / diagonal,
                ];
            }
        }
        expected
    }
}

/// The reward and the discount factor that apply while the creature is at one offset from the
/// diver. They express what she wants apart from avoiding penalties, such as keeping it in sight.
struct Incentive {
    /// The reward for each minute at the offset, in penalties.
    reward: f32,
    /// The discount factor on everything that follows a decision at the offset.
    discount: f32,
}

/// The solution of the duel, which is the problem of how one diver best avoids one moving creature.
/// All costs are expected numbers of penalties, less any rewards.
pub struct Duel {
    /// 1 in the states in which the creature is too close, and 0 in the others.
    pub contact: StateValues,
    /// The cost of taking each action, and dodging well after it.
    pub actions: [StateValues; ACTIONS],
    /// For each state, the expected cost from then on if the diver always takes the best action.
    pub best: StateValues,
}

impl Duel {
    /// Solves the duel of a diver who only wants to keep clear of the creature.
    pub fn to_dodge(rule: PenaltyRule) -> Self {
        let no_incentive = |_| Incentive {
            reward: 0.0,
            discount: 1.0,
        };
        Self::solve(rule, ROUNDS, FORCED_ACTION, no_incentive)
    }

    /// Solves the duel of a diver who wants to keep clear of the creature, and also to keep it in
    /// sight.
    pub fn to_follow(rule: PenaltyRule, sight: Sight) -> Self {
        let incentive = |offset| {
            if sight.reaches(Cell::BOAT, offset) {
                Incentive {
                    reward: SIGHT_REWARD,
                    discount: DISCOUNT_IN_SIGHT,
                }
            } else {
                Incentive {
                    reward: 0.0,
                    discount: DISCOUNT_OUT_OF_SIGHT,
                }
            }
        };
        Self::solve(rule, 2 * ROUNDS, 0.0, incentive)
    }

    /// Solves the problem of dodging one creature by `rounds` of value iteration. `forced_chance`
    /// is the probability that the diver takes a random action in place of the best one.
    fn solve(
        rule: PenaltyRule,
        rounds: usize,
        forced_chance: f32,
        incentive: impl Fn(Cell) -> Incentive,
    ) -> Self {
        let contact = StateValues::new(|offset, _| f32::from(offset.is_too_close_to(Cell::BOAT)));
        let minute_cost = StateValues::new(|offset, motion| {
            contact.at(offset, motion) - incentive(offset).reward
        });
        // A diver stays in her old cell until her step ends, which is for up to two more minutes.
        let under_way: [StateValues; 2] = minute_cost.ahead();

        let mut best = StateValues::new(|_, _| 0.0);
        let mut actions = std::array::from_fn(|_| best.clone());
        for _ in 0..rounds {
            // The cost from the end of an action on, for actions that take 1, 2 and 3 minutes.
            let arrival_cost = StateValues::new(|offset, motion| {
                let future = incentive(offset).discount * best.at(offset, motion);
                minute_cost.at(offset, motion) + future
            });
            let on_arrival: [StateValues; 3] = arrival_cost.ahead();

            actions = std::array::from_fn(|action| {
                let effect = Effect::of(action);
                let minutes_under_way = effect.minutes as usize - 1;
                StateValues::new(|offset, motion| {
                    let before: f32 = under_way[..minutes_under_way]
                        .iter()
                        .map(|costs| costs.at(offset, motion))
                        .sum();
                    let after = on_arrival[minutes_under_way].at(offset - effect.offset, motion);
                    let cost = before + after;
                    match rule {
                        PenaltyRule::EveryMinute => cost,
                        // She can lose one penalty at most, and nothing more after a contact.
                        PenaltyRule::Once => cost.min(1.0 - contact.at(offset, motion)),
                    }
                })
            });

            best = StateValues::new(|offset, motion| {
                let costs = actions
                    .iter()
                    .map(|costs: &StateValues| costs.at(offset, motion));
                let least = costs.clone().fold(f32::MAX, f32::min);
                let total: f32 = costs.sum();
                (1.0 - forced_chance) * least + forced_chance * total / ACTIONS as f32
            });
        }

        Self {
            contact,
            actions,
            best,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pod::steering::action::WAIT;

    #[test]
    fn only_fleeing_avoids_an_oncoming_creature_two_cells_away() {
        let duel = Duel::to_dodge(PenaltyRule::EveryMinute);
        let offset = Cell::new(2, 0);
        let oncoming = MotionDistribution::given(Some(Direction::West), Some(0));

        let cost = |action: usize| duel.actions[action].mean(offset, &oncoming);
        let flee = cost(Direction::West.index());
        let wait = cost(WAIT);
        let meet = cost(Direction::East.index());
        assert!(
            flee < 0.5 && wait > 2.0 && meet > 2.0,
            "{flee} {wait} {meet}"
        );

        // The creature keeps its heading with probability 0.79, and that step takes two minutes.
        let contacts = duel.contact.ahead();
        let [in_one, in_two] = contacts.map(|contact| contact.mean(offset, &oncoming));
        assert_eq!(in_one, 0.0);
        assert!((in_two - 0.79).abs() < 1e-6);
    }
}
