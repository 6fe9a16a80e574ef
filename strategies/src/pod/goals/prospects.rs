//! The map of happiness that looking at each block would bring.

use crate::pod::beliefs::coverage::{Coverage, Unseen};
use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::Tracks;
use crate::pod::beliefs::worth::{Pool, Worth};
use crate::pod::context::{Context, LARGEST_SQUAD};
use crate::pod::geometry::{Point, point};
use crate::pod::kernels::lanes::{LANES, count_from, load, splat, store, total};
use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use isnork_snorkeler::{Cell, View};
use std::f32::consts::TAU;

/// Minutes for which the teammates' places are trusted.
const RIVALS_MINUTES: u32 = 14;
/// Minutes in which the preference for her own bearing halves.
const FAN_OUT_MINUTES: f32 = 40.0;
/// Turns the bearings off the axes, where routes tie, by this share of the angle between two.
const BEARING_OFFSET: f32 = 0.3;
/// How far seen water concentrates creatures in the rest. Counts are uncertain, so the last unseen
/// blocks must not be given everything.
const COUNT_TRUST: f32 = 0.8;
/// The least share of its worth that water keeps, however far it is from her bearing.
const LEAST_TASTE: f32 = 0.05;
/// A parabola's squared half-width over its variance.
const PARABOLA: f32 = 5.0;
/// The least squared half-width of a lead, in blocks, so that it reaches a block's centre.
const LEAST_REACH: f32 = 0.8;
/// The usual gap between reports of a creature in sight: in minutes for a prize, and otherwise in
/// units of `repeat_after`.
const PRIZE_SILENCE: f32 = 6.0;
const SILENCE: f32 = 1.5;
/// After this many such gaps, she is sure that it is not where the squad has looked,
const SILENCES_TO_BE_SURE: f32 = 1.5;
/// but for this chance.
const LEAST_DOUBT: f32 = 0.02;

/// What a diver believes, for drawing the map.
pub struct Beliefs<'a> {
    pub coverage: &'a Coverage,
    pub tracks: &'a Tracks,
    pub worth: &'a Worth,
}

pub struct Prospects {
    pub map: Vec<f32>,
    /// The map of the squared distance to the nearest teammate.
    rivals: Vec<f32>,
    rivals_expire: u32,
    /// Each member's own direction from the boat, which keeps the squad from moving as one.
    bearings: Vec<Point>,
    me: usize,
}

impl Prospects {
    pub fn new(context: &Context, squad_size: usize, me: usize) -> Self {
        let bearing = |member: usize| {
            let (north, east) =
                libm::sincosf(TAU * (member as f32 + BEARING_OFFSET) / squad_size as f32);
            (east, north)
        };
        let empty = vec![0.0; context.blocks.inside.len()];
        Self {
            map: empty.clone(),
            rivals: empty,
            rivals_expire: 0,
            bearings: (0..squad_size).map(bearing).collect(),
            me,
        }
    }

    pub fn redraw(&mut self, context: &Context, view: &View, squad: &[Cell], beliefs: &Beliefs) {
        dispatch!(context.simd_level, simd => {
                    if view.minute() >= self.rivals_expire {
         self.rivals_expire = view.minute() + RIVALS_MINUTES;
         self.find_rivals(simd, context, squad);
        }
                    self.spread_unknown(simd, context, view, beliefs);
                    for (_, track) in beliefs.tracks.listed() {
                        if !track.spent {
                            self.add_lead(simd, context, view, beliefs, track);
                        }
                    }
                });
    }

    /// Where a member counts as being. The shift settles ties between divers who swim together.
    #[inline(always)]
    fn anchor(&self, context: &Context, member: usize, cell: Cell) -> Point {
        let ((x, y), (east, north)) = (point(cell), self.bearings[member]);
        let shift = context.parameters.elbow_room * context.r;
        (x + shift * east, y + shift * north)
    }

    #[inline(always)]
    fn find_rivals<S: Simd>(&mut self, simd: S, context: &Context, squad: &[Cell]) {
        let blocks = &context.blocks;
        // |block - rival|² is |block|² plus a linear function, which is cheaper to minimise.
        let mut planes = [[0.0; 3]; LARGEST_SQUAD];
        for (member, (&cell, plane)) in squad.iter().zip(&mut planes).enumerate() {
            let (x, y) = if member == self.me {
                (1e4, 0.0)
            } else {
                self.anchor(context, member, cell)
            };
            *plane = [-2.0 * x, -2.0 * y, x * x + y * y];
        }
        const ROWS_AT_ONCE: usize = 6;
        for column in (0..blocks.per_side).step_by(LANES).rev() {
            let east = load(simd, &blocks.centres, column);
            let is_inside = count_from(simd, column as f32).simd_lt(blocks.per_side as f32);
            for first_row in (0..blocks.per_side).step_by(ROWS_AT_ONCE) {
                let mut nearest = [splat(simd, 1e8); ROWS_AT_ONCE];
                for &[per_east, per_north, constant] in &planes[..squad.len()] {
                    let mut plane =
                        east * per_east + (constant + per_north * blocks.centres[first_row]);
                    for nearest in &mut nearest {
                        *nearest = nearest.min(plane);
                        plane += per_north * blocks.size;
                    }
                }
                for (row, nearest) in (first_row..blocks.per_side).zip(nearest) {
                    let (start, north) = (blocks.index((column, row)), blocks.centres[row]);
                    let squared = (nearest + east * east + north * north).max(0.0);
                    store(
                        is_inside.select(squared, load(simd, &self.rivals, start)),
                        &mut self.rivals,
                        start,
                    );
                }
            }
        }
    }

