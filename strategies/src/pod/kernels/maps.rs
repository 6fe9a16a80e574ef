//! Operations on whole maps, eight blocks at a time. [`blocks`](crate::pod::beliefs::blocks)
//! describes how a map is laid out.

use super::lanes::{LANES, count_from, load, span, splat, store, total};
use crate::pod::beliefs::blocks::{Block, Blocks};
use crate::pod::context::LARGEST_SQUAD;
use crate::pod::geometry::Point;
use fearless_simd::{Simd, f32x4, f32x8, prelude::*};
use isnork_snorkeler::Cell;
use std::ops::Range;

/// A block's corners reach further than its sides. They start to stick out of the circle of sight
/// while the middle of the block's far side is still this many block widths inside the circle.
const CORNER_DEPTH: f32 = 0.22;
/// Once a block's corners stick out of the circle of sight, the unseen fraction of the block grows
/// by this much for each further block width between the block and the diver.
const CORNER_SHARE: f32 = 0.35;
/// Each time that a diver looks at a block, its share of unseen fixed creatures is multiplied by a
/// factor of at most 1. The factor is this number, plus [`KEPT_PER_MISSED`] times the fraction of
/// the block that is out of her sight.
const LEAST_KEPT: f32 = 0.3;
/// A look at a block multiplies its share of unseen fixed creatures by [`LEAST_KEPT`] plus this
/// number times the fraction of the block that is out of sight.
const KEPT_PER_MISSED: f32 = 2.5;
/// A squared distance, in cells, that is larger than any in the ocean.
const FAR: f32 = 1e8;

/// Returns the part of `map` that holds its blocks, cut into vectors. With a `shift`, each block is
/// replaced by the value that lies `shift` indices further on, such as its neighbour to the east.
#[inline(always)]
fn vectors<'a>(blocks: &Blocks, map: &'a [f32], shift: isize) -> &'a [[f32; LANES]] {
    let range = blocks.interior();
    let start = range.start.wrapping_add_signed(shift);
    let (chunks, _) = map[start..][..range.len()].as_chunks();
    chunks
}

/// Returns the part of `map` that holds its blocks, cut into vectors for writing.
#[inline(always)]
fn vectors_mut<'a>(blocks: &Blocks, map: &'a mut [f32]) -> &'a mut [[f32; LANES]] {
    let (chunks, _) = map[blocks.interior()].as_chunks_mut();
    chunks
}

#[inline(always)]
fn vector<S: Simd>(simd: S, values: &[f32; LANES]) -> f32x8<S> {
    f32x8::load_array_ref(simd, values)
}

/// Records a look from `cell` on a map of unseen moving creatures. Each block is lowered to at most
/// the share of it that is out of sight.
#[inline(always)]
pub fn look_for_moving<S: Simd>(simd: S, blocks: &Blocks, unseen: &mut [f32], cell: Cell) {
    look::<S, false>(simd, blocks, unseen, cell);
}

/// Records a look from `cell` on a map of unseen fixed creatures.
///
/// This does the same as [`look_for_moving`], but each look also shrinks what earlier looks left of
/// a block. Otherwise a block that is only ever partly seen would attract the diver for ever.
#[inline(always)]
pub fn look_for_fixed<S: Simd>(simd: S, blocks: &Blocks, unseen: &mut [f32], cell: Cell) {
    look::<S, true>(simd, blocks, unseen, cell);
}

#[inline(always)]
fn look<S: Simd, const IS_FIXED: bool>(simd: S, blocks: &Blocks, unseen: &mut [f32], cell: Cell) {
    let columns = blocks.sight_lines(cell.x);
    let rows = blocks.sight_lines(cell.y);
    let across_squared = vector(simd, &columns.squared_distances);
    // A block whose centre is within this many blocks has its far side in sight.
    let inner_radius = blocks.sight * blocks.per_cell - 0.5;

    let stride = blocks.stride;
    let mut start = blocks.index(Block::new(columns.first, rows.first));
    for &up_squared in &rows.squared_distances[..rows.count.min(LANES)] {
        // The share of a block that is missed is about how far it sticks out of sight, in blocks.
        let overhang = (across_squared + up_squared).sqrt() - inner_radius;
        let corners_missed = overhang * CORNER_SHARE + CORNER_DEPTH * CORNER_SHARE;
        let missed = overhang.max(corners_missed).max(0.0);

        let mut before = load(simd, unseen, start);
        if IS_FIXED {
            before *= (missed * KEPT_PER_MISSED + LEAST_KEPT).min(1.0);
        }
        store(before.min(missed), unseen, start);
        start += stride;
    }
}

