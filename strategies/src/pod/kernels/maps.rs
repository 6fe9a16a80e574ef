//! Whole maps of [blocks](Blocks), a vector at a time.

use super::lanes::{LANES, count_from, load, span, splat, store, total};
use crate::pod::beliefs::blocks::Blocks;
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
    map[range.start.wrapping_add_signed(shift)..][..range.len()]
        .as_chunks()
        .0
}

#[inline(always)]
fn vector<S: Simd>(simd: S, values: &[f32; LANES]) -> f32x8<S> {
    f32x8::load_array_ref(simd, values)
}

/// Lowers each block of `unseen` to the share of it that is out of sight from `cell`.
#[inline(always)]
pub fn look<S: Simd, const FIXED: bool>(simd: S, blocks: &Blocks, unseen: &mut [f32], cell: Cell) {
    let (columns, rows) = (blocks.sight_lines(cell.x), blocks.sight_lines(cell.y));
    let across = vector(simd, &columns.squared_distances);
    let wholly_seen = blocks.sight * blocks.per_cell - 0.5;
    let (mut start, stride) = (blocks.index((columns.first, rows.first)), blocks.stride);
    for &up in &rows.squared_distances[..rows.count.min(LANES)] {
        let beyond = (across + up).sqrt() - wholly_seen;
        let missed = beyond
            .max(beyond * CORNER_SHARE + CORNER_DEPTH * CORNER_SHARE)
            .max(0.0);
        let mut before = load(simd, unseen, start);
        if FIXED {
            // Each look makes an escape less likely, or she would search the same water for ever.
            before *= (missed * KEPT_PER_MISSED + LEAST_KEPT).min(1.0);
        }
        store(before.min(missed), unseen, start);
        start += stride;
    }
}

