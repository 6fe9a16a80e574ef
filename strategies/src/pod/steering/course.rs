//! The cost, in points, of swimming to a goal through open water.
//!
//! Time has a price, so a longer way costs more. Steering adds the risk from known creatures to
//! these costs, and so weighs a detour against a danger.

use crate::pod::geometry::Point;
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::home;
use crate::pod::kernels::lanes::load;
use crate::pod::kernels::number::Number;
use crate::pod::steering::action::{ActionCosts, PerStep, STEP_X, STEP_Y, WAIT};
use fearless_simd::{Simd, prelude::*};
use isnork_snorkeler::{Cell, Direction};

/// The price of a minute at the goal, as a share of the price on the way. It is above 0 so that the
/// diver prefers a short wait to a needless step.
const IDLE_PRICE: f32 = 0.075;
/// The estimated cost of the remaining way to a target includes the cost of its steps, multiplied
/// by this weight.
const STEPS_WEIGHT: f32 = 0.9;
/// The weight of the straight-line distance in the cost of the remaining way. Many paths take the
/// same time, and this term favours the straightest. The two weights add up to just over 1, so a
/// step towards the goal saves slightly more than it costs.
const DISTANCE_WEIGHT: f32 = 0.14;

/// A target to swim to, with the prices of getting there.
pub struct Course {
    /// The target, as an offset from the diver.
    pub target: Point,
    /// The distance from the target, in cells, within which the diver has arrived.
    pub radius: f32,
    /// The price of a minute on the way.
    pub price: f32,
    /// The price of a minute once the diver has arrived.
    pub idle_price: f32,
    /// What a step risks from unknown creatures.
    pub step_risks: PerStep,
    /// The whole cost of a step on the way: its time and its risk.
    pub step_costs: PerStep,
    /// The cost of each cell of the remaining way along the axis on which the target is further.
    long_axis_cost: f32,
    /// The cost of each cell of the remaining way along the other axis.
    short_axis_cost: f32,
    /// The cost of each cell of the remaining straight-line distance.
    distance_cost: f32,
}

impl Course {
    /// Returns the course to `goal`. A rewarding goal raises the price of time, and so does the
    /// danger on the way to the boat.
    #[inline]
    pub fn to_goal(situation: &Situation, goal: &Goal) -> Self {
        let (view, costs) = (situation.view, situation.costs);
        let parameters = &situation.context.parameters;

        let mut price = costs.minute_price + parameters.urgency * goal.rate;
        if matches!(goal.purpose, Purpose::Home | Purpose::Rest) {
            let slack_price = home::slack_price(parameters, &situation.worth.totals, view);
            price += costs.exposure_risk + slack_price;
        }
        let target = goal.target - view.cell().into();
        Self::new(target, goal.radius, price, costs.step_risks)
    }

    /// Returns the course to within `radius` of `target`, on which a minute costs `price`.
    pub fn new(target: Point, radius: f32, price: f32, step_risks: PerStep) -> Self {
        let straight = 2.0 * price + step_risks.straight;
        let diagonal = 3.0 * price + step_risks.diagonal;
        // A cell along the shorter axis turns a straight step into a diagonal step, or adds a
        // straight step if that is cheaper.
        let sideways = (diagonal - straight).min(straight);
        Self {
            target,
            radius,
            price,
            idle_price: IDLE_PRICE * price,
            step_risks,
            step_costs: PerStep { straight, diagonal },
            long_axis_cost: STEPS_WEIGHT * straight,
            short_axis_cost: STEPS_WEIGHT * sideways,
            distance_cost: DISTANCE_WEIGHT * straight,
        }
    }

    /// Returns the same course, with the price of time multiplied by `share`.
    pub fn discounted(&self, share: f32) -> Self {
        let price = self.price * share;
        Self::new(self.target, self.radius, price, self.step_risks)
    }

    /// Returns the cost of the remaining way from the offset (`x`, `y`), or from a SIMD vector of
    /// offsets.
    ///
    /// The cost is 0 within the radius of the target. Anywhere else it includes one extra step, or
    /// the diver would wait just outside the radius, where little is left to save.
    #[inline(always)]
    pub fn cost_to_go_from<N: Number>(&self, x: N, y: N) -> N {
        let across = (x - self.target.x).magnitude();
        let up = (y - self.target.y).magnitude();
        let distance = (across * across + up * up).square_root();

        let to_centre = across.larger(up) * self.long_axis_cost
            + across.smaller(up) * self.short_axis_cost
            + distance * self.distance_cost;
        let to_rim = to_centre * (distance - self.radius) / distance;
        distance.if_above(self.radius, to_rim + self.step_costs.straight)
    }

    /// Returns the cost of the remaining way from the cell at `offset` from the diver.
    #[inline]
    pub fn cost_to_go(&self, offset: Cell) -> f32 {
        self.cost_to_go_from(offset.x as f32, offset.y as f32)
    }

    /// Returns the cost of each action plus the cost of the remaining way after it. Known creatures
    /// are not counted.
    #[inline(always)]
    pub fn costs<S: Simd>(&self, simd: S) -> ActionCosts {
        let (x, y) = (load(simd, &STEP_X, 0), load(simd, &STEP_Y, 0));
        let after_step = self.cost_to_go_from(x, y).to_array();
        std::array::from_fn(|action| {
            let to_go = if action == WAIT {
                self.cost_to_go(Cell::BOAT)
            } else {
                after_step[action]
            };
            to_go + self.action_cost(action)
        })
    }

    /// Returns the cost of the time that `action` takes, plus its risk from unknown creatures.
    #[inline]
    pub fn action_cost(&self, action: usize) -> f32 {
        let is_on_the_way = self.target.length_squared() > self.radius * self.radius;
        let price = if is_on_the_way {
            self.price
        } else {
            self.idle_price
        };
        match Direction::ALL.get(action) {
            Some(&step) => price * step.minutes() as f32 + self.step_risks.of(step),
            None => price,
        }
    }
}