/// Runs one round of diffusion from the map `before` into the map `after`. Each block exchanges
/// `share` of its value with each of its neighbours, so the map's sum stays the same.
#[inline(always)]
pub fn diffuse<S: Simd>(simd: S, blocks: &Blocks, before: &[f32], share: f32, after: &mut [f32]) {
    let after = vectors_mut(blocks, after);
    let stride = blocks.stride as isize;

    // Cutting all slices to one length lets the compiler drop the bounds checks in the loop.
    let length = after.len();
    let shifted = |shift| &vectors(blocks, before, shift)[..length];
    let centre = shifted(0);
    let (west, east) = (shifted(-1), shifted(1));
    let (south, north) = (shifted(-stride), shifted(stride));
    let neighbour_counts = &vectors(blocks, &blocks.neighbours, 0)[..length];

    for index in 0..length {
        let own = vector(simd, &centre[index]);
        let neighbour_count = vector(simd, &neighbour_counts[index]);
        let around = vector(simd, &west[index])
            + vector(simd, &east[index])
            + vector(simd, &south[index])
            + vector(simd, &north[index]);
        // This is `share` for a block. It is 0 for the padding, whose count of neighbours is 0.
        let exchanged = neighbour_count.min(share);
        let result = own + (around - own * neighbour_count) * exchanged;
        result.store_array(&mut after[index]);
    }
}

/// Returns the sum of all blocks of `map`.
#[inline(always)]
pub fn sum<S: Simd>(simd: S, blocks: &Blocks, map: &[f32]) -> f32 {
    let mut sum = splat(simd, 0.0);
    for values in vectors(blocks, map, 0) {
        sum += vector(simd, values);
    }
    total(sum)
}

/// Copies the map `from` into the map `to`, with rows and columns swapped.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, blocks: &Blocks, from: &[f32], to: &mut [f32]) {
    /// The map is transposed in square tiles that are this many blocks wide.
    const TILE: usize = 4;

    let (side, stride) = (blocks.per_side, blocks.stride);
    // The last tile overlaps the one before it, so that no tile writes to the padding.
    let tile_starts = || (0..side.div_ceil(TILE)).map(|tile| (TILE * tile).min(side - TILE));
    for row in tile_starts() {
        for column in tile_starts() {
            let corner = Block::new(column, row);
            let source = blocks.index(corner);
            let target = blocks.index(corner.transposed());

            let row_0 = f32x4::load_array_ref(simd, span(from, source));
            let row_1 = f32x4::load_array_ref(simd, span(from, source + stride));
            let row_2 = f32x4::load_array_ref(simd, span(from, source + 2 * stride));
            let row_3 = f32x4::load_array_ref(simd, span(from, source + 3 * stride));

            // Interleaving the rows twice turns them into the columns.
            let (even_low, odd_low) = (row_0.zip_low(row_2), row_1.zip_low(row_3));
            let (even_high, odd_high) = (row_0.zip_high(row_2), row_1.zip_high(row_3));
            let columns = [
                even_low.zip_low(odd_low),
                even_low.zip_high(odd_low),
                even_high.zip_low(odd_high),
                even_high.zip_high(odd_high),
            ];

            for (line, values) in columns.into_iter().enumerate() {
                // The cast saves an overflow check, as in `span`.
                let start = (target + line * stride) as u32 as usize;
                values.store_slice(&mut to[start..start + TILE]);
            }
        }
    }
}

/// The part of the squared distance to a point p that depends on p, as a linear function of a
/// position b.
///
/// |b - p|² = |b|² - 2 b·p + |p|². The term |b|² is the same for all points, so the nearest point is
/// the one with the least -2 b·p + |p|², which is cheaper to compute.
#[derive(Clone, Copy, Default)]
struct Plane {
    per_x: f32,
    per_y: f32,
    constant: f32,
    /// How much the linear function's value changes from one row of blocks to the next.
    per_row: f32,
}

