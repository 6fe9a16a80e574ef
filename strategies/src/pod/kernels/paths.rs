//! The best path across a map, by dynamic programming.
//!
//! Only paths that lead steadily north, east, south or west are tried, a row of blocks at a time,
//! in a band one vector wide. They never cross themselves, so what a step brings into sight does
//! not depend on earlier steps.

use super::lanes::span;
use crate::pod::beliefs::blocks::{BAND, Blocks};
use crate::pod::geometry::{Point, minutes};
use crate::pod::goals::costs::Costs;
use fearless_simd::{Simd, f32x16, prelude::*};

/// The share of a block that is in sight from a block at its corner.
const CORNER: f32 = 0.4;
const NO_PATH: f32 = -1e30;
/// A path's time is in whole minutes. Its fraction names the waypoint, in units of this: its
/// place in the band, plus [`BAND`] for each row ahead.
const WAYPOINT_UNIT: f32 = 1.0 / 128.0;

#[derive(Clone, Copy)]
pub struct Path {
    /// Happiness per minute.
    pub merit: f32,
    pub value: f32,
    pub minutes: f32,
    /// Sideways, then forwards.
    pub waypoint: Point,
}

/// A search on a map whose rows lie across the way.
#[derive(Clone, Copy)]
pub struct PathSearch<'a> {
    pub blocks: &'a Blocks,
    pub costs: &'a Costs,
    pub map: &'a [f32],
    /// The diver's block and the last route's bearing: sideways, then forwards.
    pub origin: (usize, usize),
    pub bearing: Point,
    /// Of a minute, and of a first step at right angles to the bearing.
    pub price: f32,
    pub turning_cost: f32,
    /// The most rows in a path, and the rows to its waypoint, which are fewer than 8.
    pub longest: usize,
    pub waypoint_ahead: usize,
    /// Minutes to the boat from where she is, and minutes in which to swim a path and get home.
    pub home: f32,
    pub deadline: f32,
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, span(values, start))
}

impl PathSearch<'_> {
    /// The best path that leads up the rows if `forwards` is 1, or down if it is -1.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, forwards: isize) -> Option<Path> {
        let Self {
            blocks,
            costs,
            price,
            origin: (origin_column, origin_row),
            ..
        } = *self;
        let straight_minutes = (2.0 * blocks.size).round().max(1.0);
        let diagonal_minutes = (costs.diagonal_minutes * blocks.size).round().max(1.0);
        let straight_cost = costs.straight_risk * blocks.size + price * straight_minutes;
        let diagonal_cost = costs.diagonal_risk * blocks.size + price * diagonal_minutes;
        let risk_per_minute = costs.straight_risk / 2.0;

        let first =
            (origin_column.saturating_sub(BAND / 2)).min(blocks.per_side.saturating_sub(BAND));
        let (nowhere, zero) = (f32x16::splat(simd, NO_PATH), f32x16::splat(simd, 0.0));
        let lanes = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32));
        let sideways = lanes - (origin_column - first) as f32;
        let across = load(simd, &blocks.centres, first).abs();
        let deadline = lanes
            .simd_lt((blocks.per_side - first) as f32)
            .select(zero + self.deadline, nowhere);

        // The best path to each block of a row: its happiness less its minutes at `price`.
        let (mut surplus, mut time) = (sideways.simd_eq(0.0).select(zero, nowhere), zero);
        let (mut best_merit, mut best_time) = (nowhere, zero);
        let rows = if forwards > 0 {
            blocks.per_side - 1 - origin_row
        } else {
            origin_row
        };
        let (mut row, mut left) = (origin_row, blocks.index((first, origin_row)) - 1);
        let step = forwards * blocks.stride as isize;
        let mut back: &[f32; BAND + 2] = span(self.map, left);
        left = left.wrapping_add_signed(step);
        let mut level: &[f32; BAND + 2] = span(self.map, left);
        for ahead in 1..rows.min(self.longest) + 1 {
            (row, left) = (
                row.wrapping_add_signed(forwards),
                left.wrapping_add_signed(step),
            );
            let front: &[f32; BAND + 2] = span(self.map, left);

            // Sight is a disc: it covers the four blocks beside her, and part of the four at the
            // corners. A step gains what its end covers and its start did not.
            let in_front =
                load(simd, front, 1) + (load(simd, front, 0) + load(simd, front, 2)) * CORNER;
            let (centre, west, east) = (
                load(simd, level, 1),
                load(simd, level, 0),
                load(simd, level, 2),
            );
            let straight = surplus + in_front + (west + east) * (1.0 - CORNER) - straight_cost;
            let from_west =
                nowhere.slide::<{ BAND - 1 }>(surplus) + east + load(simd, back, 2) * CORNER;
            let from_east = surplus.slide::<1>(nowhere) + west + load(simd, back, 0) * CORNER;
            let diagonal =
                from_west.max(from_east) + in_front + centre * (1.0 - CORNER) - diagonal_cost;
            let diagonal_time = from_west
                .simd_gt(from_east)
                .select(zero.slide::<{ BAND - 1 }>(time), time.slide::<1>(zero));
            time = diagonal
                .simd_gt(straight)
                .select(diagonal_time + diagonal_minutes, time + straight_minutes);
            surplus = straight.max(diagonal);
            if ahead <= self.waypoint_ahead {
                time = time.floor() + (lanes + (ahead * BAND) as f32) * WAYPOINT_UNIT;
                if ahead == 1 {
                    // Without a cost for leaving the last bearing, she would dither.
                    let cosine = (sideways * self.bearing.0 + forwards as f32 * self.bearing.1)
                        / (sideways * sideways + 1.0).sqrt();
                    surplus -= (-cosine + 1.0) * self.turning_cost;
                }
            }

            let home = minutes(across, f32x16::splat(simd, blocks.centres[row].abs()));
            surplus = (time + home * (1.0 + costs.margin.growth))
                .simd_le(deadline)
                .select(surplus, nowhere);
            let merit =
                (surplus + time * price - (home - self.home) * risk_per_minute) / (time + 1.0);
            best_time = merit.simd_gt(best_merit).select(time, best_time);
            best_merit = best_merit.max(merit);
            (back, level) = (level, front);
        }

        let merit = best_merit.reduce_max();
        // Any path's merit is far above that of no path, however long.
        (merit > NO_PATH / 1e6).then_some(())?;
        let lane = best_merit.simd_eq(merit).to_bitmask().trailing_zeros() as usize % BAND;
        let time = best_time.to_array()[lane];
        let waypoint = (time.fract() / WAYPOINT_UNIT) as usize;
        let row = origin_row.wrapping_add_signed(forwards * (waypoint / BAND) as isize);
        Some(Path {
            merit,
            value: merit * (time + 1.0),
            minutes: time,
            waypoint: (blocks.centres[first + waypoint % BAND], blocks.centres[row]),
        })
    }
}
