//! The way across the map of prospects with the most happiness per minute.

use crate::pod::context::Context;
use crate::pod::geometry::{Point, point};
use crate::pod::goals::costs::Costs;
use crate::pod::kernels::maps;
use crate::pod::kernels::paths::{Path, PathSearch};

use fearless_simd::dispatch;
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
        dispatch!(context.simd_level, simd => maps::transpose(simd, blocks, map, &mut self.transposed));

        let previous = self.route.unwrap_or_default();
        let upright = PathSearch {
            blocks,
            costs,
            map,
            origin: blocks.block_of(view.cell()),
            bearing: previous.bearing,
            price: previous.rate.max(0.0),
            home: view.cell().minutes_to(Cell::BOAT) as f32,
            deadline: view.minutes_left() as f32 + blocks.size - costs.margin.minutes,
            turning_cost: context.parameters.persistence * previous.rate.max(0.0),
            longest: LONGEST,
            waypoint_ahead,
        };
        let on_its_side = PathSearch {
            map: &self.transposed,
            origin: swap(upright.origin),
            bearing: swap(upright.bearing),
            ..upright
        };
        let mut best: Option<Path> = None;
        dispatch!(context.simd_level, simd => {
            for (search, is_transposed) in [(&upright, false), (&on_its_side, true)] {
                for forwards in [1, -1] {
                    if search.bearing.1 * (forwards as f32) < context.effort.behind && previous.rate > 0.0 { continue; }
                    if let Some(mut path) = search.run(simd, forwards)
                        && best.is_none_or(|best| path.merit > best.merit)
                    {
                        if is_transposed {
                            path.waypoint = swap(path.waypoint);
                        }
                        best = Some(path);
                    }
                }
            }
        });
        self.route = best.map(
            |Path {
                 value,
                 minutes,
                 waypoint,
                 ..
             }| {
                let (x, y) = point(view.cell());
                let (east, north) = (waypoint.0 - x, waypoint.1 - y);
                let length = (east * east + north * north).sqrt().max(1.0);
                Route {
                    waypoint,
                    rate: value / (minutes + context.parameters.chase_delay),
                    bearing: (east / length, north / length),
                }
            },
        );
    }
}

fn swap<T>((a, b): (T, T)) -> (T, T) {
    (b, a)
}
