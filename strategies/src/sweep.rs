//! A small, complete strategy, meant to be read and copied.

use isnork_snorkeler::{
    Action, Briefing, Cell, Direction, Fault, Note, Parameter, Rules, Snorkeler, Space, Steering,
    Strategy, Team, Values, View,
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
            steering: Steering::new(
                &briefing,
                values.real("danger_radius"),
                values.real("caution"),
            ),
            return_margin: values.integer("return_margin") as u32,
            goal: Cell::BOAT,
        })
    }
}

/// The corners of one snorkeler's spiral. Teammates start on different sides.
fn spiral(briefing: &Briefing, values: &Values, index: usize) -> Vec<Cell> {
    let d = f64::from(briefing.setting().d());
    let r = briefing.setting().r();
    let outermost = (d - values.real("wall_gap") * r).max(1.0);
    let shrink_per_corner = values.real("lane_spacing") * r / 4.0;
    let last_corner = (outermost / shrink_per_corner) as usize;

    let mut corners = Vec::new();
    for corner in 0..=last_corner {
        // The first lap keeps its full size, or the corners of the ocean would stay unseen.
        let size = outermost - corner.saturating_sub(2) as f64 * shrink_per_corner;
        let cells = size.ceil() as i32;
        let towards = Direction::NorthEast.turned(2 * (index + corner)).offset();
        corners.push(Cell::new(towards.x * cells, towards.y * cells));
    }

    if !values.boolean("inwards") {
        corners.reverse();
    }
    corners
}

struct Sweeper {
    steering: Steering,
    corners: Vec<Cell>,
    next_corner: usize,
    return_margin: u32,
    goal: Cell,
}

impl Sweeper {
    fn choose_goal(&mut self, view: &View) -> Cell {
        if view.cell().minutes_to(Cell::BOAT) + self.return_margin >= view.minutes_left() {
            self.corners.clear();
        }
        if let Some(&corner) = self.corners.get(self.next_corner)
            && self.has_reached(view, corner)
        {
            self.next_corner += 1;
        }
        self.corners
            .get(self.next_corner)
            .copied()
            .unwrap_or(Cell::BOAT)
    }

    fn has_reached(&self, view: &View, corner: Cell) -> bool {
        // Near enough will do, since a hazard may sit on the corner itself.
        let is_near_danger = |cell| self.steering.unease(view, cell) > 0.0;
        view.cell() == corner || (is_near_danger(corner) && is_near_danger(view.cell()))
    }
}

impl Snorkeler for Sweeper {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if !view.can_step() {
            return Ok(Action::WAIT);
        }
        self.goal = self.choose_goal(view);
        Ok(Action::new(self.steering.step(view, self.goal)))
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
