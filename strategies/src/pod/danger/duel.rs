//! The duel of one diver and one moving creature, solved by value iteration.
//!
//! A state is the creature's offset from the diver and its gait: its last heading, and the
//! minutes since it arrived. Costs are in penalties.

use crate::pod::steering::action::{ACTIONS, outcome};

use creatures::turn_probability;
use isnork_snorkeler::{Cell, Direction, Sight};

/// The largest offset, along each axis. A creature further off is harmless.
pub const REACH: i32 = 6;
pub const SIDE: usize = 2 * REACH as usize + 1;
/// A creature has been in its cell for 0, 1 or 2 minutes.
pub const PHASES: usize = 3;
const GAITS: usize = 8 * PHASES;
/// Enough rounds for the costs to settle.
const SWEEPS: usize = 14;
/// The chance that something else forces her hand. It is why she keeps some distance.
const FORCED_MOVE: f32 = 0.05;

/// What a minute with a prize in sight is worth to the squad, in penalties.
const SIGHT_REWARD: f32 = 0.003;
/// The weight of what follows each choice. Out of sight it is less, since the duel is solved as
/// though she always knew where the creature is.
const KEPT_IN_SIGHT: f32 = 0.96;
const KEPT_OUT_OF_SIGHT: f32 = 0.85;

pub fn offsets() -> impl Iterator<Item = Cell> {
    (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Cell::new(x, y)))
}

/// The place of an offset in [`offsets`].
#[inline]
pub fn place(offset: Cell) -> Option<usize> {
    let (x, y) = ((offset.x + REACH) as usize, (offset.y + REACH) as usize);
    (x < SIDE && y < SIDE).then(|| y * SIDE + x)
}

/// The chance that a creature's next step is diagonal, so that it stays a third minute.
fn diagonal_chance(heading: Direction) -> f32 {
    let diagonals = Direction::ALL.into_iter().filter(|next| next.is_diagonal());
    diagonals
        .map(|next| turn_probability(heading, next) as f32)
        .sum()
}

/// The gaits that fit what is known of a creature, with their chances.
pub struct Gaits(Vec<(usize, f32)>);

impl Gaits {
    pub fn given(heading: Option<Direction>, phase: Option<usize>) -> Self {
        let fitting = (0..GAITS).filter(|gait| {
            heading.is_none_or(|known| known.index() == gait / PHASES)
                && phase.is_none_or(|known| known == gait % PHASES)
        });
        let weight = |gait: usize| {
            if gait % PHASES == 2 {
                diagonal_chance(Direction::ALL[gait / PHASES])
            } else {
                1.0
            }
        };
        let total: f32 = fitting.clone().map(weight).sum();
        Self(fitting.map(|gait| (gait, weight(gait) / total)).collect())
    }
}

/// A number for each state.
#[derive(Clone)]
pub struct Field(Vec<[f32; GAITS]>);

impl Field {
    pub fn new(mut value: impl FnMut(Cell, usize) -> f32) -> Self {
        Self(
            offsets()
                .map(|offset| std::array::from_fn(|gait| value(offset, gait)))
                .collect(),
        )
    }

    pub fn at(&self, offset: Cell, gait: usize) -> f32 {
        place(offset).map_or(0.0, |place| self.0[place][gait])
    }

    pub fn mean(&self, offset: Cell, gaits: &Gaits) -> f32 {
        gaits
            .0
            .iter()
            .map(|&(gait, chance)| chance * self.at(offset, gait))
            .sum()
    }

    /// What to expect of this field 1, 2, 3 and more minutes later, while the diver stays.
    pub fn ahead<const MINUTES: usize>(&self) -> [Self; MINUTES] {
        let mut latest = self.clone();
        std::array::from_fn(|_| {
            latest = latest.a_minute_ahead();
            latest.clone()
        })
    }