/// Fills the map `distances` with the distance from each block's centre to the nearest of `points`,
/// in cells. There may be up to [`LARGEST_SQUAD`] points.
#[inline(always)]
pub fn nearest<S: Simd>(simd: S, blocks: &Blocks, points: &[Point], distances: &mut [f32]) {
    /// The number of rows whose running minimum is kept in registers while the points are scanned.
    const ROWS_AT_ONCE: usize = 6;

    let mut planes = [Plane::default(); LARGEST_SQUAD];
    for (plane, point) in planes.iter_mut().zip(points) {
        *plane = Plane {
            per_x: -2.0 * point.x,
            per_y: -2.0 * point.y,
            constant: point.length_squared(),
            per_row: -2.0 * point.y * blocks.size,
        };
    }

    for strip in 0..blocks.per_side.div_ceil(LANES) {
        let column = strip * LANES;
        let x = load(simd, &blocks.centres, column);
        let is_inside = count_from(simd, column as f32).simd_lt(blocks.per_side as f32);

        for band in 0..blocks.per_side.div_ceil(ROWS_AT_ONCE) {
            let first_row = band * ROWS_AT_ONCE;
            let mut minima = [splat(simd, FAR); ROWS_AT_ONCE];
            for plane in &planes[..points.len()] {
                let first_y = blocks.centres[first_row];
                let mut height = x * plane.per_x + (plane.constant + plane.per_y * first_y);
                for minimum in &mut minima {
                    *minimum = minimum.min(height);
                    height += plane.per_row;
                }
            }

            for (row, minimum) in (first_row..blocks.per_side).zip(minima) {
                let y = blocks.centres[row];
                let distance = (minimum + x * x + y * y).max(0.0).sqrt();
                // Lanes beyond the end of the row keep the values that they had.
                let start = blocks.index(Block::new(column, row));
                let before = load(simd, distances, start);
                store(is_inside.select(distance, before), distances, start);
            }
        }
    }
}

/// A map of unseen water, with the points that one wholly unseen block is worth.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    /// The share of each block that is unseen.
    pub unseen: &'a [f32],
    /// The points per block that count in full, whichever diver is nearest.
    pub to_anyone: f32,
    /// The further points per block, which are discounted where a teammate is nearer.
    pub to_nearest: f32,
}

/// The four layers that [`blend`] adds up. A diver's own layers cover the water that she has not
/// seen herself, and only their `to_anyone` is used. The squad's layers cover the water that no
/// member has seen.
#[derive(Clone, Copy)]
pub struct Layers<'a> {
    pub own_fixed: Layer<'a>,
    pub own_moving: Layer<'a>,
    pub squad_fixed: Layer<'a>,
    pub squad_moving: Layer<'a>,
}

/// The inputs that decide how much each block is discounted for this diver, because a teammate is
/// nearer to it or because it lies away from her preferred direction.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The position from which the diver's distance to a block is measured.
    pub anchor: Point,
    /// A map of the distance from each block to the nearest teammate, in cells.
    pub teammate_distances: &'a [f32],
    /// The share of the full discount that is added for each cell by which a teammate is nearer.
    /// Where the two are equally near, half of the discount applies.
    pub sharpness: f32,
    /// The full discount on a block that a teammate is much nearer to, from 0 to 1.
    pub crowding: f32,
    /// The diver's preference for a block is 1 at the boat, and changes by this much for each cell
    /// east and north.
    pub preference_slope: Point,
    /// The least that the preference for a block can be.
    pub least_preference: f32,
}

