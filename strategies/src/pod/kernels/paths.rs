//! The best path across a map, by dynamic programming.
//!
//! Only paths that lead steadily north, east, south or west are tried, a row of blocks at a time,
//! in a band one vector wide. They never cross themselves, so what a step brings into sight does
//! not depend on earlier steps.

use super::lanes::span;
use crate::pod::beliefs::blocks::{BAND, Block, Blocks};
use crate::pod::geometry::{Point, travel_minutes};
use crate::pod::goals::costs::Costs;
use fearless_simd::{Simd, f32x16, prelude::*};

/// The share of a block that is in sight from a block at its corner.
const CORNER: f32 = 0.4;
const NO_PATH: f32 = -1e30;
const LEAST_RATE: f32 = NO_PATH / 1e6;
/// A path's time is in whole minutes. Its fraction names the waypoint, in units of this: its
/// place in the band, plus [`BAND`] for each row ahead.
const WAYPOINT_UNIT: f32 = 1.0 / 128.0;

type Row = [f32; BAND + 2];

/// A search on a map whose rows lie across the way.
#[derive(Clone, Copy)]
pub enum Way {
    Up,
    Down,
}

impl Way {
    /// The best path that leads up the rows if `forwards` is 1, or down if it is -1.
    #[inline(always)]
    pub fn sign(self) -> isize {
        match self {
            Self::Up => 1,
            Self::Down => -1,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Path {
    pub rate: f32,
    pub gain: f32,
    pub minutes: f32,
    /// Sideways, then forwards.
    pub waypoint: Point,
}

#[derive(Clone, Copy)]
pub struct PathSearch<'a> {
    pub blocks: &'a Blocks,
    pub costs: &'a Costs,
    pub map: &'a [f32],
    pub origin: Block,
    pub bearing: Point,
    /// Of a minute, and of a first step at right angles to the bearing.
    pub price: f32,
    pub turning_cost: f32,
    /// The most rows in a path, and the rows to its waypoint, which are fewer than 8.
    pub longest: usize,
    pub waypoint_ahead: usize,
    pub minutes_home: f32,
    pub deadline: f32,
}

#[derive(Clone, Copy)]
struct Frontier<S: Simd> {
    surplus: f32x16<S>,
    time: f32x16<S>,
}

#[derive(Clone, Copy)]
struct Move {
    minutes: f32,
    cost: f32,
}

#[derive(Clone, Copy)]
struct RowsInSight<'a> {
    back: &'a Row,
    level: &'a Row,
    front: &'a Row,
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, span(values, start))
}

