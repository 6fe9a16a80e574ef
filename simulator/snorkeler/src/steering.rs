use crate::{Briefing, Cell, Direction, View};

/// Steps towards a cell, round the danger in sight, and never out of the boat's reach.
#[derive(Clone, Debug)]
pub struct Steering {
    briefing: Briefing,
    danger_radius: f64,
    caution: f64,
}

impl Steering {
    /// A cell within `danger_radius` of a dangerous creature is worth a detour: `caution` minutes
    /// times the square of how far inside it lies.
    pub fn new(briefing: &Briefing, danger_radius: f64, caution: f64) -> Self {
        Self {
            briefing: briefing.clone(),
            danger_radius,
            caution,
        }
    }

    /// The minutes of detour that staying out of `cell` is worth.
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

    /// The step, or with `None` the wait, that has the least time to `goal` plus unease. Whatever
    /// the goal, she is aboard at the end.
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
