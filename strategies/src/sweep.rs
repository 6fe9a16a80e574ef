//! A small, complete strategy, meant to be read and copied.

use isnork_snorkeler::{
    Action, Briefing, Cell, Direction, Fault, Note, Parameter, Rules, Snorkeler, Space, Strategy,
    Team, Values, View,
};

/// Swims a square spiral, keeps away from danger, and turns home in time. It never talks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sweep;

impl Strategy for Sweep {
    fn name(&self) -> &str {
        "sweep"
    }

    fn description(&self) -> &str {
        "Swims a square spiral, keeps away from danger, and turns home in time."
    }

    fn parameters(&self, _: Rules) -> Space {
        Space::new([
            Parameter::real("lane_spacing", 0.5..=4.0, 2.0)
                .unit("× r")
                .meaning("Distance between the spiral's lanes"),
            Parameter::real("wall_gap", 0.0..=2.0, 1.0)
                .unit("× r")
                .meaning("Distance from the outer lane to the wall"),
            Parameter::boolean("inwards", false).meaning("Whether to start with the outer lane"),
            Parameter::real("danger_radius", 1.5..=8.0, 3.0)
                .unit("cells")
                .meaning("Distance from a dangerous creature at which a cell starts to look bad"),
            Parameter::log_real("caution", 0.1..=100.0, 4.0)
                .unit("minutes per cell²")
                .meaning("Detour that is worth taking to stay out of the danger radius"),
            Parameter::integer("return_margin", 0..=120, 20)
                .unit("minutes")
                .meaning("Time kept in hand for dodging on the way home"),
        ])
        .expect("the declarations are valid")
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let (briefing, values) = (briefing.clone(), values.clone());
        Team::new(move |seat| Sweeper {
            corners: spiral(&briefing, &values, seat.index()),
            next_corner: 0,
            briefing: briefing.clone(),
            danger_radius: values.real("danger_radius"),
            caution: values.real("caution"),
            return_margin: values.integer("return_margin") as u32,
            goal: Cell::BOAT,
        })
    }
}

/// The corners of one snorkeler's spiral. Teammates start on different sides.
fn spiral(briefing: &Briefing, values: &Values, index: usize) -> Vec<Cell> {
    let (d, r) = (f64::from(briefing.setting().d()), briefing.setting().r());
    let outermost = (d - values.real("wall_gap") * r).max(1.0);
    let shrink_per_corner = values.real("lane_spacing") * r / 4.0;
    let mut corners: Vec<Cell> = (0..=(outermost / shrink_per_corner) as usize)
        .map(|corner| {
            // The first lap keeps its full size, or the corners of the ocean would stay unseen.
            let size = outermost - corner.saturating_sub(2) as f64 * shrink_per_corner;
            let towards = Direction::NorthEast.turned(2 * (index + corner)).offset();
            Cell::new(
                towards.x * size.ceil() as i32,
                towards.y * size.ceil() as i32,
            )
        })
        .collect();
    if !values.boolean("inwards") {
        corners.reverse();
    }
    corners
}

struct Sweeper {
    briefing: Briefing,
    corners: Vec<Cell>,
    next_corner: usize,
    danger_radius: f64,
    caution: f64,
    return_margin: u32,
    goal: Cell,
}

impl Sweeper {
    fn choose_goal(&mut self, view: &View) -> Cell {
        if view.cell().minutes_to(Cell::BOAT) + self.return_margin >= view.minutes_left() {
            self.corners.clear();
        }
        // Near enough will do, since a hazard may sit on the corner itself.
        let is_reached = |&corner: &Cell| {
            view.cell() == corner
                || self.unease(view, corner) > 0.0 && self.unease(view, view.cell()) > 0.0
        };
        if self.corners.get(self.next_corner).is_some_and(is_reached) {
            self.next_corner += 1;
        }
        self.corners
            .get(self.next_corner)
            .copied()
            .unwrap_or(Cell::BOAT)
    }

    /// The minutes of detour that staying out of `cell` is worth.
    fn unease(&self, view: &View, cell: Cell) -> f64 {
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

    /// The step, or the wait, with the least time to the goal plus unease.
    fn steer(&self, view: &View) -> Option<Direction> {
        let here = view.cell();
        let may_wait = here.minutes_to(Cell::BOAT) < view.minutes_left();
        let steps = Direction::ALL
            .into_iter()
            .filter(|&step| view.can_return_after(step, 0));
        let options = may_wait.then_some(None).into_iter().chain(steps.map(Some));
        let costs = options.map(|step| {
            let (next, minutes) = step.map_or((here, 1), |step| (here.step(step), step.minutes()));
            (
                f64::from(minutes + next.minutes_to(self.goal)) + self.unease(view, next),
                step,
            )
        });
        costs.min_by(|a, b| a.0.total_cmp(&b.0))?.1
    }
}

impl Snorkeler for Sweeper {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if !view.can_step() {
            return Ok(Action::WAIT);
        }
        self.goal = self.choose_goal(view);
        Ok(Action::new(self.steer(view)))
    }

    fn note(&self) -> Option<Note> {
        let text = if self.goal == Cell::BOAT {
            "going home"
        } else {
            "sweeping"
        };
        Some(Note::new(text).goal(Some(self.goal)))
    }
}
