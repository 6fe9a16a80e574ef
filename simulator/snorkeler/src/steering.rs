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
        let briefing = briefing.clone();
        Self {
            briefing,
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
        let dangers = view
            .creatures()
            .iter()
            .filter(|seen| self.briefing.species()[seen.species].dangerous);
        let intrusions = dangers.map(|seen| {
            (self.danger_radius - f64::from(cell.distance_squared(seen.cell)).sqrt()).max(0.0)
        });
        self.caution * intrusions.map(|cells| cells * cells).sum::<f64>()
    }

    /// The step, or with `None` the wait, that has the least time to `goal` plus unease. Whatever
    /// the goal, she is aboard at the end.
    #[inline]
    pub fn step(&self, view: &View, goal: Cell) -> Option<Direction> {
        let here = view.cell();
        let steps = Direction::ALL
            .into_iter()
            .filter(|&step| view.can_return_after(step, 0));
        let options = view
            .can_wait()
            .then_some(None)
            .into_iter()
            .chain(steps.map(Some));
        let costs = options.map(|step| {
            let (next, minutes) = step.map_or((here, 1), |step| (here.step(step), step.minutes()));
            (
                f64::from(minutes + next.minutes_to(goal)) + self.unease(view, next),
                step,
            )
        });
        costs.min_by(|a, b| a.0.total_cmp(&b.0))?.1
    }
}
