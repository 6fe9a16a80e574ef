//! Getting home: the time to keep in hand, the price of having too little, and the last word on
//! every step.

use crate::pod::beliefs::worth::Totals;
use crate::pod::parameters::Parameters;
use crate::pod::steering::action::{ACTIONS, WAIT};
use isnork_snorkeler::{Cell, Direction, View};

/// The penalties per cell, in minutes' worth of happiness, at which she keeps half of the margin.
const TRIFLING_THREAT: f32 = 0.06;
/// Cells of water for each moving danger, at and below which the way home is as slow as it gets.
const SWARM_CELLS: f32 = 85.0;
/// How much slower than in open water the way home is, beside a swarm's 1: with any danger at
/// all, and without diagonal steps.
const LEAST_DELAY: f32 = 0.13;
const STRAIGHT_ONLY_DELAY: f32 = 0.5;
/// Minutes added to her slack, so that its price stays finite when she has none.
const LEAST_SLACK: f32 = 2.0;

/// The time to keep in hand for dodging on the way home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margin {
    pub minutes: f32,
    /// Further minutes, for each minute from the boat.
    pub growth: f32,
}

impl Margin {
    /// `pace` is the price of a minute.
    pub fn new(
        parameters: &Parameters,
        totals: &Totals,
        pace: f32,
        is_straight_only: bool,
    ) -> Self {
        let danger_weight = totals.threat() / (totals.threat() + TRIFLING_THREAT * pace);
        let delay = (totals.swarm_density * SWARM_CELLS).min(1.0)
            + if is_straight_only {
                STRAIGHT_ONLY_DELAY
            } else {
                0.0
            };
        Self {
            minutes: parameters.return_margin * danger_weight,
            growth: parameters.margin_growth * danger_weight * (LEAST_DELAY + delay),
        }
    }

    /// Whether she can spend `minutes` to get somewhere that is `home` minutes from the boat.
    #[inline]
    pub fn allows(&self, view: &View, minutes: f32, home: f32) -> bool {
        minutes + home + (self.minutes + self.growth * home) < view.minutes_left() as f32
    }
}

/// What a lost minute costs on the way home, where slack is what lets her dodge.
pub fn slack_price(parameters: &Parameters, totals: &Totals, view: &View) -> f32 {
    let home = view.cell().minutes_to(Cell::BOAT);
    let slack = view.minutes_left().saturating_sub(home) as f32;
    parameters.slack_price * totals.threat() * home as f32 / (slack + LEAST_SLACK)
}

/// The cheapest action from which the boat is in reach. The step towards the boat is always
/// allowed, whatever the costs have come to.
#[inline]
pub fn cheapest_safe_step(view: &View, costs: &[f32; ACTIONS]) -> Option<Direction> {
    let mut best = (f32::INFINITY, view.cell().direction_to(Cell::BOAT));
    if view.can_wait() {
        best = (costs[WAIT], None);
    }
    for (step, &cost) in Direction::ALL.into_iter().zip(costs) {
        if cost < best.0 && view.can_return_after(step, 0) {
            best = (cost, Some(step));
        }
    }
    best.1
}
