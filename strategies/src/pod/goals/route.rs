//! The way across the map of prospects with the most happiness per minute.

use crate::pod::context::Context;
use crate::pod::geometry::{Point, point};
use crate::pod::goals::costs::Costs;
use crate::pod::kernels::paths::{Candidate, NO_PATH, Search};
use fearless_simd::dispatch;
use isnork_snorkeler::{Cell, View};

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
    pub fn replan(&mut self, context: &Context, view: &View, map: &[f32], costs: &Costs) {
        let blocks = &context.blocks;
        self.transposed.resize(map.len(), 0.0);
        let first = blocks.index((0, 0));
        for (column, line) in self.transposed[first..]
            .chunks_exact_mut(blocks.stride)
            .take(blocks.per_side)
            .enumerate()
        {
            let values = map[first + column..].chunks_exact(blocks.stride);
            line[..blocks.per_side]
                .iter_mut()
                .zip(values)
                .for_each(|(to, from)| *to = from[0]);
        }

        let previous = self.route.unwrap_or_default();
        let upright = Search {
            context,
            costs,
            map,
            origin: blocks.block_of(view.cell()),
            bearing: previous.bearing,
            price: previous.rate.max(0.0),
            home: view.cell().minutes_to(Cell::BOAT) as f32,
            minutes_left: view.minutes_left() as f32,
        };
        let on_its_side = Search {
            map: &self.transposed,
            origin: swap(upright.origin),
            bearing: swap(upright.bearing),
            ..upright
        };
        let mut best: Option<Candidate> = None;
        for (search, is_transposed) in [(&upright, false), (&on_its_side, true)] {
            for forwards in [1, -1] {
                let mut found = dispatch!(context.simd_level, simd => search.run(simd, forwards));
                if is_transposed {
                    found.waypoint = swap(found.waypoint);
                }
                if found.merit > best.map_or(NO_PATH / 1e6, |best| best.merit) {
                    best = Some(found);
                }
            }
        }
        self.route = best.map(
            |Candidate {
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
