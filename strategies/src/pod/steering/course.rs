//! The way to a goal through open water, priced in happiness.

use crate::pod::geometry::Point;
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::home;
use crate::pod::kernels::lanes::load;
use crate::pod::kernels::number::Number;
use crate::pod::steering::action::{ActionCosts, PerStep, STEP_X, STEP_Y, WAIT};
use fearless_simd::{Simd, prelude::*};
use isnork_snorkeler::{Cell, Direction};

/// The price of a minute at the goal, as a share of one on the way. It keeps her from fidgeting.
const IDLE_PRICE: f32 = 0.075;
/// The way's cost is mostly that of its steps. A little of the straight distance breaks ties in
/// favour of the straight line, and the two add up to just over 1, so that a step pays for itself.
const STEPS_WEIGHT: f32 = 0.9;
const DISTANCE_WEIGHT: f32 = 0.14;

/// Places are offsets from the diver.
pub struct Course {
    pub target: Point,
    pub radius: f32,
    /// Of a minute on the way, and of one at the goal.
    pub price: f32,
    pub idle_price: f32,
    pub step_risks: PerStep,
    pub step_costs: PerStep,
    long_axis_cost: f32,
    short_axis_cost: f32,
    distance_cost: f32,
}

impl Course {
    /// The cost of the time that an action takes, and of its risk from creatures out of sight.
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

    pub fn new(target: Point, radius: f32, price: f32, step_risks: PerStep) -> Self {
        let straight = 2.0 * price + step_risks.straight;
        let diagonal = 3.0 * price + step_risks.diagonal;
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

    /// The same way, with time at `share` of its price.
    pub fn discounted(&self, share: f32) -> Self {
        let price = self.price * share;
        Self::new(self.target, self.radius, price, self.step_risks)
    }

    /// The cost of reaching the goal from an offset. Any miss costs a whole step more, or she
    /// would wait just short of it.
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

    #[inline]
    pub fn cost_to_go(&self, offset: Cell) -> f32 {
        self.cost_to_go_from(offset.x as f32, offset.y as f32)
    }

    /// The cost of each action and of the way on from there, with no danger in sight.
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
