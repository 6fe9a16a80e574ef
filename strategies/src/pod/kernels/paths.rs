//! Finding the best path across a map of prospects, by dynamic programming.
//!
//! A search tries only the paths that advance one row of blocks with every move, either straight or
//! diagonally. Such a path never crosses itself, so what a move brings into sight does not depend
//! on the earlier moves. The best path to a block therefore extends the best path to one of three
//! blocks in the row before.
//!
//! The search covers a band of [`BAND`] columns around the diver, so one SIMD vector holds a whole
//! row. "West" and "east" in this file mean the lower and the higher columns of the map.
//!
//! The aim is the most happiness per minute, but a ratio cannot be maximised move by move. So the
//! search charges a price for each minute, and finds the path to each block with the greatest
//! *surplus*: its happiness less its risk and the price of its time. Among those paths, it returns
//! the one with the best rate.

use super::lanes::span;
use crate::pod::beliefs::blocks::{BAND, Block, Blocks};
use crate::pod::geometry::{Point, travel_minutes};
use crate::pod::goals::costs::Costs;
use fearless_simd::{Simd, f32x16, prelude::*};

/// The share of a block that a diver sees from a block that touches it only at a corner. She sees
/// all of her own block, and all of the four blocks that share a side with it.
const CORNER: f32 = 0.4;
/// The value that marks a block which no path reaches, in place of a path's points less its costs.
const NO_PATH: f32 = -1e30;
/// Every real path earns more points per minute than this. [`NO_PATH`] divided by any path's time
/// stays below it.
const LEAST_RATE: f32 = NO_PATH / 1e6;
/// A path's time is a whole number of minutes, so its fraction is free to carry the path's waypoint
/// along at no cost. The fraction is this unit times the waypoint's code, which is its lane plus
/// [`BAND`] for each row ahead.
const WAYPOINT_UNIT: f32 = 1.0 / 128.0;

/// One row of the strip of blocks in which paths are searched for, with one more block at each end.
type Row = [f32; BAND + 2];

/// The way in which a search advances through the rows of a map.
#[derive(Clone, Copy)]
pub enum Way {
    /// Towards higher rows.
    Up,
    /// Towards lower rows.
    Down,
}

impl Way {
    /// Returns the change in the row with each move.
    #[inline(always)]
    pub fn sign(self) -> isize {
        match self {
            Self::Up => 1,
            Self::Down => -1,
        }
    }
}

/// The best path that a search found.
#[derive(Clone, Copy)]
pub struct Path {
    /// The path's gain per minute, by which paths are compared.
    pub rate: f32,
    /// The points that the path is expected to earn, less its risk and its cost of turning.
    pub gain: f32,
    /// The time that the path takes.
    pub minutes: f32,
    /// The centre of a block near the path's start, in the coordinates of the map that was
    /// searched.
    pub waypoint: Point,
}

/// The inputs of a search. Positions and directions are in the coordinates of `map`, which may be
/// transposed.
#[derive(Clone, Copy)]
pub struct PathSearch<'a> {
    pub blocks: &'a Blocks,
    pub costs: &'a Costs,
    /// The points that the diver expects from looking at each block.
    pub map: &'a [f32],
    /// The block that the diver is in.
    pub origin: Block,
    /// The direction of the previous route.
    pub bearing: Point,
    /// The price of a minute, in points.
    pub price: f32,
    /// The cost, in points, of a first move at right angles to `bearing`.
    pub turning_cost: f32,
    /// The most rows that a path advances.
    pub longest: usize,
    /// The number of rows from the diver's block to the waypoint that she steers for. It must be
    /// below 8, because the search packs the waypoint into the fractional part of a path's minutes.
    pub waypoint_ahead: usize,
    /// The minutes from the diver's cell to the boat.
    pub minutes_home: f32,
    /// The minutes within which the diver must swim a path and get home from its end.
    pub deadline: f32,
}

/// The best path to each block of one row, with one block in each lane of a SIMD vector.
#[derive(Clone, Copy)]
struct Frontier<S: Simd> {
    /// Each path's happiness, less its risk and the price of its time.
    surplus: f32x16<S>,
    /// Each path's minutes, with its waypoint in the fraction. See [`WAYPOINT_UNIT`].
    time: f32x16<S>,
}

/// The time and the cost of a move from one block to the next.
#[derive(Clone, Copy)]
struct Move {
    minutes: f32,
    /// The move's risk plus the price of its time, in points.
    cost: f32,
}

