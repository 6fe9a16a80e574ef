//! Getting back to the boat before the dive ends.
//!
//! Three things work together. A [`Margin`] makes a diver turn home early enough to dodge on the
//! way. The [`slack_price`] makes her hurry when that spare time runs low. Finally,
//! [`cheapest_safe_step`] rules out any step after which she could not reach the boat.

use crate::pod::beliefs::worth::Totals;
use crate::pod::parameters::Parameters;
use crate::pod::steering::action::{ActionCosts, WAIT};
use isnork_snorkeler::{Cell, Direction, View};

/// A diver keeps half of her full spare time for the way home when all creatures' penalties,
/// divided by the ocean's cells, equal the price of this many minutes. With less danger she keeps
/// less, and with more she keeps nearly all of it.
const HALF_MARGIN_THREAT: f32 = 0.06;
/// With one dangerous moving creature in this many cells, or a denser swarm, a diver expects the
/// greatest delay from dodging on the way home. That delay is `margin_growth` spare minutes for
/// each minute of swimming.
const SWARM_CELLS: f32 = 85.0;
/// The least spare time that danger makes a diver keep for each minute of the swim home, as a
/// multiple of the parameter `margin_growth`.
const LEAST_DELAY: f32 = 0.13;
/// The extra spare time that a diver who avoids diagonal steps keeps for each minute of the swim
/// home, as a multiple of the parameter `margin_growth`.
const STRAIGHT_ONLY_DELAY: f32 = 0.5;
/// Minutes added to a diver's spare time in [`slack_price`], so that it never divides by zero.
const LEAST_SLACK: f32 = 2.0;

/// Which steps a diver expects to use on a long swim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Steps {
    /// She uses straight and diagonal steps.
    All,
    /// She uses only straight steps, because diagonal steps are too risky.
    StraightOnly,
}

/// The spare time that a diver keeps for dodging on the way home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margin {
    /// The spare minutes that she keeps wherever she is.
    pub minutes: f32,
    /// The further spare minutes that she keeps for each minute of swimming to the boat.
    pub growth: f32,
}

impl Margin {
    /// Returns the margin for the danger in `totals`. With no danger, the margin is zero.
    pub fn new(parameters: &Parameters, totals: &Totals, minute_price: f32, steps: Steps) -> Self {
        let threat = totals.threat();
        let danger_weight = threat / (threat + HALF_MARGIN_THREAT * minute_price);

        let mut delay = (totals.mover_density * SWARM_CELLS).min(1.0);
        if steps == Steps::StraightOnly {
            delay += STRAIGHT_ONLY_DELAY;
        }
        Self {
            minutes: parameters.return_margin * danger_weight,
            growth: parameters.margin_growth * danger_weight * (LEAST_DELAY + delay),
        }
    }

    /// Returns whether the diver can swim for `minutes_out`, then swim `minutes_home` to the boat,
    /// and still have this margin to spare.
    #[inline]
    pub fn allows(&self, view: &View, minutes_out: f32, minutes_home: f32) -> bool {
        let spare = self.minutes + self.growth * minutes_home;
        minutes_out + minutes_home + spare < view.minutes_left() as f32
    }
}

/// Returns the extra price of a minute on the way home, in points.
///
/// A diver needs spare time to dodge. The price therefore rises with the danger and with the
/// distance to the boat, and falls with the spare time that she has left.
pub fn slack_price(parameters: &Parameters, totals: &Totals, view: &View) -> f32 {
    let minutes_home = view.cell().minutes_to(Cell::BOAT);
    let slack = view.minutes_left().saturating_sub(minutes_home) as f32;
    parameters.slack_price * totals.threat() * minutes_home as f32 / (slack + LEAST_SLACK)
}

/// Returns the cheapest action after which the diver can still reach the boat: a step, or `None` to
/// wait.
///
/// If she has no time to wait and no step has a finite cost, she steps towards the boat. So no
/// error in the costs can strand her.
#[inline]
pub fn cheapest_safe_step(view: &View, costs: &ActionCosts) -> Option<Direction> {
    let mut best_step = view.cell().direction_to(Cell::BOAT);
    let mut best_cost = f32::INFINITY;
    if view.can_wait() {
        best_step = None;
        best_cost = costs[WAIT];
    }

    for (step, &cost) in Direction::ALL.into_iter().zip(costs) {
        if cost < best_cost && view.can_return_after(step, 0) {
            best_step = Some(step);
            best_cost = cost;
        }
    }
    best_step
}