    /// Spreads the creatures of unknown place over the water that has not been looked at.
    #[inline(always)]
    fn spread_unknown<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        view: &View,
        beliefs: &Beliefs,
    ) {
        let (blocks, parameters) = (&context.blocks, &context.parameters);
        let (by_me, by_squad) = (&beliefs.coverage.by_me, &beliefs.coverage.by_squad);
        let whole_ocean = context.area / (blocks.size * blocks.size);
        let per_block = |pool: Pool, weight: f32, map: usize| {
            let share = |unseen: &Unseen| {
                weight / (whole_ocean - COUNT_TRUST * (blocks.count() - unseen.blocks[map]))
            };
            Pool {
                private: pool.private * share(by_me),
                shared: pool.shared * share(by_squad),
                divided: pool.divided * share(by_squad),
            }
        };
        let fixed = per_block(beliefs.worth.totals.fixed, parameters.fixed_weight, 0);
        let moving = per_block(beliefs.worth.totals.moving, 1.0, 1);

        let (x, y) = self.anchor(context, self.me, view.cell());
        let per_cell_behind = 1.0 / (parameters.claim_softness * context.r);
        let rim = blocks.centres[0].abs();
        let fan_out = parameters.fan_out / (1.0 + view.minute() as f32 / FAN_OUT_MINUTES) / rim;
        let (bearing_east, bearing_north) = self.bearings[self.me];

        let range = blocks.interior();
        let maps = [
            &blocks.east,
            &blocks.north,
            &self.rivals,
            &by_me.fixed,
            &by_me.moving,
            &by_squad.fixed,
            &by_squad.moving,
        ];
        let [
            east,
            north,
            rivals,
            my_fixed,
            my_moving,
            our_fixed,
            our_moving,
        ] = maps.map(|map| map[range.clone()].as_chunks::<LANES>().0);
        for (chunk, value) in self.map[range]
            .as_chunks_mut::<LANES>()
            .0
            .iter_mut()
            .enumerate()
        {
            let (east, north) = (
                f32x8::load_array_ref(simd, &east[chunk]),
                f32x8::load_array_ref(simd, &north[chunk]),
            );
            let distance = ((east - x) * (east - x) + (north - y) * (north - y)).sqrt();
            let behind =
                (distance - f32x8::load_array_ref(simd, &rivals[chunk]).sqrt()) * per_cell_behind;
            let claim = (behind + 0.5).max(0.0).min(1.0) * -parameters.crowding + 1.0;
            let expected = f32x8::load_array_ref(simd, &my_fixed[chunk]) * fixed.private
                + f32x8::load_array_ref(simd, &my_moving[chunk]) * moving.private
                + f32x8::load_array_ref(simd, &our_fixed[chunk])
                    * (claim * fixed.divided + fixed.shared)
                + f32x8::load_array_ref(simd, &our_moving[chunk])
                    * (claim * moving.divided + moving.shared);
            let taste = east * (fan_out * bearing_east) + north * (fan_out * bearing_north) + 1.0;
            (expected * taste.max(LEAST_TASTE)).store_array(value);
        }
    }

    /// Adds a creature that she has heard of, blurred by how far it may have gone.
    #[inline(always)]
    fn add_lead<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        view: &View,
        beliefs: &Beliefs,
        track: &Track,
    ) {
        let (blocks, parameters, kind) = (
            &context.blocks,
            &context.parameters,
            &context.species[track.species],
        );
        let value = beliefs.worth.next_pays(track.species)
            * parameters.report_weight
            * if kind.moves {
                1.0
            } else {
                parameters.fixed_weight
            };
        if value <= 0.0 {
            return;
        }
        let travel = (parameters.blur * view.cell().minutes_to(track.cell) as f32) as u32;
        let ((x, y), variance) = track.forecast(context, view.minute() + travel);

        let reach_squared = PARABOLA * variance + LEAST_REACH * blocks.size * blocks.size;
        let reach = reach_squared.sqrt() - blocks.size / 2.0;
        let columns = blocks.line_of(x - reach)..blocks.line_of(x + reach) + 1;
        let rows = blocks.line_of(y - reach)..blocks.line_of(y + reach) + 1;
        // If it were where the squad has looked since, she would have heard again.
        let age = (view.minute() - track.minute) as f32;
        let silence = if kind.is_prize() {
            PRIZE_SILENCE
        } else {
            SILENCE * parameters.repeat_after
        };
        let doubt = match (kind.moves, track.missed) {
            (false, _) => 1.0,
            (true, true) => LEAST_DOUBT,
            (true, false) => (SILENCES_TO_BE_SURE - age / silence).clamp(LEAST_DOUBT, 1.0),
        };
        let unseen = &beliefs.coverage.by_squad.moving;
        let mut sum = splat(simd, 0.0);
        // The first pass finds the scale at which the weights add up to the value.
        for is_drawing in [false, true] {
            let scale = if is_drawing {
                value / (total(sum) + f32::EPSILON)
            } else {
                1.0
            };
            for column in columns.clone().step_by(LANES) {
                let east = load(simd, &blocks.centres, column) - x;
                let across = (-(east * east) + reach_squared).max(0.0) * scale;
                let across = count_from(simd, column as f32)
                    .simd_lt(columns.end as f32)
                    .select(across, splat(simd, 0.0));
                let mut start = blocks.index((column, rows.start));
                for north in &blocks.centres[rows.clone()] {
                    let up = splat(simd, reach_squared - (north - y) * (north - y)).max(0.0);
                    let weights = across * up * load(simd, unseen, start).max(doubt);
                    if is_drawing {
                        store(load(simd, &self.map, start) + weights, &mut self.map, start);
                    } else {
                        sum += weights;
                    }
                    start += blocks.stride;
                }
            }
        }
    }
}
