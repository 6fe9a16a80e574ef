//! The map of prospects: the happiness that a diver expects from looking at each block.
//!
//! The map is the sum of two parts:
//!
//! - The worth of the creatures whose position is unknown is spread over the water that has not
//!   been seen. Water that a teammate is nearer to counts for less, which makes the squad spread
//!   out.
//! - Each lead adds a bump around the position where the creature is expected to be.

use crate::pod::beliefs::coverage::{Coverage, Unseen};
use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::Tracks;
use crate::pod::beliefs::worth::{Totals, Worth};
use crate::pod::context::{Context, LARGEST_SQUAD};
use crate::pod::geometry::Point;
use crate::pod::kernels::maps::{self, Bump, Claim, Layer, Layers};
use fearless_simd::dispatch;
use isnork_snorkeler::{Cell, View};
use std::f32::consts::TAU;
use std::ops::Range;

/// To save time, a map of unseen water or of distances to teammates is not updated while the points
/// that depend on it are less than this fraction of all the points left to find.
const NEGLIGIBLE: f32 = 0.08;
/// Each diver prefers her own direction from the boat, so that the squad fans out. By this minute,
/// the preference has fallen to half.
const FAN_OUT_MINUTES: f32 = 40.0;
/// The divers' preferred directions from the boat are all rotated by this fraction of the angle
/// between two of them. That keeps them off the axes, where routes to the left and to the right
/// would tie.
const BEARING_OFFSET: f32 = 0.44;
/// How strongly, from 0 to 1, a diver concludes that creatures which were not in the searched water
/// must be in the rest. It is below 1 because their number is uncertain, so the last unseen blocks
/// must not get them all.
const COUNT_TRUST: f32 = 0.8;
/// The least fraction of its worth that a block keeps, however far it lies from the diver's
/// preferred direction from the boat.
const LEAST_PREFERENCE: f32 = 0.05;
/// A located creature is drawn on the map as a bump, whose squared half-width is this many times
/// the variance of the creature's position. A parabola with that variance would have 5, but a
/// narrower bump draws the route to the middle, where it finds more.
const BUMP_WIDTH: f32 = 2.5;
/// A located creature is drawn on the map as a bump. This many square blocks are added to the
/// bump's squared half-width, so that even the narrowest bump reaches the centre of a block.
const LEAST_BUMP_WIDTH: f32 = 0.8;
/// The usual minutes between reports of a moving prize that somebody has in sight.
const PRIZE_REPORT_GAP: f32 = 4.5;
/// The usual time between reports of a moving creature in sight that is not a prize (a highly
/// valuable creature), as a multiple of the parameter `repeat_after`.
const REPORT_GAP: f32 = 0.8;
/// When a moving creature has gone unreported for about this many times the usual interval between
/// reports, a diver concludes that it is not in the water that the squad has seen.
const GAPS_TO_BE_SURE: f32 = 1.1;
/// The least weight that already searched water gets, compared with unseen water, as the place
/// where a located creature may be. It is above 0 in case the diver is wrong to rule that water
/// out.
const LEAST_DOUBT: f32 = 0.02;

/// One diver's map of the points that she expects from looking at each block, and the maps of
/// unseen water and of teammates' distances from which it is computed.
pub struct Prospects {
    /// The points that the diver expects from looking at each block.
    pub map: Vec<f32>,
    /// The water that she herself has not seen.
    own_coverage: Coverage,
    /// The water that nobody in her squad has seen.
    squad_coverage: Coverage,
    /// A map of the distance from each block to the nearest teammate, in cells.
    teammate_distances: Vec<f32>,
    /// The minute from which `teammate_distances` is out of date.
    teammate_distances_expire: u32,
    /// The indices of the divers in the squad.
    squad: Range<usize>,
    /// Each member's own direction from the boat, as a vector of length 1. The directions are
    /// evenly spaced, which keeps the members from all choosing the same route.
    bearings: Vec<Point>,
    /// The diver's own index within the squad.
    me: usize,
}

impl Prospects {
    /// Returns the empty map of the diver who has `index` in the team.
    pub fn new(context: &Context, squad: Range<usize>, index: usize) -> Self {
        let bearing = |member: usize| {
            let angle = TAU * (member as f32 + BEARING_OFFSET) / squad.len() as f32;
            let (sine, cosine) = libm::sincosf(angle);
            Point::new(cosine, sine)
        };
        let blocks = &context.blocks;
        Self {
            map: vec![0.0; blocks.inside.len()],
            own_coverage: Coverage::new(blocks, index..index + 1),
            squad_coverage: Coverage::new(blocks, squad.clone()),
            teammate_distances: vec![0.0; blocks.inside.len()],
            teammate_distances_expire: 0,
            bearings: (0..squad.len()).map(bearing).collect(),
            me: index - squad.start,
            squad,
        }
    }

