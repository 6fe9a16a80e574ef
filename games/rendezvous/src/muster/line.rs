//! Muster's plan for sparse boards: all the Friends gather on one line, and meet along it.
//!
//! Friend 0 walks around the board parallel to its shorter side, and its trace draws the line. The
//! other Friends walk at right angles to the line, so they reach it within a lap of its being
//! drawn. On the line, even-numbered Friends walk one way and odd-numbered Friends walk the other.
//! Their traces complete the line sooner, and the two-way traffic makes everyone meet.
//!
//! A Friend abandons the plan if it sees anything that the plan cannot produce, because some
//! Friends must then be playing another strategy.

use crate::tactics::prelude::*;

/// A tactic that gathers all the Friends on one row or column of a sparse board, so that they meet.
/// The Friend with the number 0 marks that line with its trace by walking straight around the
/// wrapping board. The other Friends search for the line, and then walk along it.
#[derive(Clone)]
pub struct GatherOnLine {
    /// The direction of the row or column on which the Friends gather. Friend 0 walks this way to
    /// mark that line with its trace.
    along: Step,
    /// The direction in which Friends walk to find the row or column on which they gather. It is at
    /// right angles to that line.
    across: Step,
    /// The round from which Friend 0's trace should cover the whole row or column on which the
    /// Friends gather.
    drawn_by: u32,
    /// The round by which every Friend should have reached the row or column on which they gather.
    found_by: u32,
    /// The last round in which this tactic proposes moves. It is 0 if the Friend has given up on
    /// gathering, or if the board is too crowded for gathering.
    deadline: u32,
    /// Whether this Friend has reached the row or column on which the Friends gather.
    on_line: bool,
}

impl GatherOnLine {
    /// Returns whether the row or column on which the Friends gather lies `offset` cells from this
    /// Friend, in the direction `self.across`. The offset is -1, 0 or 1.
    ///
    /// Friend 0's trace marks the line. So do two traces of one Friend that are adjacent in the
    /// direction `along`, because only Friends who have found the line walk in that direction.
    fn is_line(&self, view: &View, offset: i32) -> bool {
        let [behind, middle, ahead] = [-1, 0, 1].map(|along| {
            view.traces(Step::toward(
                along * self.along.dx() + offset * self.across.dx(),
                along * self.along.dy() + offset * self.across.dy(),
            ))
        });

        let has_leader_trace = behind.contains(0) || middle.contains(0) || ahead.contains(0);
        let continues_along = |piece| behind.contains(piece) || ahead.contains(piece);
        has_leader_trace || middle.iter().any(continues_along)
    }

    /// Returns whether the view shows that some Friends are not gathering on one row or column. The
    /// signs are that Friend 0's trace, which marks that line, has not appeared in time, that
    /// several parallel lines are in view, or that some Friend has moved diagonally.
    fn is_disproved(&self, view: &View, lines_in_view: usize) -> bool {
        let overdue = if self.on_line {
            view.round() >= self.drawn_by && !view.traces(Step::Stay).contains(0)
        } else {
            view.round() > self.found_by
        };
        overdue || lines_in_view > 1 || sees_diagonal_trail(view)
    }

    /// Returns the move of a Friend who has reached the row or column on which the Friends gather.
    /// Even-numbered Friends walk one way along it, and odd-numbered Friends walk the other way.
    fn walk_line(&self, view: &View) -> Step {
        if view.id().is_multiple_of(2) {
            return self.along;
        }

        // Two Friends who meet head-on would swap places, so the odd-numbered Friend waits.
        let forward = self.along.opposite();
        let oncoming = view.occupants(forward).any(|id| id.is_multiple_of(2));
        if oncoming && view.has_partner(forward) {
            Step::Stay
        } else {
            forward
        }
    }
}

/// Returns whether the view shows that some Friend has moved diagonally. The sign is a 2×2 square
/// in which one piece's trace lies on two opposite corners, and on neither of the other two.
fn sees_diagonal_trail(view: &View) -> bool {
    use Step::*;
    let squares = [
        [NorthWest, North, West, Stay],
        [North, NorthEast, Stay, East],
        [West, Stay, SouthWest, South],
        [Stay, East, South, SouthEast],
    ];
    squares.into_iter().any(|square| {
        // Each word of the bit sets tests 64 pieces at once.
        let [nw, ne, sw, se] = square.map(|at| view.traces(at).words());
        (0..nw.len()).any(|word| {
            let falling = nw[word] & se[word] & !ne[word] & !sw[word];
            let rising = ne[word] & sw[word] & !nw[word] & !se[word];
            (falling | rising) != 0
        })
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
                .meaning("Rounds after which the plan to gather on a line is abandoned"),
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
                scaled_value(values, "line_deadline", width + height)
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

        let [line_behind, line_here, line_ahead] =
            [-1, 0, 1].map(|offset| self.is_line(view, offset));
        self.on_line |= line_here;
        let lines_in_view =
            usize::from(line_behind) + usize::from(self.on_line) + usize::from(line_ahead);

        // With only two Friends, any meeting ends the game, so a neighbour outranks the plan.
        let pair_meets =
            view.setting().friends() == 2 && Step::AROUND.iter().any(|&at| view.has_partner(at));
        if pair_meets || self.is_disproved(view, lines_in_view) {
            self.deadline = 0;
            return None;
        }

        if self.on_line {
            Some(self.walk_line(view))
        } else if line_behind {
            Some(self.across.opposite())
        } else {
            Some(self.across)
        }
    }
}