impl PathSearch<'_> {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, way: Way) -> Option<Path> {
        let Self {
            blocks,
            costs,
            price,
            origin,
            ..
        } = *self;
        let forwards = way.sign();
        let straight = self.block_move(2.0, costs.travel_risks.straight);
        let diagonal = self.block_move(costs.diagonal_minutes, costs.travel_risks.diagonal);
        let swimming_risk = costs.swimming_risk();

        let centred = origin.column.saturating_sub(BAND / 2);
        let first_column = centred.min(blocks.per_side.saturating_sub(BAND));
        let no_path = f32x16::splat(simd, NO_PATH);
        let zero = f32x16::splat(simd, 0.0);
        let lanes = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32));
        let sideways = lanes - (origin.column - first_column) as f32;
        let across_to_boat = load(simd, &blocks.centres, first_column).abs();
        let is_on_map = lanes.simd_lt((blocks.per_side - first_column) as f32);
        let deadline = is_on_map.select(zero + self.deadline, no_path);

        let mut frontier = Frontier {
            surplus: sideways.simd_eq(0.0).select(zero, no_path),
            time: zero,
        };
        let mut best_rate = no_path;
        let mut best_time = zero;

        let rows_to_edge = match way {
            Way::Up => blocks.per_side - 1 - origin.row,
            Way::Down => origin.row,
        };
        let row_step = forwards * blocks.stride as isize;
        let mut row = origin.row;
        let mut row_start = blocks.index(Block::new(first_column, origin.row)) - 1;
        let mut back: &Row = span(self.map, row_start);
        row_start = row_start.wrapping_add_signed(row_step);
        let mut level: &Row = span(self.map, row_start);

        for rows_ahead in 1..rows_to_edge.min(self.longest) + 1 {
            row = row.wrapping_add_signed(forwards);
            row_start = row_start.wrapping_add_signed(row_step);
            let front: &Row = span(self.map, row_start);
            let rows = RowsInSight { back, level, front };
            frontier = frontier.advance(simd, rows, straight, diagonal);

            if rows_ahead <= self.waypoint_ahead {
                let code = lanes + (rows_ahead * BAND) as f32;
                frontier.time = frontier.time.floor() + code * WAYPOINT_UNIT;
                if rows_ahead == 1 {
                    frontier.surplus -= self.turning_costs(sideways, way);
                }
            }

            let up_to_boat = f32x16::splat(simd, blocks.centres[row].abs());
            let minutes_home = travel_minutes(across_to_boat, up_to_boat);
            let return_time = frontier.time + minutes_home * (1.0 + costs.margin.growth);
            let is_in_time = return_time.simd_le(deadline);
            frontier.surplus = is_in_time.select(frontier.surplus, no_path);

            let Frontier { surplus, time } = frontier;
            let gain = surplus + time * price - (minutes_home - self.minutes_home) * swimming_risk;
            let rate = gain / (time + 1.0);
            best_time = rate.simd_gt(best_rate).select(time, best_time);
            best_rate = best_rate.max(rate);

            back = level;
            level = front;
        }

        let rate = best_rate.reduce_max();
        if rate > LEAST_RATE {
            let lane = best_rate.simd_eq(rate).to_bitmask().trailing_zeros() as usize % BAND;
            let time = best_time.to_array()[lane];
            Some(Path {
                rate,
                gain: rate * (time + 1.0),
                minutes: time,
                waypoint: self.decode_waypoint(time, first_column, way),
            })
        } else {
            None
        }
    }

    #[inline(always)]
    fn block_move(&self, minutes_per_cell: f32, risk_per_cell: f32) -> Move {
        let minutes = (minutes_per_cell * self.blocks.size).round().max(1.0);
        Move {
            minutes,
            cost: risk_per_cell * self.blocks.size + self.price * minutes,
        }
    }

    #[inline(always)]
    fn turning_costs<S: Simd>(&self, sideways: f32x16<S>, way: Way) -> f32x16<S> {
        let along_bearing = sideways * self.bearing.x + way.sign() as f32 * self.bearing.y;
        let cosine = along_bearing / (sideways * sideways + 1.0).sqrt();
        (-cosine + 1.0) * self.turning_cost
    }

    #[inline(always)]
    fn decode_waypoint(&self, time: f32, first_column: usize, way: Way) -> Point {
        let code = (time.fract() / WAYPOINT_UNIT) as usize;
        let column = first_column + code % BAND;
        let row_change = way.sign() * (code / BAND) as isize;
        let row = self.origin.row.wrapping_add_signed(row_change);
        Point::new(self.blocks.centres[column], self.blocks.centres[row])
    }
}

impl<S: Simd> Frontier<S> {
    #[inline(always)]
    fn advance(self, simd: S, rows: RowsInSight, straight: Move, diagonal: Move) -> Self {
        let Self { surplus, time } = self;
        let no_path = f32x16::splat(simd, NO_PATH);
        let zero = f32x16::splat(simd, 0.0);

        let front_corners = load(simd, rows.front, 0) + load(simd, rows.front, 2);
        let in_front = load(simd, rows.front, 1) + front_corners * CORNER;
        let west = load(simd, rows.level, 0);
        let centre = load(simd, rows.level, 1);
        let east = load(simd, rows.level, 2);

        let by_straight = surplus + in_front + (west + east) * (1.0 - CORNER) - straight.cost;

        let west_surplus = no_path.slide::<{ BAND - 1 }>(surplus);
        let east_surplus = surplus.slide::<1>(no_path);
        let from_west = west_surplus + east + load(simd, rows.back, 2) * CORNER;
        let from_east = east_surplus + west + load(simd, rows.back, 0) * CORNER;
        let by_diagonal =
            from_west.max(from_east) + in_front + centre * (1.0 - CORNER) - diagonal.cost;

        let west_time = zero.slide::<{ BAND - 1 }>(time);
        let east_time = time.slide::<1>(zero);
        let neighbour_time = from_west.simd_gt(from_east).select(west_time, east_time);

        let is_diagonal_better = by_diagonal.simd_gt(by_straight);
        Self {
            surplus: by_straight.max(by_diagonal),
            time: is_diagonal_better
                .select(neighbour_time + diagonal.minutes, time + straight.minutes),
        }
    }
}
