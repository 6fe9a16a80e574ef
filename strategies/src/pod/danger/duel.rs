//! The duel of one diver and one moving creature, solved by value iteration.
//!
//! A state is the creature's offset from the diver and its gait: its last heading, and the
//! minutes since it arrived. Costs are in penalties.

use crate::pod::danger::motion::{MOTIONS, MotionDistribution, PHASES, diagonal_chance};
use crate::pod::steering::action::{ACTIONS, Effect, PerStep};
use creatures::turn_probability;
use isnork_snorkeler::{Cell, Direction, Sight};

/// The largest offset, along each axis. A creature further off is harmless.
pub const REACH: i32 = 6;
pub const SIDE: usize = 2 * REACH as usize + 1;
const ROUNDS: usize = 14;
/// The chance that something else forces her hand. It is why she keeps some distance.
const FORCED_ACTION: f32 = 0.05;

/// What a minute with a prize in sight is worth to the squad, in penalties.
const SIGHT_REWARD: f32 = 0.003;
/// The weight of what follows each choice. Out of sight it is less, since the duel is solved as
/// though she always knew where the creature is.
const DISCOUNT_IN_SIGHT: f32 = 0.96;
const DISCOUNT_OUT_OF_SIGHT: f32 = 0.85;

#[derive(Clone, Copy, PartialEq)]
pub enum PenaltyRule {
    EveryMinute,
    Once,
}

pub fn offsets() -> impl Iterator<Item = Cell> {
    (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Cell::new(x, y)))
}

/// The place of an offset in [`offsets`].
#[inline]
pub fn offset_index(offset: Cell) -> Option<usize> {
    let column = (offset.x + REACH) as usize;
    let row = (offset.y + REACH) as usize;
    if column < SIDE && row < SIDE {
        Some(row * SIDE + column)
    } else {
        None
    }
}

/// A number for each state.
#[derive(Clone)]
pub struct StateValues(Vec<[f32; MOTIONS]>);

impl StateValues {
    pub fn new(mut value: impl FnMut(Cell, usize) -> f32) -> Self {
        let rows = offsets().map(|offset| std::array::from_fn(|motion| value(offset, motion)));
        Self(rows.collect())
    }

    pub fn at(&self, offset: Cell, motion: usize) -> f32 {
        offset_index(offset).map_or(0.0, |index| self.0[index][motion])
    }

    pub fn mean(&self, offset: Cell, motions: &MotionDistribution) -> f32 {
        motions
            .iter()
            .map(|entry| entry.chance * self.at(offset, entry.motion))
            .sum()
    }

    /// What to expect of this field 1, 2, 3 and more minutes later, while the diver stays.
    pub fn ahead<const MINUTES: usize>(&self) -> [Self; MINUTES] {
        let mut latest = self.clone();
        std::array::from_fn(|_| {
            latest = latest.one_minute_ahead();
            latest.clone()
        })
    }

    fn one_minute_ahead(&self) -> Self {
        let mut expected = self.clone();
        for (offset, values) in offsets().zip(&mut expected.0) {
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
                    by_phase[1],
                    arrivals.straight + diagonal * by_phase[2],
                    arrivals.diagonal / diagonal,
                ];
            }
        }
        expected
    }
}

struct Incentive {
    reward: f32,
    discount: f32,
}

pub struct Duel {
    pub contact: StateValues,
    /// The cost of each action, with good dodging after it.
    pub actions: [StateValues; ACTIONS],
    pub best: StateValues,
}

impl Duel {
    pub fn to_dodge(rule: PenaltyRule) -> Self {
        let no_incentive = |_| Incentive {
            reward: 0.0,
            discount: 1.0,
        };
        Self::solve(rule, ROUNDS, FORCED_ACTION, no_incentive)
    }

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

    /// `prospect` gives an offset's reward for a minute, and the weight of what follows a choice there.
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
        let under_way: [StateValues; 2] = minute_cost.ahead();

        let mut best = StateValues::new(|_, _| 0.0);
        let mut actions = std::array::from_fn(|_| best.clone());
        for _ in 0..rounds {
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

        let contacts = duel.contact.ahead();
        let [in_one, in_two] = contacts.map(|contact| contact.mean(offset, &oncoming));
        assert_eq!(in_one, 0.0);
        assert!((in_two - 0.79).abs() < 1e-6);
    }
}