/// Fills `map` with the worth of each block: the sum of the four layers, after the discount for
/// nearer teammates, times the diver's preference for the block.
#[inline(always)]
pub fn blend<S: Simd>(simd: S, blocks: &Blocks, layers: Layers, claim: &Claim, map: &mut [f32]) {
    let map = vectors_mut(blocks, map);
    let claim = *claim;
    let Layers {
        own_fixed,
        own_moving,
        squad_fixed,
        squad_moving,
    } = layers;

    // Cutting all slices to one length lets the compiler drop the bounds checks in the loop.
    let length = map.len();
    let cut = |values| &vectors(blocks, values, 0)[..length];
    let (centre_x, centre_y) = (cut(&blocks.centre_x), cut(&blocks.centre_y));
    let teammate_distances = cut(claim.teammate_distances);
    let own_fixed_unseen = cut(own_fixed.unseen);
    let own_moving_unseen = cut(own_moving.unseen);
    let squad_fixed_unseen = cut(squad_fixed.unseen);
    let squad_moving_unseen = cut(squad_moving.unseen);

    for index in 0..length {
        let x = vector(simd, &centre_x[index]);
        let y = vector(simd, &centre_y[index]);

        let (across, up) = (x - claim.anchor.x, y - claim.anchor.y);
        let own_distance = (across * across + up * up).sqrt();
        let cells_behind = own_distance - vector(simd, &teammate_distances[index]);
        let ceded = (cells_behind * claim.sharpness + 0.5).max(0.0).min(1.0);
        let own_share = ceded * -claim.crowding + 1.0;

        let fixed_worth = own_share * squad_fixed.to_nearest + squad_fixed.to_anyone;
        let moving_worth = own_share * squad_moving.to_nearest + squad_moving.to_anyone;
        let worth = vector(simd, &own_fixed_unseen[index]) * own_fixed.to_anyone
            + vector(simd, &own_moving_unseen[index]) * own_moving.to_anyone
            + vector(simd, &squad_fixed_unseen[index]) * fixed_worth
            + vector(simd, &squad_moving_unseen[index]) * moving_worth;

        let slope = claim.preference_slope;
        let preference = (x * slope.x + y * slope.y + 1.0).max(claim.least_preference);
        (worth * preference).store_array(&mut map[index]);
    }
}

/// A hill on a map that shows where one creature may be. Its shape is the product of two downward
/// parabolas, one along each axis, which is a cheap stand-in for a normal distribution.
pub struct Bump {
    pub centre: Point,
    /// The squared distance along an axis, in cells, at which the bump falls to 0.
    pub reach_squared: f32,
    /// The columns of blocks that the bump covers.
    pub columns: Range<usize>,
    /// The rows of blocks that the bump covers.
    pub rows: Range<usize>,
    /// The least share of a block that counts as unseen, however well the block has been seen.
    pub least_unseen: f32,
}

impl Bump {
    /// Adds `value` points to `map`. They are divided among the blocks in proportion to the bump's
    /// height times the block's share in `unseen`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        blocks: &Blocks,
        unseen: &[f32],
        value: f32,
        map: &mut [f32],
    ) {
        // The first pass only sums the weights, and the second pass draws them to scale.
        let sum = self.pass::<S, false>(simd, blocks, unseen, 1.0, map);
        let scale = value / (sum + f32::EPSILON);
        self.pass::<S, true>(simd, blocks, unseen, scale, map);
    }

    /// Computes each block's weight, times `scale`. If `DRAWS` is true, adds the weights to `map`
    /// and returns 0. Otherwise leaves `map` alone and returns the sum of the weights.
    #[inline(always)]
    fn pass<S: Simd, const DRAWS: bool>(
        &self,
        simd: S,
        blocks: &Blocks,
        unseen: &[f32],
        scale: f32,
        map: &mut [f32],
    ) -> f32 {
        // With equal lengths, one bounds check serves both maps.
        let unseen = &unseen[..map.len()];
        let stride = blocks.stride;
        let Self {
            centre,
            reach_squared,
            least_unseen,
            ..
        } = *self;

        let mut sum = splat(simd, 0.0);
        let mut column = self.columns.start;
        while column < self.columns.end {
            let across = load(simd, &blocks.centres, column) - centre.x;
            let column_weights = (-(across * across) + reach_squared).max(0.0) * scale;
            let is_covered = count_from(simd, column as f32).simd_lt(self.columns.end as f32);
            let column_weights = is_covered.select(column_weights, splat(simd, 0.0));

            let mut start = blocks.index(Block::new(column, self.rows.start));
            for y in &blocks.centres[self.rows.clone()] {
                let up = y - centre.y;
                let row_weight = splat(simd, reach_squared - up * up).max(0.0);
                let unseen_share = load(simd, unseen, start).max(least_unseen);
                let weights = column_weights * row_weight * unseen_share;
                if DRAWS {
                    store(load(simd, map, start) + weights, map, start);
                } else {
                    sum += weights;
                }
                start += stride;
            }
            column += LANES;
        }
        total(sum)
    }
}