    fn a_minute_ahead(&self) -> Self {
        let mut expected = self.clone();
        for (offset, gaits) in offsets().zip(&mut expected.0) {
            let on_arrival =
                Direction::ALL.map(|step| self.at(offset.step(step), step.index() * PHASES));
            for (heading, phases) in Direction::ALL
                .into_iter()
                .zip(gaits.as_chunks_mut::<PHASES>().0)
            {
                let mut arriving = [0.0; 2];
                for step in Direction::ALL {
                    arriving[usize::from(step.is_diagonal())] +=
                        turn_probability(heading, step) as f32 * on_arrival[step.index()];
                }
                let diagonal = diagonal_chance(heading);
                *phases = [
                    phases[1],
                    arriving[0] + diagonal * phases[2],
                    arriving[1] / diagonal,
                ];
            }
        }
        expected
    }
}

pub struct Duel {
    /// 1 where the creature is too close.
    pub contact: Field,
    /// The cost of each action, with good dodging after it.
    pub actions: [Field; ACTIONS],
    /// The cost of good dodging.
    pub best: Field,
}

impl Duel {
    /// The duel in which she wants only to keep clear.
    pub fn to_dodge(costs_every_minute: bool) -> Self {
        Self::solve(costs_every_minute, SWEEPS, FORCED_MOVE, |_| (0.0, 1.0))
    }

    /// The duel in which she wants to keep clear, and to keep the creature in sight.
    pub fn to_follow(costs_every_minute: bool, sight: Sight) -> Self {
        let prospect = |offset| {
            if sight.reaches(Cell::BOAT, offset) {
                (SIGHT_REWARD, KEPT_IN_SIGHT)
            } else {
                (0.0, KEPT_OUT_OF_SIGHT)
            }
        };
        Self::solve(costs_every_minute, 2 * SWEEPS, 0.0, prospect)
    }

    /// `prospect` gives an offset's reward for a minute, and the weight of what follows a choice there.
    fn solve(
        costs_every_minute: bool,
        sweeps: usize,
        forced: f32,
        prospect: impl Fn(Cell) -> (f32, f32),
    ) -> Self {
        let contact = Field::new(|offset, _| f32::from(offset.is_too_close_to(Cell::BOAT)));
        let minute = Field::new(|offset, gait| contact.at(offset, gait) - prospect(offset).0);
        let under_way: [Field; 2] = minute.ahead();
        let mut best = Field::new(|_, _| 0.0);
        let mut actions = std::array::from_fn(|_| best.clone());
        for _ in 0..sweeps {
            let on_arrival: [Field; 3] = Field::new(|offset, gait| {
                minute.at(offset, gait) + prospect(offset).1 * best.at(offset, gait)
            })
            .ahead();
            actions = std::array::from_fn(|action| {
                let (shift, minutes) = outcome(action);
                let last = minutes as usize - 1;
                Field::new(|offset, gait| {
                    let before: f32 = under_way[..last]
                        .iter()
                        .map(|field| field.at(offset, gait))
                        .sum();
                    let cost = before + on_arrival[last].at(offset - shift, gait);
                    // A penalty that is paid once leaves nothing to fear after contact.
                    if costs_every_minute {
                        cost
                    } else {
                        cost.min(1.0 - contact.at(offset, gait))
                    }
                })
            });
            best = Field::new(|offset, gait| {
                let costs = actions.iter().map(|field: &Field| field.at(offset, gait));
                (1.0 - forced) * costs.clone().fold(f32::MAX, f32::min)
                    + forced * costs.sum::<f32>() / ACTIONS as f32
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
    fn a_creature_that_has_just_come_two_cells_off_is_outswum_but_not_outwaited() {
        let duel = Duel::to_dodge(true);
        let oncoming = Gaits::given(Some(Direction::West), Some(0));
        let cost = |action: usize| duel.actions[action].mean(Cell::new(2, 0), &oncoming);
        let (flee, meet) = (cost(Direction::West.index()), cost(Direction::East.index()));
        assert!(
            flee < 0.5 && cost(WAIT) > 2.0 && meet > 2.0,
            "{flee} {} {meet}",
            cost(WAIT)
        );

        let [in_one, in_two] = duel
            .contact
            .ahead()
            .map(|field| field.mean(Cell::new(2, 0), &oncoming));
        assert!(in_one == 0.0 && (in_two - 0.79).abs() < 1e-6);
    }
}
