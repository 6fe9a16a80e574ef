//! Fixed dangerous creatures, and the way round them.

use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::geometry::{Point, cells_away};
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
const STRAYING: f32 = 0.5;
/// Diagonal steps from a waypoint within which she may stop short of it.
const NEARLY_THERE: f32 = 2.0;
/// What the rest of the way counts for then, as a multiple of its cost.
const STOPPING_SHORT: f32 = 4.0;
/// A path replaces another only below this share of its cost, or rounding would reopen cells.
const CLEARLY_LESS: f32 = 0.999;

#[derive(Clone, Copy)]
pub struct Hazard {
    pub offset: Cell,
    pub penalty: f32,
}

struct KnownHazard {
    cell: Cell,
    species: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Exact,
    Nearby,
}

#[derive(Clone, Copy)]
pub struct Detour {
    pub via: Cell,
    pub toll: f32,
}

#[derive(Clone, Copy)]
struct Node {
    toll: f32,
    cost: f32,
    steps: u8,
    start: Detour,
}

impl Node {
    const UNREACHED: Self = Self {
        toll: 0.0,
        cost: f32::MAX,
        steps: 0,
        start: Detour {
            via: Cell::BOAT,
            toll: 0.0,
        },
    };
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Queued {
    estimate_bits: u32,
    node_index: u32,
}

#[derive(Default)]
pub struct Hazards {
    known: Vec<KnownHazard>,
    pub nearby: Vec<Hazard>,
    nodes: Vec<Node>,
    frontier: BinaryHeap<Reverse<Queued>>,
}

fn node_index(offset: Cell) -> usize {
    (offset.y + REACH) as usize * SIDE + (offset.x + REACH) as usize
}

fn node_offset(index: u32) -> Cell {
    let (index, side) = (index as i32, SIDE as i32);
    Cell::new(index % side - REACH, index / side - REACH)
}

impl Hazards {
    pub fn add(&mut self, sighting: &Sighting) {
        self.known.push(KnownHazard {
            cell: sighting.cell,
            species: sighting.species,
        });
    }

    /// Whether a known hazard is too close to the cell at this offset.
    #[inline]
    pub fn gather_near(&mut self, worth: &Worth, here: Cell) {
        self.nearby.clear();
        for known in &self.known {
            let offset = known.cell - here;
            if cells_away(offset) >= REACH {
                continue;
            }
            let penalty = worth.penalty(known.species);
            if penalty > 0.0 {
                self.nearby.push(Hazard { offset, penalty });
            }
        }
    }

    #[inline]
    pub fn threaten(&self, offset: Cell) -> bool {
        self.nearby
            .iter()
            .any(|hazard| hazard.offset.is_too_close_to(offset))
    }

    /// The offset to steer for, if hazards lie across the next few steps of `course`, and the
    /// tolls that cannot be avoided on the way there.
    pub fn way_round(
        &mut self,
        context: &Context,
        here: Cell,
        course: &Course,
        arrival: Arrival,
    ) -> Option<Detour> {
        let is_any_close = self
            .nearby
            .iter()
            .any(|hazard| cells_away(hazard.offset) <= IN_THE_WAY);
        if !is_any_close || !self.lie_across(course) {
            return None;
        }
        self.reset_nodes(context, here);
        Some(self.search(context, here, course, arrival))
    }

    /// Whether the straight line to the goal passes too close to a hazard.
    fn lie_across(&self, course: &Course) -> bool {
        let target = course.target;
        let length = target.length_squared().sqrt();
        let checked_length = (length - course.radius).min(LOOK_AHEAD);

        let is_on_the_line = |hazard: &Hazard| {
            let Point { x, y } = hazard.offset.into();
            let along = (x * target.x + y * target.y) / length;
            let aside = (x * target.y - y * target.x) / length;
            along > -TOO_CLOSE
                && along < checked_length + TOO_CLOSE
                && aside.abs() < TOO_CLOSE + STRAYING
        };
        checked_length > 0.0 && self.nearby.iter().any(is_on_the_line)
    }

    fn reset_nodes(&mut self, context: &Context, here: Cell) {
        self.nodes.clear();
        self.nodes.resize(SIDE * SIDE, Node::UNREACHED);
        for hazard in &self.nearby {
            let toll = context.duel.penalties_per_visit * hazard.penalty;
            for y in -1..=1 {
                for x in -1..=1 {
                    let offset = hazard.offset + Cell::new(x, y);
                    if !context.is_sheltered(here + offset) {
                        self.nodes[node_index(offset)].toll += toll;
                    }
                }
            }
        }
    }

    fn search(
        &mut self,
        context: &Context,
        here: Cell,
        course: &Course,
        arrival: Arrival,
    ) -> Detour {
        let origin = node_index(Cell::BOAT);
        self.nodes[origin].cost = 0.0;
        self.frontier.clear();
        self.frontier.push(Reverse(Queued {
            estimate_bits: 0,
            node_index: origin as u32,
        }));

        let mut best_cost = f32::MAX;
        let mut best_start = self.nodes[origin].start;
        while let Some(Reverse(queued)) = self.frontier.pop() {
            if f32::from_bits(queued.estimate_bits) >= best_cost {
                break;
            }
            let node = self.nodes[queued.node_index as usize];
            let offset = node_offset(queued.node_index);

            let to_go = course.cost_to_go(offset);
            let is_at_edge = cells_away(offset) == REACH;
            let is_near_enough =
                arrival == Arrival::Nearby && to_go < NEARLY_THERE * course.step_costs.diagonal;
            if is_at_edge || to_go == 0.0 || is_near_enough {
                let weight = if is_at_edge { 1.0 } else { STOPPING_SHORT };
                let cost = node.cost + to_go * weight;
                if cost < best_cost {
                    best_cost = cost;
                    best_start = node.start;
                }
            }

            if !is_at_edge {
                self.expand(context, here, course, offset, node);
            }
        }
        best_start
    }

    #[inline]
    fn expand(&mut self, context: &Context, here: Cell, course: &Course, offset: Cell, node: Node) {
        for step in Direction::ALL {
            let next = offset.step(step);
            let neighbour = &mut self.nodes[node_index(next)];
            let cost = node.cost + course.step_costs.of(step) + neighbour.toll;
            let is_cheaper = cost < CLEARLY_LESS * neighbour.cost;
            if !is_cheaper || !context.setting.grid().contains(here + next) {
                continue;
            }

            neighbour.cost = cost;
            neighbour.steps = node.steps.saturating_add(1);
            neighbour.start = if node.steps < STEPS_AHEAD {
                Detour {
                    via: next,
                    toll: node.start.toll + neighbour.toll,
                }
            } else {
                node.start
            };
            self.frontier.push(Reverse(Queued {
                estimate_bits: (cost + course.cost_to_go(next)).to_bits(),
                node_index: node_index(next) as u32,
            }));
        }
    }
}
