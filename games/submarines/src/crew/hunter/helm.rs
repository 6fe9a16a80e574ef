//! Chooses the orders of the hunter's CONN, by searching every legal course a few turns ahead.
//!
//! A course scores well if it points the submarine at likely enemy cells, keeps the preferred
//! distance from the enemies, and avoids the cells where torpedoes may detonate. Scores are on a
//! scale where a shot that is certain to hit is worth 1.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::tracker::{Density, Threat, Tracker};
use super::{Settings, best};
use crate::{Cell, Heading, Order, Pose, View, board::CELLS, rules::TORPEDO_TURNS};

/// The depth of the search, in turns.
const PLAN_TURNS: u32 = 4;
const ORDERS: [Order; 4] = [Order::Idle, Order::Move, Order::Left, Order::Right];

/// Chooses the steering order, by scoring every legal sequence of orders for the next few turns and
/// returning the first order of the best sequence. A small random amount is added to each first
/// order's score, which makes the submarine harder to predict.
pub(super) fn steer(
    view: &View,
    tracker: &Tracker,
    settings: &Settings,
    random: &mut ChaCha8Rng,
) -> Option<Order> {
    let mut planner = Planner {
        settings,
        enemies: tracker.forecast(TORPEDO_TURNS),
        threats: &tracker.threats,
        now: view.turn(),
        range_scores: [None; CELLS],
    };
    best(ORDERS.into_iter().filter_map(|order| {
        let pose = order.steer(view.pose(), view.last_order()).ok()?;
        let noise = settings.caprice * random.random::<f32>();
        Some((order, planner.score(pose, order, 0) + noise))
    }))
}

/// The inputs and the cache of one look-ahead search for the best steering order.
struct Planner<'a> {
    settings: &'a Settings,
    /// Where the enemies are expected to be when a torpedo that is fired now detonates.
    enemies: Density,
    threats: &'a [Threat],
    /// The current turn.
    now: u32,
    /// A cache of [`Planner::range_score`] for each cell.
    range_scores: [Option<f32>; CELLS],
}

impl Planner<'_> {
    /// Scores the submarine's arrival at `pose` by `order`, `step` turns from now. The score
    /// rewards a likely shot and the preferred distance from enemies, and penalises danger from
    /// torpedoes. It includes the discounted score of the best orders that can follow.
    fn score(&mut self, pose: Pose, order: Order, step: u32) -> f32 {
        // The nearest cell is skipped because the hunter's TORPEDO never fires at it.
        let best_shot = pose
            .ahead()
            .skip(1)
            .map(|cell| self.enemies[cell.index()])
            .fold(0.0, f32::max);
        let danger: f32 = self
            .threats
            .iter()
            .filter(|threat| threat.due == self.now + step)
            .map(|threat| self.danger(threat, pose.cell))
            .sum();
        let here = best_shot + self.range_score(pose.cell) - self.settings.caution * danger;

        let later = if step + 1 == PLAN_TURNS {
            // Turning round takes more turns than the search covers, so the final heading matters.
            // It is scored by the cell that lies two steps ahead.
            self.range_score(pose.ahead().take(2).last().unwrap_or(pose.cell))
        } else {
            self.best_continuation(pose, order, step + 1)
        };
        here + self.settings.patience * later
    }

    /// Returns the best score among the orders that are legal from `pose` after `last_order`.
    fn best_continuation(&mut self, pose: Pose, last_order: Order, step: u32) -> f32 {
        let mut best = f32::MIN;
        for order in ORDERS {
            if let Ok(next_pose) = order.steer(pose, Some(last_order)) {
                best = best.max(self.score(next_pose, order, step));
            }
        }
        best
    }

    /// Returns the reward for being on `cell`, which is greatest when the enemies are at the
    /// preferred distance from the cell.
    fn range_score(&mut self, cell: Cell) -> f32 {
        *self.range_scores[cell.index()].get_or_insert_with(|| {
            let range_error = |other: Cell| {
                (f32::from(cell.distance(other)) - self.settings.stalking_range).abs()
            };
            let nearness: f32 = Cell::all()
                .map(|other| self.enemies[other.index()] / (1.0 + range_error(other)))
                .sum();
            self.settings.stalking_weight * nearness
        })
    }

    /// Estimates the chance that the enemy torpedo `threat` detonates on `cell`. The estimate is a
    /// weighted mean of two cases: the torpedo was aimed at our submarine, or at a random cell
    /// ahead of the enemy.
    fn danger(&self, threat: &Threat, cell: Cell) -> f32 {
        let line_of_fire = |heading| {
            let firer = Pose {
                cell: threat.origin,
                heading,
            };
            firer.ahead()
        };
        let Some(heading) = Heading::ALL
            .into_iter()
            .find(|&heading| line_of_fire(heading).any(|target| target == cell))
        else {
            return 0.0;
        };

        // A blind shot is equally likely to land on any cell ahead of the firer.
        let blind = threat.headings[heading.index()] / line_of_fire(heading).count() as f32;
        // An aimed shot lands where we were when it was fired, or else next to that cell.
        let aimed = match cell.distance(threat.our_cell) {
            0 => 1.0,
            1 => 0.5,
            _ => 0.0,
        };
        self.settings.aimed_share * aimed + (1.0 - self.settings.aimed_share) * blind
    }
}
