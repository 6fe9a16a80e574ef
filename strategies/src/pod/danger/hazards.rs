//! Fixed dangerous creatures, and the way round them.

use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::geometry::cells_away;
use crate::pod::steering::course::Course;
use isnork_snorkeler::{Cell, Direction, Sighting};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Cells from the diver to the edge of the window that she searches in.
const REACH: i32 = 9;
const SIDE: usize = 2 * REACH as usize + 1;
/// Steps along the way round to the cell that she steers for.
const STEPS_AHEAD: u8 = 3;
/// Cells within which a hazard makes her look for a way round.
const IN_THE_WAY: i32 = 3;
/// Cells of the straight line that are checked for hazards.
const LOOK_AHEAD: f32 = 8.0;
/// The distance within which a creature is too close, in cells.
const TOO_CLOSE: f32 = 1.5;
/// Diagonal steps from a waypoint within which she may stop short of it.
const NEARLY_THERE: f32 = 2.0;
/// What the rest of the way counts for then, as a multiple of its cost.
const STOPPING_SHORT: f32 = 4.0;
/// A path replaces another only below this share of its cost, or rounding would reopen cells.
const CLEARLY_LESS: f32 = 0.999;

/// A hazard's offset from the diver, and its penalty.
pub type Hazard = (Cell, f32);

#[derive(Clone, Copy)]
struct Node {
    cost: f32,
    toll: f32,
    steps: u8,
    /// The offset of the path's first few steps.
    via: (i8, i8),
    /// The tolls of those steps.
    paid: f32,
}

#[derive(Default)]
pub struct Hazards {
    known: Vec<(Cell, usize)>,
    pub nearby: Vec<Hazard>,
    nodes: Vec<Node>,
    frontier: BinaryHeap<Reverse<(u32, u32)>>,
}

fn place(offset: Cell) -> usize {
    (offset.y + REACH) as usize * SIDE + (offset.x + REACH) as usize
}

impl Hazards {
    pub fn add(&mut self, sighting: &Sighting) {
        self.known.push((sighting.cell, sighting.species));
    }

    /// Whether a known hazard is too close to the cell at this offset.
    #[inline]
    pub fn touch(&self, offset: Cell) -> bool {
        self.nearby
            .iter()
            .any(|&(hazard, _)| hazard.is_too_close_to(offset))
    }

    #[inline]
    pub fn gather_near(&mut self, worth: &Worth, here: Cell) {
        self.nearby.clear();
        for &(cell, species) in &self.known {
            if cells_away(cell - here) < REACH && worth.penalty(species) > 0.0 {
                self.nearby.push((cell - here, worth.penalty(species)));
            }
        }
    }

    /// The offset to steer for, if hazards lie across the next few steps of `course`, and the
    /// tolls that cannot be avoided on the way there.
    pub fn way_round(
        &mut self,
        context: &Context,
        here: Cell,
        course: &Course,
        may_stop_short: bool,
    ) -> Option<(Cell, f32)> {
        if self
            .nearby
            .iter()
            .all(|&(offset, _)| cells_away(offset) > IN_THE_WAY)
            || !self.blocks(course)
        {
            return None;
        }
        self.nodes.clear();
        self.nodes.resize(
            SIDE * SIDE,
            Node {
                cost: f32::MAX,
                toll: 0.0,
                steps: 0,
                via: (0, 0),
                paid: 0.0,
            },
        );
        for &(offset, penalty) in &self.nearby {
            for cell in Direction::ALL
                .map(|step| offset.step(step))
                .into_iter()
                .chain([offset])
            {
                if !context.is_sheltered(here + cell) {
                    self.nodes[place(cell)].toll += context.duel.penalties_per_visit * penalty;
                }
            }
        }

        // A*. The bits of a positive float sort like the float.
        self.nodes[place(Cell::BOAT)].cost = 0.0;
        self.frontier.clear();
        self.frontier.push(Reverse((0, place(Cell::BOAT) as u32)));
        let mut best = (f32::MAX, self.nodes[place(Cell::BOAT)]);
        while let Some(Reverse((estimate, index))) = self.frontier.pop() {
            if f32::from_bits(estimate) >= best.0 {
                break;
            }
            let node = self.nodes[index as usize];
            let offset = Cell::new(
                index as i32 % SIDE as i32 - REACH,
                index as i32 / SIDE as i32 - REACH,
            );
            let to_go = course.to_go(offset);
            let is_at_edge = cells_away(offset) == REACH;
            // Stopping short beats paying a toll, where a hazard sits on the goal.
            let is_near_goal =
                to_go == 0.0 || may_stop_short && to_go < NEARLY_THERE * course.step_costs[1];
            if is_at_edge || is_near_goal {
                let ending_here = node.cost + to_go * if is_at_edge { 1.0 } else { STOPPING_SHORT };
                if ending_here < best.0 {
                    best = (ending_here, node);
                }
            }
            if is_at_edge {
                continue;
            }
            for step in Direction::ALL {
                let next = offset.step(step);
                let other = &mut self.nodes[place(next)];
                let cost =
                    node.cost + course.step_costs[usize::from(step.is_diagonal())] + other.toll;
                if cost < CLEARLY_LESS * other.cost && context.setting.grid().contains(here + next)
                {
                    let (via, paid) = if node.steps < STEPS_AHEAD {
                        ((next.x as i8, next.y as i8), node.paid + other.toll)
                    } else {
                        (node.via, node.paid)
                    };
                    *other = Node {
                        cost,
                        steps: node.steps.saturating_add(1),
                        via,
                        paid,
                        ..*other
                    };
                    self.frontier.push(Reverse((
                        (cost + course.to_go(next)).to_bits(),
                        place(next) as u32,
                    )));
                }
            }
        }
        let Node {
            via: (x, y), paid, ..
        } = best.1;
        Some((Cell::new(x.into(), y.into()), paid))
    }

    /// Whether the straight line to the goal passes too close to a hazard.
    fn blocks(&self, course: &Course) -> bool {
        let (east, north) = course.target;
        let length = (east * east + north * north).sqrt();
        let travel = (length - course.radius).min(LOOK_AHEAD);
        travel > 0.0
            && self.nearby.iter().any(|&(Cell { x, y }, _)| {
                let (x, y) = (x as f32, y as f32);
                let (along, aside) = (
                    (x * east + y * north) / length,
                    (x * north - y * east) / length,
                );
                // Her steps stray half a cell from the line.
                along > -TOO_CLOSE && along < travel + TOO_CLOSE && aside.abs() < TOO_CLOSE + 0.5
            })
    }
}