    /// Redraws the map from the diver's current beliefs. Returns the happiness at stake, which is
    /// the worth of all unlocated creatures and all leads together.
    pub fn redraw(
        &mut self,
        context: &Context,
        view: &View,
        tracks: &Tracks,
        worth: &Worth,
    ) -> f32 {
        let totals = &worth.totals;
        let mut stake = totals.fixed.sum() + totals.moving.sum();
        let mut moving_leads = 0.0;
        for track in leads(tracks) {
            let value = lead_value(context, worth, track);
            stake += value;
            if context.species[track.species].moves {
                moving_leads += value;
            }
        }

        self.update_supporting_maps(context, view, totals, moving_leads, NEGLIGIBLE * stake);
        self.draw_unlocated(context, view, totals);

        let least_per_cell = context.effort.faintest_lead * stake / context.area;
        for track in leads(tracks) {
            let value = lead_value(context, worth, track);
            if let Some(bump) = bump_for(context, view, track, value / least_per_cell) {
                let unseen = &self.squad_coverage.moving.map;
                dispatch!(context.simd_level, simd => {
                    bump.add(simd, &context.blocks, unseen, value, &mut self.map);
                });
            }
        }
        stake
    }

    /// Updates the maps of unseen water and of distances to teammates, but only those on which more
    /// than `negligible` points depend. `moving_leads` is the worth of the moving creatures that
    /// the diver has located but not yet scored.
    fn update_supporting_maps(
        &mut self,
        context: &Context,
        view: &View,
        totals: &Totals,
        moving_leads: f32,
        negligible: f32,
    ) {
        let Totals { fixed, moving, .. } = totals;
        // The map of prospects is about to be redrawn, so it can serve as scratch space.
        let scratch = &mut self.map;
        if fixed.private > negligible {
            self.own_coverage.fixed.update(context, view, scratch);
        }
        if fixed.shared + fixed.divided > negligible {
            self.squad_coverage.fixed.update(context, view, scratch);
        }
        if moving.private > negligible {
            self.own_coverage.moving.update(context, view, scratch);
        }
        if moving.shared + moving.divided + moving_leads > negligible {
            self.squad_coverage.moving.update(context, view, scratch);
        }

        let is_expired = view.minute() >= self.teammate_distances_expire;
        if fixed.divided + moving.divided > negligible && is_expired {
            self.teammate_distances_expire = view.minute() + context.effort.teammate_map_minutes;
            self.map_teammate_distances(context, &view.team_cells()[self.squad.clone()]);
        }
    }

    /// Returns the position that stands for `member` when each block is assigned to its nearest
    /// diver. That is her `cell`, shifted in her preferred direction so that divers in the same
    /// cell claim different water.
    fn anchor(&self, context: &Context, member: usize, cell: Cell) -> Point {
        let shift = context.parameters.elbow_room * context.r;
        Point::from(cell).moved(self.bearings[member], shift)
    }

    /// Recomputes each block's distance to the nearest teammate, given the cells of the `squad`.
    fn map_teammate_distances(&mut self, context: &Context, squad: &[Cell]) {
        let mut anchors = [Point::BOAT; LARGEST_SQUAD];
        for (member, (&cell, anchor)) in squad.iter().zip(&mut anchors).enumerate() {
            *anchor = self.anchor(context, member, cell);
        }

        // Move the diver's own anchor to the end, and leave it out.
        let last = squad.len() - 1;
        anchors.swap(self.me, last);
        let teammates = &anchors[..last];
        dispatch!(context.simd_level, simd => {
            maps::nearest(simd, &context.blocks, teammates, &mut self.teammate_distances);
        });
    }

