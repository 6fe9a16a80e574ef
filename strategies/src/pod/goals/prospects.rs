//! The map of happiness that looking at each block would bring.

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

/// Creatures that hold less than this share of what she hopes for get no map of their own.
const NEGLIGIBLE: f32 = 0.08;
/// Minutes in which the preference for her own bearing halves.
const FAN_OUT_MINUTES: f32 = 40.0;
/// Turns the bearings off the axes, where routes tie, by this share of the angle between two.
const BEARING_OFFSET: f32 = 0.44;
/// How far seen water concentrates creatures in the rest. Counts are uncertain, so the last unseen
/// blocks must not be given everything.
const COUNT_TRUST: f32 = 0.8;
/// The least squared half-width of a lead, in blocks, so that it reaches a block's centre.
const LEAST_PREFERENCE: f32 = 0.05;
const BUMP_WIDTH: f32 = 2.5;
const LEAST_BUMP_WIDTH: f32 = 0.8;
const PRIZE_REPORT_GAP: f32 = 4.5;
const REPORT_GAP: f32 = 0.8;
/// After this many such gaps, she is sure that it is not where the squad has looked,
const GAPS_TO_BE_SURE: f32 = 1.1;
/// The least share of its worth that water keeps, however far it is from her bearing.
const LEAST_DOUBT: f32 = 0.02;

pub struct Prospects {
    pub map: Vec<f32>,
    own_coverage: Coverage,
    squad_coverage: Coverage,
    teammate_distances: Vec<f32>,
    teammate_distances_expire: u32,
    squad: Range<usize>,
    /// Each member's own direction from the boat, which keeps the squad from moving as one.
    bearings: Vec<Point>,
    me: usize,
}

impl Prospects {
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

    /// Returns the happiness that the map stands for.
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

    fn update_supporting_maps(
        &mut self,
        context: &Context,
        view: &View,
        totals: &Totals,
        moving_leads: f32,
        negligible: f32,
    ) {
        let Totals { fixed, moving, .. } = totals;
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

    /// Where a member counts as being. The shift settles ties between divers who swim together.
    fn anchor(&self, context: &Context, member: usize, cell: Cell) -> Point {
        let shift = context.parameters.elbow_room * context.r;
        Point::from(cell).moved(self.bearings[member], shift)
    }

    fn map_teammate_distances(&mut self, context: &Context, squad: &[Cell]) {
        let mut anchors = [Point::BOAT; LARGEST_SQUAD];
        for (member, (&cell, anchor)) in squad.iter().zip(&mut anchors).enumerate() {
            *anchor = self.anchor(context, member, cell);
        }

        let last = squad.len() - 1;
        anchors.swap(self.me, last);
        let teammates = &anchors[..last];
        dispatch!(context.simd_level, simd => {
            maps::nearest(simd, &context.blocks, teammates, &mut self.teammate_distances);
        });
    }

    /// Spreads the creatures of unknown place over the water that has not been looked at.
    fn draw_unlocated(&mut self, context: &Context, view: &View, totals: &Totals) {
        let (blocks, parameters) = (&context.blocks, &context.parameters);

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

/// Shares out two sums of happiness among the unseen blocks.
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

fn leads(tracks: &Tracks) -> impl Iterator<Item = &Track> {
    tracks
        .active()
        .map(|(_, track)| track)
        .filter(|track| !track.is_scored)
}

fn lead_value(context: &Context, worth: &Worth, track: &Track) -> f32 {
    worth.of_lead(context, track.species) * context.parameters.report_weight
}

/// Where a creature that she has heard of can be when she gets there, unless that is more than
/// `most_cells`.
fn bump_for(context: &Context, view: &View, track: &Track, most_cells: f32) -> Option<Bump> {
    let (blocks, parameters) = (&context.blocks, &context.parameters);
    let travel = (parameters.blur * view.cell().minutes_to(track.cell) as f32) as u32;
    let expected = track.forecast(context, view.minute() + travel);

    let reach_squared =
        BUMP_WIDTH * expected.variance + LEAST_BUMP_WIDTH * blocks.size * blocks.size;
    let cells_covered = (2.0 * reach_squared).min(context.area);
    if most_cells.is_nan() || cells_covered >= most_cells {
        return None;
    }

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

fn weight_of_seen_water(context: &Context, track: &Track, minute: u32) -> f32 {
    let facts = &context.species[track.species];
    if !facts.moves {
        return 1.0;
    }
    if track.is_missed {
        return LEAST_DOUBT;
    }

    // If it were where the squad has looked since, she would have heard again.
    let silence = (minute - track.minute) as f32;
    let usual_gap = if facts.is_prize() {
        PRIZE_REPORT_GAP
    } else {
        REPORT_GAP * context.parameters.repeat_after
    };
    (GAPS_TO_BE_SURE - silence / usual_gap).clamp(LEAST_DOUBT, 1.0)
}