/// Lets each block trade `share` of its value with each neighbour.
#[inline(always)]
pub fn diffuse<S: Simd>(simd: S, blocks: &Blocks, before: &[f32], share: f32, after: &mut [f32]) {
    let (after, stride) = (
        after[blocks.interior()].as_chunks_mut().0,
        blocks.stride as isize,
    );
    let length = after.len();
    let shifted = |shift| &vectors(blocks, before, shift)[..length];
    let (here, west, east, south, north) = (
        shifted(0),
        shifted(-1),
        shifted(1),
        shifted(-stride),
        shifted(stride),
    );
    let neighbours = &vectors(blocks, &blocks.neighbours, 0)[..after.len()];
    for at in 0..after.len() {
        let (here, neighbours) = (vector(simd, &here[at]), vector(simd, &neighbours[at]));
        let around = vector(simd, &west[at])
            + vector(simd, &east[at])
            + vector(simd, &south[at])
            + vector(simd, &north[at]);
        // The padding has no neighbours, and so trades nothing.
        (here + (around - here * neighbours) * neighbours.min(share)).store_array(&mut after[at]);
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

/// Swaps rows and columns, four by four.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, blocks: &Blocks, from: &[f32], to: &mut [f32]) {
    let (side, stride) = (blocks.per_side, blocks.stride);
    // The last tile overlaps the one before it, so that the padding stays empty.
    for row in (0..side.div_ceil(4)).map(|tile| (4 * tile).min(side - 4)) {
        for column in (0..side.div_ceil(4)).map(|tile| (4 * tile).min(side - 4)) {
            let (source, target) = (blocks.index((column, row)), blocks.index((row, column)));
            let a = f32x4::load_array_ref(simd, span(from, source));
            let b = f32x4::load_array_ref(simd, span(from, source + stride));
            let c = f32x4::load_array_ref(simd, span(from, source + 2 * stride));
            let d = f32x4::load_array_ref(simd, span(from, source + 3 * stride));
            let (low, high) = ((a.zip_low(c), b.zip_low(d)), (a.zip_high(c), b.zip_high(d)));
            let lines = [
                low.0.zip_low(low.1),
                low.0.zip_high(low.1),
                high.0.zip_low(high.1),
                high.0.zip_high(high.1),
            ];
            for (line, values) in lines.into_iter().enumerate() {
                let start = (target + line * stride) as u32 as usize;
                values.store_slice(&mut to[start..start + 4]);
            }
        }
    }
}

/// Writes each block's distance to the nearest of `points`.
#[inline(always)]
pub fn nearest<S: Simd>(simd: S, blocks: &Blocks, points: &[Point], distances: &mut [f32]) {
    const ROWS_AT_ONCE: usize = 6;
    // |block - point|² is |block|² plus a linear function, which is cheaper to minimise.
    let mut planes = [[0.0; 4]; LARGEST_SQUAD];
    for (plane, &(x, y)) in planes.iter_mut().zip(points) {
        *plane = [-2.0 * x, -2.0 * y, x * x + y * y, -2.0 * y * blocks.size];
    }
    for column in (0..blocks.per_side.div_ceil(LANES)).map(|vector| vector * LANES) {
        let east = load(simd, &blocks.centres, column);
        let is_inside = count_from(simd, column as f32).simd_lt(blocks.per_side as f32);
        for first_row in (0..blocks.per_side.div_ceil(ROWS_AT_ONCE)).map(|band| band * ROWS_AT_ONCE)
        {
            let mut least = [splat(simd, FAR); ROWS_AT_ONCE];
            for &[per_east, per_north, constant, per_row] in &planes[..points.len()] {
                let mut plane =
                    east * per_east + (constant + per_north * blocks.centres[first_row]);
                for least in &mut least {
                    *least = least.min(plane);
                    plane += per_row;
                }
            }
            for (row, least) in (first_row..blocks.per_side).zip(least) {
                let (start, north) = (blocks.index((column, row)), blocks.centres[row]);
                let distance = (least + east * east + north * north).max(0.0).sqrt();
                store(
                    is_inside.select(distance, load(simd, distances, start)),
                    distances,
                    start,
                );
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

/// How much of each block is hers to search.
pub struct Claim<'a> {
    pub anchor: Point,
    /// The map of the distance to the nearest teammate.
    pub rivals: &'a [f32],
    /// How fast the discount grows with a teammate's lead, per cell, and the most that it comes to.
    pub per_cell_behind: f32,
    pub crowding: f32,
    /// The slope of her preference, per cell east and north, and the least that it leaves.
    pub taste: Point,
    pub least_taste: f32,
}

/// Writes the worth of each block: that of her own two layers, and of the squad's two.
#[inline(always)]
pub fn blend<S: Simd>(
    simd: S,
    blocks: &Blocks,
    [own, shared]: [[Layer; 2]; 2],
    claim: &Claim,
    map: &mut [f32],
) {
    let map = map[blocks.interior()].as_chunks_mut().0;
    let length = map.len();
    let of = |values| &vectors(blocks, values, 0)[..length];
    let (east, north, rivals) = (of(&blocks.east), of(&blocks.north), of(claim.rivals));
    let (own_0, own_1, shared_0, shared_1) = (
        of(own[0].unseen),
        of(own[1].unseen),
        of(shared[0].unseen),
        of(shared[1].unseen),
    );
    let Claim {
        anchor: (x, y),
        per_cell_behind,
        crowding,
        taste,
        least_taste,
        ..
    } = *claim;
    for at in 0..map.len() {
        let (east, north) = (vector(simd, &east[at]), vector(simd, &north[at]));
        let distance = ((east - x) * (east - x) + (north - y) * (north - y)).sqrt();
        let behind = (distance - vector(simd, &rivals[at])) * per_cell_behind;
        let hers = (behind + 0.5).max(0.0).min(1.0) * -crowding + 1.0;
        let worth = vector(simd, &own_0[at]) * own[0].to_anyone
            + vector(simd, &own_1[at]) * own[1].to_anyone
            + vector(simd, &shared_0[at]) * (hers * shared[0].to_nearest + shared[0].to_anyone)
            + vector(simd, &shared_1[at]) * (hers * shared[1].to_nearest + shared[1].to_anyone);
        (worth * (east * taste.0 + north * taste.1 + 1.0).max(least_taste))
            .store_array(&mut map[at]);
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
    /// Adds it to `map`, weighted by `unseen`, at the height at which it adds up to `value`.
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
        self.pass::<S, true>(simd, blocks, unseen, value / (sum + f32::EPSILON), map);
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
        let (unseen, stride) = (&unseen[..map.len()], blocks.stride);
        let Self {
            centre: (x, y),
            reach_squared,
            least_unseen,
            ..
        } = *self;
        let (mut sum, mut column) = (splat(simd, 0.0), self.columns.start);
        while column < self.columns.end {
            let east = load(simd, &blocks.centres, column) - x;
            let across = (-(east * east) + reach_squared).max(0.0) * scale;
            let across = count_from(simd, column as f32)
                .simd_lt(self.columns.end as f32)
                .select(across, splat(simd, 0.0));
            let mut start = blocks.index((column, self.rows.start));
            for north in &blocks.centres[self.rows.clone()] {
                let up = splat(simd, reach_squared - (north - y) * (north - y)).max(0.0);
                let weights = across * up * load(simd, unseen, start).max(least_unseen);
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
