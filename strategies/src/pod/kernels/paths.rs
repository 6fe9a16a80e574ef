//! The best path across a map, by dynamic programming.
//!
//! Only paths that lead steadily north, east, south or west are tried, a row of blocks at a time.
//! They never cross themselves, so what a step brings into sight does not depend on earlier steps.

use super::lanes::{LANES, count_from, load, span, splat, store};
use crate::pod::context::Context;
use crate::pod::geometry::Point;
use crate::pod::geometry::minutes;
use crate::pod::goals::costs::Costs;
use fearless_simd::{Simd, f32x8, prelude::*};

/// The most blocks in a route.
const LONGEST: usize = 23;
/// Room for a row's paths, their neighbours, and a last vector that runs over.
const WIDTH: usize = 2 * LONGEST + 3 + LANES;
/// Blocks along a route to its waypoint.
const WAYPOINT_AHEAD: usize = 2;
/// The share of a block that is in sight from a block beside it, and from one at its corner.
const BESIDE: f32 = 0.9;
const CORNER: f32 = 0.5;
pub const NO_PATH: f32 = -1e30;

/// The best path to each block of one row.
#[derive(Clone, Copy)]
struct Paths {
    /// Happiness, less the minutes at the last route's rate.
    surplus: [f32; WIDTH],
    minutes: [f32; WIDTH],
    /// The sideways coordinate of the waypoint.
    waypoint: [f32; WIDTH],
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub merit: f32,
    pub value: f32,
    pub minutes: f32,
    /// Sideways, then forwards.
    pub waypoint: Point,
}

/// A search in one of the four directions, on a map whose rows lie across that direction.
pub struct Search<'a> {
    pub context: &'a Context,
    pub costs: &'a Costs,
    pub map: &'a [f32],
    /// The diver's block and the last route's bearing: sideways, then forwards.
    pub origin: (usize, usize),
    pub bearing: Point,
    pub price: f32,
    pub home: f32,
    pub minutes_left: f32,
}

impl Search<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, forwards: isize) -> Candidate {
        let Self {
            context,
            costs,
            price,
            origin: (origin_column, origin_row),
            ..
        } = *self;
        let blocks = &context.blocks;
        let (straight_minutes, diagonal_minutes) =
            (2.0 * blocks.size, costs.diagonal_minutes * blocks.size);
        let straight_cost = costs.straight_risk * blocks.size + price * straight_minutes;
        let diagonal_cost = costs.diagonal_risk * blocks.size + price * diagonal_minutes;
        let deadline = self.minutes_left + blocks.size - costs.margin.minutes;

        let unreached = Paths {
            surplus: [NO_PATH; WIDTH],
            minutes: [0.0; WIDTH],
            waypoint: [0.0; WIDTH],
        };
        let (mut before, mut after) = (&mut unreached.clone(), &mut unreached.clone());
        before.surplus[LONGEST + 1] = 0.0;
        let mut best = [splat(simd, NO_PATH); 5];
        let rows = if forwards > 0 {
            blocks.per_side - 1 - origin_row
        } else {
            origin_row
        };
        for ahead in 1..rows.min(LONGEST) + 1 {
            let row = origin_row.wrapping_add_signed(forwards * ahead as isize);
            let north = blocks.centres[row];
            let waypoint_north = blocks.centres
                [origin_row.wrapping_add_signed(forwards * ahead.min(WAYPOINT_AHEAD) as isize)];
            let end = (origin_column + ahead + 1).min(blocks.per_side);
            let mut column = origin_column.saturating_sub(ahead);
            while column < end {
                let slot = column + LONGEST - origin_column;
                let left = blocks.index((column, row)) - 1;
                let step = forwards * blocks.stride as isize;
                let front: &[f32; LANES + 2] = span(self.map, left.wrapping_add_signed(step));
                let level: &[f32; LANES + 2] = span(self.map, left);
                let back: &[f32; LANES + 2] = span(self.map, left.wrapping_add_signed(-step));
                let surpluses: &[f32; LANES + 2] = span(&before.surplus, slot);
                let times: &[f32; LANES + 2] = span(&before.minutes, slot);
                let waypoints: &[f32; LANES + 2] = span(&before.waypoint, slot);

                // Sight is a disc: it covers most of the four blocks beside her, and half of
                // the four at the corners. A step gains what its end covers and its start did not.
                let corners = load(simd, front, 0) + load(simd, front, 2);
                let in_front = load(simd, front, 1) * BESIDE + corners * CORNER;
                let (centre, flanks) = (
                    load(simd, level, 1),
                    load(simd, level, 0) + load(simd, level, 2),
                );
                let gain = in_front + flanks * (BESIDE - CORNER) + centre * (1.0 - BESIDE);
                let mut surplus = load(simd, surpluses, 1) + gain - straight_cost;
                let in_front = in_front + centre * (1.0 - CORNER);
                let mut time = load(simd, times, 1) + straight_minutes;
                let mut waypoint = load(simd, waypoints, 1);
                for (from, side) in [(0, 2), (2, 0)] {
                    let gain = in_front
                        + load(simd, level, side) * BESIDE
                        + load(simd, back, side) * CORNER;
                    let other = load(simd, surpluses, from) + gain - diagonal_cost;
                    let is_better = other.simd_gt(surplus);
                    surplus = surplus.max(other);
                    time = is_better.select(load(simd, times, from) + diagonal_minutes, time);
                    waypoint = is_better.select(load(simd, waypoints, from), waypoint);
                }
                let east = load(simd, &blocks.centres, column);
                if ahead <= WAYPOINT_AHEAD {
                    waypoint = east;
                }
                if ahead == 1 {
                    surplus -= self.turning_cost(
                        count_from(simd, column as f32 - origin_column as f32),
                        forwards as f32,
                    );
                }
                let home = minutes(east.abs(), splat(simd, north.abs()));
                let is_open = (time + home * (1.0 + costs.margin.growth)).simd_le(deadline)
                    & east.simd_lt(blocks.centres[end] - 0.1);
                surplus = is_open.select(surplus, splat(simd, NO_PATH));
                store(surplus, &mut after.surplus, slot + 1);
                store(time, &mut after.minutes, slot + 1);
                store(waypoint, &mut after.waypoint, slot + 1);

                let value =
                    surplus + time * price - (home - self.home) * (costs.straight_risk / 2.0);
                let merit = value / (time + 1.0);
                let is_best = merit.simd_gt(best[0]);
                for (best, new) in
                    best.iter_mut()
                        .zip([merit, value, time, waypoint, splat(simd, waypoint_north)])
                {
                    *best = is_best.select(new, *best);
                }
                column += LANES;
            }
            std::mem::swap(&mut before, &mut after);
        }
        let [merit, value, minutes, east, north] = best.map(f32x8::to_array);
        let lane = (1..LANES).fold(
            0,
            |top, lane| if merit[lane] > merit[top] { lane } else { top },
        );
        Candidate {
            merit: merit[lane],
            value: value[lane],
            minutes: minutes[lane],
            waypoint: (east[lane], north[lane]),
        }
    }

    /// What a first step gives up for leaving the last bearing. Without it she would dither.
    #[inline(always)]
    fn turning_cost<S: Simd>(&self, sideways: f32x8<S>, forwards: f32) -> f32x8<S> {
        let cosine = (sideways * self.bearing.0 + forwards * self.bearing.1)
            / (sideways * sideways + 1.0).sqrt();
        (-cosine + 1.0) * (self.context.parameters.persistence * self.price)
    }
}
