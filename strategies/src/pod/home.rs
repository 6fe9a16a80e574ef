//! Getting home: the time to keep in hand, the price of having too little, and the last word on
//! every step.

use crate::pod::beliefs::worth::Totals;
use crate::pod::parameters::Parameters;
use crate::pod::steering::action::{ActionCosts, WAIT};
use isnork_snorkeler::{Cell, Direction, View};

/// The penalties per cell, in minutes' worth of happiness, at which she keeps half of the margin.
const HALF_MARGIN_THREAT: f32 = 0.06;
/// Cells of water for each moving danger, at and below which the way home is as slow as it gets.
const SWARM_CELLS: f32 = 85.0;
/// How much slower than in open water the way home is, beside a swarm's 1: with any danger at
/// all, and without diagonal steps.
const LEAST_DELAY: f32 = 0.13;
const STRAIGHT_ONLY_DELAY: f32 = 0.5;
/// Minutes added to her slack, so that its price stays finite when she has none.
const LEAST_SLACK: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Steps {
    All,
    StraightOnly,
}

/// The time to keep in hand for dodging on the way home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margin {
    pub minutes: f32,
    /// Further minutes, for each minute from the boat.
    pub growth: f32,
}

impl Margin {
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

    /// Whether she can spend `minutes` to get somewhere that is `home` minutes from the boat.
    #[inline]
    pub fn allows(&self, view: &View, minutes_out: f32, minutes_home: f32) -> bool {
        let spare = self.minutes + self.growth * minutes_home;
        minutes_out + minutes_home + spare < view.minutes_left() as f32
    }
}

/// What a lost minute costs on the way home, where slack is what lets her dodge.
pub fn slack_price(parameters: &Parameters, totals: &Totals, view: &View) -> f32 {
    let minutes_home = view.cell().minutes_to(Cell::BOAT);
    let slack = view.minutes_left().saturating_sub(minutes_home) as f32;
    parameters.slack_price * totals.threat() * minutes_home as f32 / (slack + LEAST_SLACK)
}

/// The cheapest action from which the boat is in reach. The step towards the boat is always
/// allowed, whatever the costs have come to.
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
