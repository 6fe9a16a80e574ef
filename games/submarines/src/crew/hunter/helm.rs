//! The hunter's CONN tries every legal course a few turns deep. It seeks a line of fire at its
//! favourite range, and keeps off the cells where torpedoes may land.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::tracker::{Density, Threat, Tracker};
use super::{Settings, best};
use crate::{Cell, Heading, Order, Pose, View, board::CELLS, rules::TORPEDO_TURNS};

const PLAN_TURNS: u32 = 4;
const ORDERS: [Order; 4] = [Order::Idle, Order::Move, Order::Left, Order::Right];

pub(super) fn steer(
    view: &View,
    tracker: &Tracker,
    settings: &Settings,
    random: &mut ChaCha8Rng,
) -> Option<Order> {
    let enemies = tracker.forecast(TORPEDO_TURNS);
    let mut planner = Planner {
        settings,
        enemies,
        threats: &tracker.threats,
        now: view.turn(),
        stalking: [None; CELLS],
    };
    best(ORDERS.into_iter().filter_map(|order| {
        let pose = order.steer(view.pose(), view.last_order()).ok()?;
        Some((
            order,
            planner.worth(pose, order, 0) + settings.caprice * random.random::<f32>(),
        ))
    }))
}

struct Planner<'a> {
    settings: &'a Settings,
    enemies: Density,
    threats: &'a [Threat],
    now: u32,
    stalking: [Option<f32>; CELLS],
}

impl Planner<'_> {
    /// The worth of reaching `pose` by `order`, `step` turns from now, and of the best course on.
    fn worth(&mut self, pose: Pose, order: Order, step: u32) -> f32 {
        let shot = pose
            .ahead()
            .skip(1)
            .map(|cell| self.enemies[cell.index()])
            .fold(0.0, f32::max);
        let landing = self
            .threats
            .iter()
            .filter(|threat| threat.due == self.now + step);
        let danger: f32 = landing.map(|threat| self.danger(threat, pose.cell)).sum();
        let here = shot + self.stalking(pose.cell) - self.settings.caution * danger;

        let later = if step + 1 == PLAN_TURNS {
            // Turning round takes longer than a plan, so what lies ahead at its end counts too.
            self.stalking(pose.ahead().take(2).last().unwrap_or(pose.cell))
        } else {
            let onward =
                |next: Order| Some(self.worth(next.steer(pose, Some(order)).ok()?, next, step + 1));
            ORDERS
                .into_iter()
                .filter_map(onward)
                .fold(f32::MIN, f32::max)
        };
        here + self.settings.patience * later
    }

    /// How near `cell` is to the favourite range from the enemies.
    fn stalking(&mut self, cell: Cell) -> f32 {
        *self.stalking[cell.index()].get_or_insert_with(|| {
            let off_range = |other: Cell| {
                (f32::from(cell.distance(other)) - self.settings.stalking_range).abs()
            };
            let nearness: f32 = Cell::all()
                .map(|other| self.enemies[other.index()] / (1.0 + off_range(other)))
                .sum();
            self.settings.stalking_weight * nearness
        })
    }

    /// The chance that the torpedo lands on `cell`, whether it was aimed at us or fired blind.
    fn danger(&self, threat: &Threat, cell: Cell) -> f32 {
        let line = |heading| {
            Pose {
                cell: threat.origin,
                heading,
            }
            .ahead()
        };
        let Some(heading) = Heading::ALL
            .into_iter()
            .find(|&heading| line(heading).any(|on| on == cell))
        else {
            return 0.0;
        };
        let blind = threat.headings[heading.index()] / line(heading).count() as f32;
        let aimed = match cell.distance(threat.our_cell) {
            0 => 1.0,
            1 => 0.5,
            _ => 0.0,
        };
        self.settings.aimed_share * aimed + (1.0 - self.settings.aimed_share) * blind
    }
}
