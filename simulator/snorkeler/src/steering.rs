//! A ready-made way for a strategy to choose its steps.

use crate::{Briefing, Cell, Direction, View};

/// Chooses steps that lead towards a goal, avoid the dangerous creatures in sight, and always leave
/// time to return to the boat.
#[derive(Clone, Debug)]
pub struct Steering {
    briefing: Briefing,
    danger_radius: f64,
    caution: f64,
}

impl Steering {
    /// Returns a steering that avoids cells within `danger_radius` cells of a dangerous creature.
    ///
    /// `caution` sets how long a detour is worth taking. A cell that lies x cells inside the radius
    /// counts as `caution` × x² extra minutes of travel.
    pub fn new(briefing: &Briefing, danger_radius: f64, caution: f64) -> Self {
        Self {
            briefing: briefing.clone(),
            danger_radius,
            caution,
        }
    }

    /// Returns the cost of being in `cell`, expressed as the minutes of detour that it would be
    /// worth to avoid the cell.
    ///
    /// The cost is summed over the dangerous creatures in `view`. It is 0 on the boat's cell if the
    /// rules make the boat a shelter.
    #[inline]
    pub fn unease(&self, view: &View, cell: Cell) -> f64 {
        if cell == Cell::BOAT && self.briefing.setting().rules().boat_shelters() {
            return 0.0;
        }

        let squared_depths: f64 = view
            .creatures()
            .iter()
            .filter(|creature| self.briefing.species()[creature.species].dangerous)
            .map(|creature| {
                let distance = f64::from(cell.distance_squared(creature.cell)).sqrt();
                let depth = (self.danger_radius - distance).max(0.0);
                depth * depth
            })
            .sum();
        self.caution * squared_depths
    }

    /// Returns the best step towards `goal`, or `None` if it is best to wait.
    ///
    /// The best choice has the lowest sum of the travel time to `goal` and the
    /// [unease](Self::unease) of the next cell. Only choices that leave time to reach the boat are
    /// considered. A snorkeler who always follows this method therefore ends the dive on the boat,
    /// whatever her goals.
    #[inline]
    pub fn step(&self, view: &View, goal: Cell) -> Option<Direction> {
        let here = view.cell();
        let cost = |minutes: u32, next: Cell| {
            f64::from(minutes + next.minutes_to(goal)) + self.unease(view, next)
        };

        // The earliest option wins a tie: waiting, and then the directions clockwise from north.
        let mut best_step = None;
        let mut best_cost = if view.can_wait() {
            Some(cost(1, here))
        } else {
            None
        };
        for step in Direction::ALL {
            if !view.can_return_after(step, 0) {
                continue;
            }
            let step_cost = cost(step.minutes(), here.step(step));
            if best_cost.is_none_or(|best| step_cost.total_cmp(&best).is_lt()) {
                best_step = Some(step);
                best_cost = Some(step_cost);
            }
        }
        best_step
    }
}
