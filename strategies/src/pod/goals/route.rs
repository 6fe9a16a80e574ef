//! The way across the map of prospects with the most happiness per minute.

use crate::pod::context::Context;
use crate::pod::geometry::Point;
use crate::pod::goals::costs::Costs;
use crate::pod::kernels::maps;
use crate::pod::kernels::paths::{Path, PathSearch, Way};
use fearless_simd::{Simd, dispatch};
use isnork_snorkeler::{Cell, View};

/// The most blocks in a route.
const LONGEST: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    pub waypoint: Point,
    /// Happiness per minute, net of risk.
    pub rate: f32,
    /// The vector of length 1 from where it was planned to the waypoint.
    bearing: Point,
}

#[derive(Default)]
pub struct Planner {
    transposed: Vec<f32>,
    pub route: Option<Route>,
}

#[derive(Clone, Copy, PartialEq)]
enum Orientation {
    Upright,
    Transposed,
}

impl Planner {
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
    fn along(path: &Path, context: &Context, here: Cell) -> Self {
        let leg = path.waypoint - here.into();
        let length = leg.length_squared().sqrt().max(1.0);
        Self {
            waypoint: path.waypoint,
            rate: path.gain / (path.minutes + context.parameters.chase_delay),
            bearing: Point::new(leg.x / length, leg.y / length),
        }
    }
}
