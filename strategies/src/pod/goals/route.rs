//! Planning the route across the map of prospects that earns the most happiness per minute.
//!
//! The search itself is in [`paths`](crate::pod::kernels::paths), and runs only up or down the rows
//! of a map. The planner runs it on the map for north and south, and on the transposed map for east
//! and west. Only the start of the best path is kept, because the diver soon plans again.

use crate::pod::context::Context;
use crate::pod::geometry::Point;
use crate::pod::goals::costs::Costs;
use crate::pod::kernels::maps;
use crate::pod::kernels::paths::{Path, PathSearch, Way};
use fearless_simd::{Simd, dispatch};
use isnork_snorkeler::{Cell, View};

/// The most blocks that a route leads ahead.
const LONGEST: usize = 16;

/// The start of a planned path.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// The point to swim to, a few blocks along the path.
    pub waypoint: Point,
    /// The happiness per minute that the whole path is expected to earn, less its risk.
    pub rate: f32,
    /// The direction to the waypoint from where the route was planned, as a vector of length 1. The
    /// vector is shorter if the waypoint was less than a cell away.
    bearing: Point,
}

/// One diver's current route, and a buffer for planning the next.
#[derive(Default)]
pub struct Planner {
    /// The map of the points expected from each block, with rows and columns swapped.
    transposed: Vec<f32>,
    /// The current route, or `None` if there is nothing to find or no time to go anywhere.
    pub route: Option<Route>,
}

/// Whether a search for a path runs on the map itself, for north and south, or on the transposed
/// map, for east and west.
#[derive(Clone, Copy, PartialEq)]
enum Orientation {
    Upright,
    Transposed,
}

impl Planner {
    /// Replaces the route with the best one across `map`. Its waypoint lies up to `waypoint_ahead`
    /// blocks ahead.
    pub fn replan(
        &mut self,
        context: &Context,
        view: &View,
        map: &[f32],
        costs: &Costs,
        waypoint_ahead: usize,
    ) {
        let blocks = &context.blocks;
        self.transposed.resize(map.len(), 0.0);
        dispatch!(context.simd_level, simd => {
            maps::transpose(simd, blocks, map, &mut self.transposed);
        });

        // The last route's rate is the best guess of what a minute can earn.
        let previous = self.route.unwrap_or_default();
        let price = previous.rate.max(0.0);
        let upright = PathSearch {
            blocks,
            costs,
            map,
            origin: blocks.block_of(view.cell()),
            bearing: previous.bearing,
            price,
            turning_cost: context.parameters.persistence * price,
            longest: LONGEST,
            waypoint_ahead,
            minutes_home: view.cell().minutes_to(Cell::BOAT) as f32,
            deadline: view.minutes_left() as f32 + blocks.size - costs.margin.minutes,
        };
        let transposed = PathSearch {
            map: &self.transposed,
            origin: upright.origin.transposed(),
            bearing: upright.bearing.transposed(),
            ..upright
        };

        let best = dispatch!(context.simd_level, simd => {
            best_path(simd, context, &upright, &transposed)
        });
        self.route = best.map(|path| Route::along(&path, context, view.cell()));
    }
}

/// Returns the best path in any of the four directions, with its waypoint in the ocean's own
/// coordinates.
#[inline(always)]
fn best_path<S: Simd>(
    simd: S,
    context: &Context,
    upright: &PathSearch,
    transposed: &PathSearch,
) -> Option<Path> {
    let searches = [
        (upright, Orientation::Upright),
        (transposed, Orientation::Transposed),
    ];
    let mut best: Option<Path> = None;
    for (search, orientation) in searches {
        for way in [Way::Up, Way::Down] {
            // While the last route was earning something, the way back along it may be skipped.
            let cosine = search.bearing.y * way.sign() as f32;
            if cosine < context.effort.least_cosine && search.price > 0.0 {
                continue;
            }

            if let Some(mut path) = search.run(simd, way)
                && best.is_none_or(|best| path.rate > best.rate)
            {
                if orientation == Orientation::Transposed {
                    path.waypoint = path.waypoint.transposed();
                }
                best = Some(path);
            }
        }
    }
    best
}

impl Route {
    /// Returns the route that follows `path` from `here`.
    fn along(path: &Path, context: &Context, here: Cell) -> Self {
        let leg = path.waypoint - here.into();
        let length = leg.length_squared().sqrt().max(1.0);
        Self {
            waypoint: path.waypoint,
            // A chase is charged the same delay, so the two rates can be compared.
            rate: path.gain / (path.minutes + context.parameters.chase_delay),
            bearing: Point::new(leg.x / length, leg.y / length),
        }
    }
}
