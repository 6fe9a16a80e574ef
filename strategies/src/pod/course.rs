//! The way to a goal through open water, priced in happiness.

use super::action::WAIT;
use super::goal::{Goal, Purpose, Situation};
use super::point::{Point, point};
use fearless_simd::{Simd, f32x8, prelude::*};
use isnork_snorkeler::Cell;

/// Places are offsets from the diver.
pub(super) struct Course {
    pub(super) target: Point,
    pub(super) radius: f32,
    /// Of a minute on the way, and of one at the goal.
    pub(super) price: f32,
    pub(super) idle_price: f32,
    /// Of a straight step and a diagonal one: the risk from creatures out of sight, and in all.
    pub(super) step_risks: [f32; 2],
    pub(super) step_costs: [f32; 2],
    /// Of a cell along the longer axis, along the shorter, and as the crow flies.
    weights: [f32; 3],
}

impl Course {
    pub(super) fn new(situation: &Situation, goal: &Goal) -> Self {
        let Situation {
            lore,
            view,
            costs,
            worth,
            ..
        } = *situation;
        let mut price = costs.pace + lore.knobs.urgency * goal.rate;
        if matches!(goal.purpose, Purpose::Home | Purpose::Rest) {
            // Slack is what lets her dodge on the way home.
            let home = view.cell().minutes_to(Cell::BOAT);
            let slack = view.minutes_left().saturating_sub(home) as f32;
            let threat = worth.totals.moving_threat + worth.totals.fixed_threat;
            price +=
                costs.idle_risk + lore.knobs.slack_price * threat * home as f32 / (slack + 2.0);
        }
        let (x, y) = point(view.cell());
        Self::priced(
            (goal.target.0 - x, goal.target.1 - y),
            goal.radius,
            price,
            costs.step_risks,
        )
    }

    pub(super) fn priced(target: Point, radius: f32, price: f32, step_risks: [f32; 2]) -> Self {
        let step_costs = [2.0 * price + step_risks[0], 3.0 * price + step_risks[1]];
        let [straight, diagonal] = step_costs;
        Self {
            target,
            radius,
            price,
            idle_price: 0.05 * price,
            step_risks,
            step_costs,
            // A little of the straight distance breaks ties in favour of the straight line.
            weights: [
                0.9 * straight,
                0.9 * (diagonal - straight).min(straight),
                0.12 * straight,
            ],
        }
    }

    /// The cost of reaching the goal from `offset`. Any miss costs a whole step more, or she
    /// would wait just short of it.
    #[inline]
    pub(super) fn to_go(&self, offset: Cell) -> f32 {
        let (x, y) = point(offset);
        let (across, up) = ((x - self.target.0).abs(), (y - self.target.1).abs());
        let (longer, shorter) = if across > up {
            (across, up)
        } else {
            (up, across)
        };
        let distance = (across * across + up * up).sqrt();
        let cost =
            longer * self.weights[0] + shorter * self.weights[1] + distance * self.weights[2];
        if distance > self.radius {
            cost * (distance - self.radius) / distance + self.step_costs[0]
        } else {
            0.0
        }
    }

    /// [`Self::to_go`] for eight offsets.
    #[inline(always)]
    pub(super) fn to_go_lanes<S: Simd>(&self, east: f32x8<S>, north: f32x8<S>) -> f32x8<S> {
        let (across, up) = ((east - self.target.0).abs(), (north - self.target.1).abs());
        let distance = (across * across + up * up).sqrt();
        let cost = across.max(up) * self.weights[0]
            + across.min(up) * self.weights[1]
            + distance * self.weights[2];
        let outside = cost * (distance - self.radius) / distance.max(1e-6) + self.step_costs[0];
        distance
            .simd_gt(self.radius)
            .select(outside, distance * 0.0)
    }

    /// The cost of the time that an action takes, and of its risk from creatures out of sight.
    #[inline]
    pub(super) fn action_cost(&self, action: usize) -> f32 {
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
