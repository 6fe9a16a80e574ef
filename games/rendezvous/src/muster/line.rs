//! The plan for sparse boards: one line that everybody can find, and two-way traffic on it.
//!
//! Friend 0 draws the line round the board's shorter axis. The others walk at right angles to it,
//! so they cross it within a lap. They then walk along it, odd against even, which both speeds up
//! the drawing and makes everyone meet. Any sight that this plan cannot produce shows that there
//! are strangers in the game, and ends it.

use crate::tactics::prelude::*;

#[derive(Clone)]
pub struct GatherOnLine {
    /// The direction in which Friend 0 draws.
    along: Step,
    across: Step,
    /// From this round, Friend 0's trace goes all the way round.
    drawn_by: u32,
    /// By this round, everyone has crossed the finished line.
    found_by: u32,
    /// The last round of the plan; 0 once it is abandoned.
    deadline: u32,
    on_line: bool,
}

impl GatherOnLine {
    /// Whether the line runs through the view, so many steps across. Only those who have found
    /// it walk that way, so any two traces of one Friend side by side mark it.
    fn is_line(&self, view: &View, across: i32) -> bool {
        let [behind, middle, ahead] = [-1, 0, 1].map(|along| {
            view.traces(Step::toward(
                along * self.along.dx() + across * self.across.dx(),
                along * self.along.dy() + across * self.across.dy(),
            ))
        });
        [behind, middle, ahead]
            .iter()
            .any(|traces| traces.contains(0))
            || middle
                .iter()
                .any(|piece| behind.contains(piece) || ahead.contains(piece))
    }

    fn is_disproved(&self, view: &View, lines: [bool; 3]) -> bool {
        let overdue = if self.on_line {
            view.round() >= self.drawn_by && !view.traces(Step::Stay).contains(0)
        } else {
            view.round() > self.found_by
        };
        overdue || lines.iter().filter(|&&line| line).count() > 1 || sees_diagonal_trail(view)
    }

    fn walk_line(&self, view: &View) -> Step {
        if view.id().is_multiple_of(2) {
            return self.along;
        }
        // Head-on neighbours would swap places, so the odd Friend waits for the even one.
        let forward = self.along.opposite();
        let oncoming = view.occupants(forward).any(|id| id.is_multiple_of(2));
        if oncoming && view.has_partner(forward) {
            Step::Stay
        } else {
            forward
        }
    }
}

/// Whether some trail in view cuts a corner.
fn sees_diagonal_trail(view: &View) -> bool {
    use Step::*;
    let squares = [
        [NorthWest, North, West, Stay],
        [North, NorthEast, Stay, East],
        [West, Stay, SouthWest, South],
        [Stay, East, South, SouthEast],
    ];
    squares.into_iter().any(|square| {
        let [a, b, c, d] = square.map(|at| view.traces(at).words());
        (0..a.len()).any(|i| (a[i] & d[i] & !b[i] & !c[i]) | (b[i] & c[i] & !a[i] & !d[i]) != 0)
    })
}

impl Tactic for GatherOnLine {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::log_real("line_crowding", 0.01..=10.0, 1.0)
                .unit("× √(W·H)")
                .meaning("Gather on a line if there are at most this many Friends"),
            Parameter::log_real("line_density", 0.001..=1.0, 0.06)
                .meaning("Gather on a line only up to this density"),
            Parameter::real("line_deadline", 0.5..=3.0, 1.5)
                .unit("× (W + H)")
                .meaning("Rounds after which the line is abandoned"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let (width, height) = (setting.width(), setting.height());
        let most_friends = values.real("line_crowding") * (setting.cells() as f64).sqrt();
        let sparse = setting.friends() as f64 <= most_friends
            && setting.density() <= values.real("line_density");
        let (along, across) = if width <= height {
            (Step::East, Step::South)
        } else {
            (Step::South, Step::East)
        };
        Self {
            along,
            across,
            drawn_by: width.min(height),
            found_by: width + height,
            deadline: if sparse {
                rounds(values, "line_deadline", width + height)
            } else {
                0
            },
            on_line: false,
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        if view.round() > self.deadline {
            return None;
        }
        let [behind, here, ahead] = [-1, 0, 1].map(|across| self.is_line(view, across));
        self.on_line |= here;
        // For a pair, any meeting ends the game, so a neighbour matters more than the plan.
        let pair_meets =
            view.setting().friends() == 2 && Step::AROUND.iter().any(|&at| view.has_partner(at));
        if pair_meets || self.is_disproved(view, [behind, self.on_line, ahead]) {
            self.deadline = 0;
            return None;
        }
        Some(match (self.on_line, behind) {
            (true, _) => self.walk_line(view),
            (false, true) => self.across.opposite(),
            (false, false) => self.across,
        })
    }
}
