//! `sweep`, a small but complete strategy, meant to be read and copied.

use isnork_snorkeler::{
    Action, Briefing, Cell, Direction, Fault, Note, Parameter, Rules, Snorkeler, Space, Steering,
    Strategy, Team, Values, View,
};

/// A strategy whose snorkelers swim a square spiral, keep away from danger, and turn home in time.
/// They never talk.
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

/// Returns the corners of the spiral of the snorkeler `index`, in the order in which she visits
/// them. Teammates start on different sides of the boat.
fn spiral(briefing: &Briefing, values: &Values, index: usize) -> Vec<Cell> {
    let d = f64::from(briefing.setting().d());
    let r = briefing.setting().r();
    let outermost = (d - values.real("wall_gap") * r).max(1.0);
    // A lap has four corners, and ends one lane further in.
    let shrink_per_corner = values.real("lane_spacing") * r / 4.0;
    let last_corner = (outermost / shrink_per_corner) as usize;

    let mut corners = Vec::new();
    for corner in 0..=last_corner {
        // The outer lap shrinks late, or the corners of the ocean would stay unseen.
        let size = outermost - corner.saturating_sub(2) as f64 * shrink_per_corner;
        let cells = size.ceil() as i32;
        // Each corner lies a quarter turn, or two of the eight directions, after the one before.
        let towards = Direction::NorthEast.turned(2 * (index + corner)).offset();
        corners.push(Cell::new(towards.x * cells, towards.y * cells));
    }

    if !values.boolean("inwards") {
        corners.reverse();
    }
    corners
}

/// The state of one snorkeler.
struct Sweeper {
    steering: Steering,
    /// The corners of her spiral. The list is emptied when it is time to go home.
    corners: Vec<Cell>,
    /// The index of the corner that she is swimming to.
    next_corner: usize,
    /// The spare minutes that she keeps for the way home.
    return_margin: u32,
    /// The cell that she is swimming to, which the replay shows.
    goal: Cell,
}

impl Sweeper {
    /// Returns the next corner of the spiral, or the boat once the spiral or the time has run out.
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

    /// Returns whether the snorkeler is done with `corner`. A dangerous creature may sit on the
    /// corner itself, so she also gives up when both she and the corner are near danger.
    fn has_reached(&self, view: &View, corner: Cell) -> bool {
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