/// The three rows of the map that are in sight at the end of a move.
#[derive(Clone, Copy)]
struct RowsInSight<'a> {
    /// The row that the move starts in.
    back: &'a Row,
    /// The row that the move ends in.
    level: &'a Row,
    /// The row beyond the move's end.
    front: &'a Row,
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::load_array_ref(simd, span(values, start))
}

impl PathSearch<'_> {
    /// Returns the best path that leads this `way`, or `None` if there is no room or no time for
    /// one.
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

        // Centre the band on the diver, as far as the map's edges allow.
        let centred = origin.column.saturating_sub(BAND / 2);
        let first_column = centred.min(blocks.per_side.saturating_sub(BAND));
        let no_path = f32x16::splat(simd, NO_PATH);
        let zero = f32x16::splat(simd, 0.0);
        let lanes = f32x16::load_array(simd, std::array::from_fn(|lane| lane as f32));
        let sideways = lanes - (origin.column - first_column) as f32;
        let across_to_boat = load(simd, &blocks.centres, first_column).abs();
        // A lane beyond the map's edge gets a deadline that no path can meet.
        let is_on_map = lanes.simd_lt((blocks.per_side - first_column) as f32);
        let deadline = is_on_map.select(zero + self.deadline, no_path);

        let mut frontier = Frontier {
            surplus: sideways.simd_eq(0.0).select(zero, no_path),
            time: zero,
        };
        // The best path that ends in each column, over all rows so far.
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

            // Up to the waypoint's row, each path's waypoint is the block where it ends.
            if rows_ahead <= self.waypoint_ahead {
                let code = lanes + (rows_ahead * BAND) as f32;
                frontier.time = frontier.time.floor() + code * WAYPOINT_UNIT;
                if rows_ahead == 1 {
                    frontier.surplus -= self.turning_costs(sideways, way);
                }
            }

            // Drop the paths that end too far from the boat to get home in time.
            let up_to_boat = f32x16::splat(simd, blocks.centres[row].abs());
            let minutes_home = travel_minutes(across_to_boat, up_to_boat);
            let return_time = frontier.time + minutes_home * (1.0 + costs.margin.growth);
            let is_in_time = return_time.simd_le(deadline);
            frontier.surplus = is_in_time.select(frontier.surplus, no_path);

            // To get a path's gain, refund the price of its time, and charge the risk of the
            // swimming that it adds to the way home.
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

    /// Returns the move across one block, given the minutes and the risk of each cell.
    #[inline(always)]
    fn block_move(&self, minutes_per_cell: f32, risk_per_cell: f32) -> Move {
        let minutes = (minutes_per_cell * self.blocks.size).round().max(1.0);
        Move {
            minutes,
            cost: risk_per_cell * self.blocks.size + self.price * minutes,
        }
    }

    /// Returns the cost of each first move, which leads one row ahead and `sideways` columns aside.
    ///
    /// The cost is 0 along the previous bearing, and grows with the angle from it. Without it, the
    /// diver would dither between routes that are about equally good.
    #[inline(always)]
    fn turning_costs<S: Simd>(&self, sideways: f32x16<S>, way: Way) -> f32x16<S> {
        let along_bearing = sideways * self.bearing.x + way.sign() as f32 * self.bearing.y;
        let cosine = along_bearing / (sideways * sideways + 1.0).sqrt();
        (-cosine + 1.0) * self.turning_cost
    }

    /// Returns the waypoint that is stored in the fraction of a path's `time`.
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
    /// Returns the best paths to the next row.
    ///
    /// A move gains what is in sight from its end and was not in sight from its start. These are
    /// the shares of the nine blocks around the end that it gains, where c is [`CORNER`]:
    ///
    /// ```text
    ///           straight move       move from the west
    /// front    c     1     c         c     1     c
    /// level   1-c    0    1-c        0    1-c    1
    /// back     0     0     0         0     0     c
    /// ```
    #[inline(always)]
    fn advance(self, simd: S, rows: RowsInSight, straight: Move, diagonal: Move) -> Self {
        let Self { surplus, time } = self;
        let no_path = f32x16::splat(simd, NO_PATH);
        let zero = f32x16::splat(simd, 0.0);

        // Loading a row from index 0, 1 or 2 gives each lane the block to its west, its own block,
        // or the block to its east.
        let front_corners = load(simd, rows.front, 0) + load(simd, rows.front, 2);
        let in_front = load(simd, rows.front, 1) + front_corners * CORNER;
        let west = load(simd, rows.level, 0);
        let centre = load(simd, rows.level, 1);
        let east = load(simd, rows.level, 2);

        let by_straight = surplus + in_front + (west + east) * (1.0 - CORNER) - straight.cost;

        // Sliding a vector by one lane gives each lane the path of its neighbour.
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
