//! Hazards, which are the fixed dangerous creatures, and the way round them.
//!
//! When a hazard lies across a diver's course, an A* search finds the cheapest path through a small
//! window around her. A cell that is too close to a hazard is not forbidden. It costs a *toll*,
//! which is the penalty for passing through, so a diver who is walled in can still get out.

use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::geometry::{Point, cells_away};
use crate::pod::steering::course::Course;
use isnork_snorkeler::{Cell, Direction, Sighting};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The search for a way round fixed dangerous creatures covers this many cells on each side of the
/// diver.
const REACH: i32 = 9;
/// The width, in cells, of the square around the diver in which a way round fixed dangerous
/// creatures is searched for.
const SIDE: usize = 2 * REACH as usize + 1;
/// The diver steers for the cell that is this many steps along the path that was found.
const STEPS_AHEAD: u8 = 3;
/// A detour is searched for only if a fixed dangerous creature is within this many cells of the
/// diver, along each axis.
const IN_THE_WAY: i32 = 3;
/// The length, in cells, of the part of the straight course that is checked for hazards.
const LOOK_AHEAD: f32 = 8.0;
/// The distance, in cells, within which a creature is too close.
const TOO_CLOSE: f32 = 1.5;
/// The distance, in cells, by which a diver's steps stray from a straight line.
const STRAYING: f32 = 0.5;
/// With [`Arrival::Nearby`], a path may end where the rest of the way costs less than this many
/// diagonal steps.
const NEARLY_THERE: f32 = 2.0;
/// A path that stops short of its target is charged this many times the cost of the rest of the
/// way. So it stops short only to avoid the penalty of a dangerous creature.
const STOPPING_SHORT: f32 = 4.0;
/// A path to a cell replaces an earlier path only if it costs less than this share of the earlier
/// cost. Otherwise, rounding errors would make the search visit cells again and again.
const CLEARLY_LESS: f32 = 0.999;

/// A fixed dangerous creature near the diver.
#[derive(Clone, Copy)]
pub struct Hazard {
    /// The hazard's cell minus the diver's cell.
    pub offset: Cell,
    /// The points that being too close to the hazard would cost.
    pub penalty: f32,
}

/// A fixed dangerous creature that the diver has seen, anywhere in the ocean.
struct KnownHazard {
    cell: Cell,
    species: usize,
}

/// How exactly a path must reach its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// The path must get within the course's radius of the target.
    Exact,
    /// The path may stop a little short, which beats paying a penalty if a dangerous creature sits
    /// on the target.
    Nearby,
}

/// The first few steps of a way round fixed dangerous creatures.
#[derive(Clone, Copy)]
pub struct Detour {
    /// The cell at which the detour's first few steps end, as an offset from the diver.
    pub via: Cell,
    /// The points that the detour's first few steps cost in penalties for passing too close to
    /// hazards.
    pub toll: f32,
}

/// One cell of the search window, with the cheapest path to it that has been found so far.
#[derive(Clone, Copy)]
struct Node {
    /// The points that entering this cell costs in penalties.
    toll: f32,
    /// The cost, in points, of the cheapest known path to this cell: the price of its time plus its
    /// penalties.
    cost: f32,
    /// The number of steps in the path.
    steps: u8,
    /// The first [`STEPS_AHEAD`] steps of the path.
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

/// An entry in the search's priority queue.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Queued {
    /// The estimated cost of the whole way through the node, as the bits of an `f32`. The bits of
    /// positive floats sort in the same order as the floats.
    estimate_bits: u32,
    node_index: u32,
}

/// The hazards (fixed dangerous creatures) that one diver knows of, and the buffers that she reuses
/// to search for ways round them.
#[derive(Default)]
pub struct Hazards {
    known: Vec<KnownHazard>,
    /// The hazards in the search window that can still cost her a penalty, as of the last call of
    /// [`Self::gather_near`].
    pub nearby: Vec<Hazard>,
    nodes: Vec<Node>,
    frontier: BinaryHeap<Reverse<Queued>>,
}

/// Returns the index of the node at `offset` from the diver.
fn node_index(offset: Cell) -> usize {
    (offset.y + REACH) as usize * SIDE + (offset.x + REACH) as usize
}

/// Returns the offset from the diver of the node at `index`.
fn node_offset(index: u32) -> Cell {
    let (index, side) = (index as i32, SIDE as i32);
    Cell::new(index % side - REACH, index / side - REACH)
}

impl Hazards {
    /// Remembers a hazard that the diver has seen.
    pub fn add(&mut self, sighting: &Sighting) {
        self.known.push(KnownHazard {
            cell: sighting.cell,
            species: sighting.species,
        });
    }

    /// Refills [`Self::nearby`] for a diver at `here`.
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

    /// Returns whether a known hazard is too close to the cell at `offset` from the diver.
    #[inline]
    pub fn threaten(&self, offset: Cell) -> bool {
        self.nearby
            .iter()
            .any(|hazard| hazard.offset.is_too_close_to(offset))
    }

    /// Returns the start of the cheapest way round the hazards, or `None` if no hazard lies across
    /// the next few steps of `course`.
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

    /// Returns whether the straight line to the course's target passes too close to a hazard.
    fn lie_across(&self, course: &Course) -> bool {
        let target = course.target;
        let length = target.length_squared().sqrt();
        let checked_length = (length - course.radius).min(LOOK_AHEAD);

        let is_on_the_line = |hazard: &Hazard| {
            // Split the hazard's offset into its parts along the line and at right angles to it.
            let Point { x, y } = hazard.offset.into();
            let along = (x * target.x + y * target.y) / length;
            let aside = (x * target.y - y * target.x) / length;
            along > -TOO_CLOSE
                && along < checked_length + TOO_CLOSE
                && aside.abs() < TOO_CLOSE + STRAYING
        };
        checked_length > 0.0 && self.nearby.iter().any(is_on_the_line)
    }

    /// Prepares a new A* search around `here`. Marks every cell as unreached, and sets the penalty
    /// for entering each cell that is too close to a hazard.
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

    /// Runs A* from the diver's cell, and returns the start of the cheapest path. A path ends at
    /// the target, or at the window's edge, beyond which the water is assumed to be open.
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

    /// Extends the path to `node`, which is at `offset`, by one step in each direction. Queues each
    /// neighbour for which that is the cheapest path so far.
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
