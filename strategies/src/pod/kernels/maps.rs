//! Whole maps of [blocks](Blocks), a vector at a time.

use super::lanes::{LANES, count_from, load, span, splat, store, total};
use crate::pod::beliefs::blocks::{Block, Blocks};
use crate::pod::context::LARGEST_SQUAD;
use crate::pod::geometry::Point;
use fearless_simd::{Simd, f32x4, f32x8, prelude::*};
use isnork_snorkeler::Cell;
use std::ops::Range;

/// Blocks inside the rim of sight from which a corner can stick out, and the share of the block
/// that does for each block further out.
const CORNER_DEPTH: f32 = 0.22;
const CORNER_SHARE: f32 = 0.35;
/// The share of its unseen fixed creatures that a block keeps after a look: at least, and more
/// for each share of it that the look missed.
const LEAST_KEPT: f32 = 0.3;
const KEPT_PER_MISSED: f32 = 2.5;
/// A squared distance beyond any ocean.
const FAR: f32 = 1e8;

/// The vectors of `map` that hold its blocks, or of as many from `shift` places further on.
#[inline(always)]
fn vectors<'a>(blocks: &Blocks, map: &'a [f32], shift: isize) -> &'a [[f32; LANES]] {
    let range = blocks.interior();
    let start = range.start.wrapping_add_signed(shift);
    let (chunks, _) = map[start..][..range.len()].as_chunks();
    chunks
}

/// Lowers each block of `unseen` to the share of it that is out of sight from `cell`.
#[inline(always)]
fn vectors_mut<'a>(blocks: &Blocks, map: &'a mut [f32]) -> &'a mut [[f32; LANES]] {
    let (chunks, _) = map[blocks.interior()].as_chunks_mut();
    chunks
}

/// Lets each block trade `share` of its value with each neighbour.
#[inline(always)]
fn vector<S: Simd>(simd: S, values: &[f32; LANES]) -> f32x8<S> {
    f32x8::load_array_ref(simd, values)
}

/// Swaps rows and columns, four by four.
#[inline(always)]
pub fn look_for_moving<S: Simd>(simd: S, blocks: &Blocks, unseen: &mut [f32], cell: Cell) {
    look::<S, false>(simd, blocks, unseen, cell);
}

/// Writes each block's distance to the nearest of `points`.
#[inline(always)]
pub fn look_for_fixed<S: Simd>(simd: S, blocks: &Blocks, unseen: &mut [f32], cell: Cell) {
    look::<S, true>(simd, blocks, unseen, cell);
}

/// Writes the worth of each block: that of her own two layers, and of the squad's two.
#[inline(always)]
fn look<S: Simd, const IS_FIXED: bool>(simd: S, blocks: &Blocks, unseen: &mut [f32], cell: Cell) {
    let columns = blocks.sight_lines(cell.x);
    let rows = blocks.sight_lines(cell.y);
    let across_squared = vector(simd, &columns.squared_distances);
    let inner_radius = blocks.sight * blocks.per_cell - 0.5;

    let stride = blocks.stride;
    let mut start = blocks.index(Block::new(columns.first, rows.first));
    for &up_squared in &rows.squared_distances[..rows.count.min(LANES)] {
        let overhang = (across_squared + up_squared).sqrt() - inner_radius;
        let corners_missed = overhang * CORNER_SHARE + CORNER_DEPTH * CORNER_SHARE;
        let missed = overhang.max(corners_missed).max(0.0);

        let mut before = load(simd, unseen, start);
        if IS_FIXED {
            // Each look makes an escape less likely, or she would search the same water for ever.
            before *= (missed * KEPT_PER_MISSED + LEAST_KEPT).min(1.0);
        }
        store(before.min(missed), unseen, start);
        start += stride;
    }
}

/// Adds it to `map`, weighted by `unseen`, at the height at which it adds up to `value`.
#[inline(always)]
pub fn diffuse<S: Simd>(simd: S, blocks: &Blocks, before: &[f32], share: f32, after: &mut [f32]) {
    let after = vectors_mut(blocks, after);
    let stride = blocks.stride as isize;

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
        let exchanged = neighbour_count.min(share);
        let result = own + (around - own * neighbour_count) * exchanged;
        result.store_array(&mut after[index]);
    }
}

#[inline(always)]
pub fn sum<S: Simd>(simd: S, blocks: &Blocks, map: &[f32]) -> f32 {
    let mut sum = splat(simd, 0.0);
    for values in vectors(blocks, map, 0) {
        sum += vector(simd, values);
    }
    total(sum)
}

#[inline(always)]
pub fn transpose<S: Simd>(simd: S, blocks: &Blocks, from: &[f32], to: &mut [f32]) {
    const TILE: usize = 4;

    let (side, stride) = (blocks.per_side, blocks.stride);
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

            let (even_low, odd_low) = (row_0.zip_low(row_2), row_1.zip_low(row_3));
            let (even_high, odd_high) = (row_0.zip_high(row_2), row_1.zip_high(row_3));
            let columns = [
                even_low.zip_low(odd_low),
                even_low.zip_high(odd_low),
                even_high.zip_low(odd_high),
                even_high.zip_high(odd_high),
            ];

            for (line, values) in columns.into_iter().enumerate() {
                let start = (target + line * stride) as u32 as usize;
                values.store_slice(&mut to[start..start + TILE]);
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Plane {
    per_x: f32,
    per_y: f32,
    constant: f32,
    per_row: f32,
}

#[inline(always)]
pub fn nearest<S: Simd>(simd: S, blocks: &Blocks, points: &[Point], distances: &mut [f32]) {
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
                let start = blocks.index(Block::new(column, row));
                let before = load(simd, distances, start);
                store(is_inside.select(distance, before), distances, start);
            }
        }
    }
}

/// A map of unseen water, and what one whole block of it is worth: whoever is nearest, and more
/// if she is.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub unseen: &'a [f32],
    pub to_anyone: f32,
    pub to_nearest: f32,
}

#[derive(Clone, Copy)]
pub struct Layers<'a> {
    pub own_fixed: Layer<'a>,
    pub own_moving: Layer<'a>,
    pub squad_fixed: Layer<'a>,
    pub squad_moving: Layer<'a>,
}

#[derive(Clone, Copy)]
/// How much of each block is hers to search.
pub struct Claim<'a> {
    pub anchor: Point,
    pub teammate_distances: &'a [f32],
    pub sharpness: f32,
    pub crowding: f32,
    pub preference_slope: Point,
    pub least_preference: f32,
}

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

/// A product of two parabolas, east and north.
pub struct Bump {
    pub centre: Point,
    pub reach_squared: f32,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    /// The least weight of a block, however well it has been seen.
    pub least_unseen: f32,
}

impl Bump {
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        blocks: &Blocks,
        unseen: &[f32],
        value: f32,
        map: &mut [f32],
    ) {
        let sum = self.pass::<S, false>(simd, blocks, unseen, 1.0, map);
        let scale = value / (sum + f32::EPSILON);
        self.pass::<S, true>(simd, blocks, unseen, scale, map);
    }

    #[inline(always)]
    fn pass<S: Simd, const DRAWS: bool>(
        &self,
        simd: S,
        blocks: &Blocks,
        unseen: &[f32],
        scale: f32,
        map: &mut [f32],
    ) -> f32 {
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