    /// Overwrites the map with the worth of the creatures whose position is unknown.
    fn draw_unlocated(&mut self, context: &Context, view: &View, totals: &Totals) {
        let (blocks, parameters) = (&context.blocks, &context.parameters);

        // The preference for her bearing fades with time, and is strongest in the outermost blocks.
        let fan_out = parameters.fan_out / (1.0 + view.minute() as f32 / FAN_OUT_MINUTES);
        let slope = fan_out / blocks.centres[0].abs();
        let bearing = self.bearings[self.me];
        let claim = Claim {
            anchor: self.anchor(context, self.me, view.cell()),
            teammate_distances: &self.teammate_distances,
            sharpness: 1.0 / (parameters.claim_softness * context.r),
            crowding: parameters.crowding,
            preference_slope: Point::new(slope * bearing.x, slope * bearing.y),
            least_preference: LEAST_PREFERENCE,
        };

        let (own, squad) = (&self.own_coverage, &self.squad_coverage);
        let Totals { fixed, moving, .. } = totals;
        let weight = parameters.fixed_weight;
        let layers = Layers {
            own_fixed: layer(context, &own.fixed, weight * fixed.private, 0.0),
            own_moving: layer(context, &own.moving, moving.private, 0.0),
            squad_fixed: layer(
                context,
                &squad.fixed,
                weight * fixed.shared,
                weight * fixed.divided,
            ),
            squad_moving: layer(context, &squad.moving, moving.shared, moving.divided),
        };
        dispatch!(context.simd_level, simd => {
            maps::blend(simd, blocks, layers, &claim, &mut self.map);
        });
    }
}

/// Returns a layer that spreads two sums of points over the `unseen` water. `to_anyone` counts in
/// full everywhere, and `to_nearest` counts in full only where the diver is the nearest.
fn layer<'a>(context: &Context, unseen: &'a Unseen, to_anyone: f32, to_nearest: f32) -> Layer<'a> {
    let blocks = &context.blocks;
    let ocean_blocks = context.area / (blocks.size * blocks.size);
    let seen_blocks = blocks.count() - unseen.total;
    let share_per_block = 1.0 / (ocean_blocks - COUNT_TRUST * seen_blocks);
    Layer {
        unseen: &unseen.map,
        to_anyone: to_anyone * share_per_block,
        to_nearest: to_nearest * share_per_block,
    }
}

/// Returns the tracks of the creatures that the diver has roughly located but not yet scored.
fn leads(tracks: &Tracks) -> impl Iterator<Item = &Track> {
    tracks
        .active()
        .map(|(_, track)| track)
        .filter(|track| !track.is_scored)
}

/// Returns the points that a located, unscored creature adds to the map on which routes are
/// planned.
fn lead_value(context: &Context, worth: &Worth, track: &Track) -> f32 {
    worth.of_lead(context, track.species) * context.parameters.report_weight
}

/// Returns the bump to draw on the map for the creature of `track`, which shows where it may be by
/// the time the diver gets there. Returns `None` if the bump would cover `most_cells` or more, and
/// so be too faint to matter.
fn bump_for(context: &Context, view: &View, track: &Track, most_cells: f32) -> Option<Bump> {
    let (blocks, parameters) = (&context.blocks, &context.parameters);
    let travel = (parameters.blur * view.cell().minutes_to(track.cell) as f32) as u32;
    let expected = track.forecast(context, view.minute() + travel);

    let reach_squared =
        BUMP_WIDTH * expected.variance + LEAST_BUMP_WIDTH * blocks.size * blocks.size;
    let cells_covered = (2.0 * reach_squared).min(context.area);
    // `most_cells` is 0 / 0 when nothing at all is at stake.
    if most_cells.is_nan() || cells_covered >= most_cells {
        return None;
    }

    // Only the blocks whose centres are within the bump's reach get any weight.
    let reach = reach_squared.sqrt() - blocks.size / 2.0;
    let lines_around = |centre: f32| {
        let (first, last) = (
            blocks.line_of(centre - reach),
            blocks.line_of(centre + reach),
        );
        first..last + 1
    };
    Some(Bump {
        centre: expected.mean,
        reach_squared,
        columns: lines_around(expected.mean.x),
        rows: lines_around(expected.mean.y),
        least_unseen: weight_of_seen_water(context, track, view.minute()),
    })
}

/// Returns how likely the creature of `track` is to be in water that the squad has seen, compared
/// with unseen water.
///
/// A teammate who had a moving creature in sight would report it again. So the longer the silence
/// lasts, the less likely the creature is to be where the squad has looked.
fn weight_of_seen_water(context: &Context, track: &Track, minute: u32) -> f32 {
    let facts = &context.species[track.species];
    if !facts.moves {
        return 1.0;
    }
    if track.is_missed {
        return LEAST_DOUBT;
    }

    let silence = (minute - track.minute) as f32;
    let usual_gap = if facts.is_prize() {
        PRIZE_REPORT_GAP
    } else {
        REPORT_GAP * context.parameters.repeat_after
    };
    (GAPS_TO_BE_SURE - silence / usual_gap).clamp(LEAST_DOUBT, 1.0)
}
