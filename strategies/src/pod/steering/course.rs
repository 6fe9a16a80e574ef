//! The way to a goal through open water, priced in happiness.

use crate::pod::geometry::{Point, point};
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::home;
use crate::pod::kernels::lanes::load;
use crate::pod::kernels::number::Number;
use crate::pod::steering::action::{ACTIONS, STEPS, WAIT};
use fearless_simd::{Simd, prelude::*};
use isnork_snorkeler::Cell;

/// The price of a minute at the goal, as a share of one on the way. It keeps her from fidgeting.
const IDLE_PRICE: f32 = 0.075;
/// The way's cost is mostly that of its steps. A little of the straight distance breaks ties in
/// favour of the straight line, and the two add up to just over 1, so that a step pays for itself.
const BY_STEPS: f32 = 0.9;
const AS_THE_CROW_FLIES: f32 = 0.14;

/// Places are offsets from the diver.
pub struct Course {
    pub target: Point,
    pub radius: f32,
    /// Of a minute on the way, and of one at the goal.
    pub price: f32,
    pub idle_price: f32,
    /// Of a straight step and a diagonal one: the risk from creatures out of sight, and in all.
    pub step_risks: [f32; 2],
    pub step_costs: [f32; 2],
    /// Of a cell along the longer axis, along the shorter, and as the crow flies.
    weights: [f32; 3],
}

impl Course {
    #[inline]
    pub fn new(situation: &Situation, goal: &Goal) -> Self {
        let Situation {
            context,
            view,
            costs,
            worth,
            ..
        } = *situation;
        let mut price = costs.pace + context.parameters.urgency * goal.rate;
        if matches!(goal.purpose, Purpose::Home | Purpose::Rest) {
            price += costs.idle_risk + home::slack_price(&context.parameters, &worth.totals, view);
        }
        let (x, y) = point(view.cell());
        Self::priced(
            (goal.target.0 - x, goal.target.1 - y),
            goal.radius,
            price,
            costs.step_risks,
        )
    }

    pub fn priced(target: Point, radius: f32, price: f32, step_risks: [f32; 2]) -> Self {
        let step_costs = [2.0 * price + step_risks[0], 3.0 * price + step_risks[1]];
        let [straight, diagonal] = step_costs;
        Self {
            target,
            radius,
            price,
            idle_price: IDLE_PRICE * price,
            step_risks,
            step_costs,

            weights: [
                BY_STEPS * straight,
                BY_STEPS * (diagonal - straight).min(straight),
                AS_THE_CROW_FLIES * straight,
            ],
        }
    }

    /// The same way, with time at `share` of its price.
    pub fn discounted(&self, share: f32) -> Self {
        Self::priced(
            self.target,
            self.radius,
            self.price * share,
            self.step_risks,
        )
    }

    /// The cost of reaching the goal from an offset. Any miss costs a whole step more, or she
    /// would wait just short of it.
    #[inline(always)]
    pub fn to_go_from<N: Number>(&self, east: N, north: N) -> N {
        let (across, up) = (
            (east - self.target.0).magnitude(),
            (north - self.target.1).magnitude(),
        );
        let distance = (across * across + up * up).root();
        let cost = across.larger(up) * self.weights[0]
            + across.smaller(up) * self.weights[1]
            + distance * self.weights[2];
        distance.if_above(
            self.radius,
            cost * (distance - self.radius) / distance + self.step_costs[0],
        )
    }

    #[inline]
    pub fn to_go(&self, offset: Cell) -> f32 {
        self.to_go_from(offset.x as f32, offset.y as f32)
    }

    /// The cost of each action and of the way on from there, with no danger in sight.
    #[inline(always)]
    pub fn costs<S: Simd>(&self, simd: S) -> [f32; ACTIONS] {
        let (east, north) = (load(simd, &STEPS[0], 0), load(simd, &STEPS[1], 0));
        let to_go = self.to_go_from(east, north).to_array();
        let [straight, diagonal] = [0, 1].map(|action| self.action_cost(action));
        std::array::from_fn(|action| match action {
            WAIT => self.action_cost(WAIT) + self.to_go(Cell::BOAT),
            _ => to_go[action] + if action % 2 == 0 { straight } else { diagonal },
        })
    }

    /// The cost of the time that an action takes, and of its risk from creatures out of sight.
    #[inline]
    pub fn action_cost(&self, action: usize) -> f32 {
        let (east, north) = self.target;
        let price = if east * east + north * north > self.radius * self.radius {
            self.price
        } else {
            self.idle_price
        };
        if action == WAIT {
            price
        } else {
            price * (2 + action % 2) as f32 + self.step_risks[action % 2]
        }
    }
}
