//! The map of happiness that looking at each block would bring.

use crate::pod::beliefs::coverage::Unseen;
use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::Tracks;
use crate::pod::beliefs::worth::Worth;
use crate::pod::context::{Context, LARGEST_SQUAD};
use crate::pod::geometry::{BOAT, Point, point};
use crate::pod::kernels::maps::{self, Bump, Claim, Layer};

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
/// The least share of its worth that water keeps, however far it is from her bearing.
const LEAST_TASTE: f32 = 0.05;
/// A lead's squared half-width over the variance of its place. A parabola with that variance would
/// have 5, but a route that makes for the middle finds more.
const PARABOLA: f32 = 2.5;
/// The least squared half-width of a lead, in blocks, so that it reaches a block's centre.
const LEAST_REACH: f32 = 0.8;
/// The usual gap between reports of a creature in sight: in minutes for a prize, and otherwise in
/// units of `repeat_after`.
const PRIZE_SILENCE: f32 = 4.5;
const SILENCE: f32 = 0.8;
/// After this many such gaps, she is sure that it is not where the squad has looked,
const SILENCES_TO_BE_SURE: f32 = 1.1;
/// but for this chance.
const LEAST_DOUBT: f32 = 0.02;

pub struct Prospects {
    pub map: Vec<f32>,
    /// What she, and what the squad, have not seen: of fixed creatures, and of moving ones.
    by_me: [Unseen; 2],
    by_squad: [Unseen; 2],
    /// The map of the distance to the nearest teammate.
    rivals: Vec<f32>,
    rivals_expire: u32,
    squad: Range<usize>,
    /// Each member's own direction from the boat, which keeps the squad from moving as one.
    bearings: Vec<Point>,
    me: usize,
}

impl Prospects {
    pub fn new(context: &Context, squad: Range<usize>, index: usize) -> Self {
        let bearing = |member: usize| {
            let (north, east) =
                libm::sincosf(TAU * (member as f32 + BEARING_OFFSET) / squad.len() as f32);
            (east, north)
        };
        let unseen = |divers: Range<usize>| {
            [false, true].map(|moves| Unseen::new(&context.blocks, divers.clone(), moves))
        };
        let empty = vec![0.0; context.blocks.inside.len()];
        Self {
            map: empty.clone(),
            by_me: unseen(index..index + 1),
            by_squad: unseen(squad.clone()),
            rivals: empty,
            rivals_expire: 0,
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
        let leads = || {
            tracks
                .listed()
                .filter(|(_, track)| !track.spent)
                .map(|(_, track)| (track, lead_value(context, worth, track)))
        };
        let totals = &worth.totals;
        let (mut hoped_for, mut moving_leads) = (totals.fixed.sum() + totals.moving.sum(), 0.0);
        for (track, value) in leads() {
            hoped_for += value;
            moving_leads += if context.species[track.species].moves {
                value
            } else {
                0.0
            };
        }

        let least = NEGLIGIBLE * hoped_for;
        for (moves, (pool, leads)) in [(totals.fixed, 0.0), (totals.moving, moving_leads)]
            .into_iter()
            .enumerate()
        {
            if pool.private > least {
                self.by_me[moves].update(context, view, &mut self.map);
            }
            if pool.shared + pool.divided + leads > least {
                self.by_squad[moves].update(context, view, &mut self.map);
            }
        }
        if totals.fixed.divided + totals.moving.divided > least
            && view.minute() >= self.rivals_expire
        {
            self.rivals_expire = view.minute() + context.effort.rivals_minutes;
            self.find_rivals(context, &view.team_cells()[self.squad.clone()]);
        }
        self.spread_unknown(context, view, worth);

        let faint = context.effort.faint * hoped_for / context.area;
        for (track, value) in leads() {
            if let Some(bump) = whereabouts(context, view, track, value / faint) {
                let unseen = &self.by_squad[1].map;
                dispatch!(context.simd_level, simd => bump.add(simd, &context.blocks, unseen, value, &mut self.map));
            }
        }
        hoped_for
    }

    /// Where a member counts as being. The shift settles ties between divers who swim together.
    fn anchor(&self, context: &Context, member: usize, cell: Cell) -> Point {
        let ((x, y), (east, north)) = (point(cell), self.bearings[member]);
        let shift = context.parameters.elbow_room * context.r;
        (x + shift * east, y + shift * north)
    }

    fn find_rivals(&mut self, context: &Context, squad: &[Cell]) {
        let mut anchors = [BOAT; LARGEST_SQUAD];
        for (member, (&cell, anchor)) in squad.iter().zip(&mut anchors).enumerate() {
            *anchor = self.anchor(context, member, cell);
        }
        anchors.swap(self.me, squad.len() - 1);
        let others = &anchors[..squad.len() - 1];
        dispatch!(context.simd_level, simd => maps::nearest(simd, &context.blocks, others, &mut self.rivals));
    }

    /// Spreads the creatures of unknown place over the water that has not been looked at.
    fn spread_unknown(&mut self, context: &Context, view: &View, worth: &Worth) {
        let (blocks, parameters) = (&context.blocks, &context.parameters);
        let fan_out = parameters.fan_out
            / (1.0 + view.minute() as f32 / FAN_OUT_MINUTES)
            / blocks.centres[0].abs();
        let (east, north) = self.bearings[self.me];
        let claim = Claim {
            anchor: self.anchor(context, self.me, view.cell()),
            rivals: &self.rivals,
            per_cell_behind: 1.0 / (parameters.claim_softness * context.r),
            crowding: parameters.crowding,
            taste: (fan_out * east, fan_out * north),
            least_taste: LEAST_TASTE,
        };
        let pools = [
            (worth.totals.fixed, parameters.fixed_weight),
            (worth.totals.moving, 1.0),
        ];
        let own = [0, 1].map(|moves| {
            let (pool, weight) = pools[moves];
            layer(context, &self.by_me[moves], weight * pool.private, 0.0)
        });
        let shared = [0, 1].map(|moves| {
            let (pool, weight) = pools[moves];
            layer(
                context,
                &self.by_squad[moves],
                weight * pool.shared,
                weight * pool.divided,
            )
        });
        dispatch!(context.simd_level, simd => maps::blend(simd, blocks, [own, shared], &claim, &mut self.map));
    }
}

/// Shares out two sums of happiness among the unseen blocks.
fn layer<'a>(context: &Context, unseen: &'a Unseen, to_anyone: f32, to_nearest: f32) -> Layer<'a> {
    let blocks = &context.blocks;
    let whole_ocean = context.area / (blocks.size * blocks.size);
    let per_block = 1.0 / (whole_ocean - COUNT_TRUST * (blocks.count() - unseen.blocks));
    Layer {
        unseen: &unseen.map,
        to_anyone: to_anyone * per_block,
        to_nearest: to_nearest * per_block,
    }
}

fn lead_value(context: &Context, worth: &Worth, track: &Track) -> f32 {
    worth.of_lead(context, track.species) * context.parameters.report_weight
}

/// Where a creature that she has heard of can be when she gets there, unless that is more than
/// `most_cells`.
fn whereabouts(context: &Context, view: &View, track: &Track, most_cells: f32) -> Option<Bump> {
    let (blocks, parameters, kind) = (
        &context.blocks,
        &context.parameters,
        &context.species[track.species],
    );
    let travel = (parameters.blur * view.cell().minutes_to(track.cell) as f32) as u32;
    let ((x, y), variance) = track.forecast(context, view.minute() + travel);
    let reach_squared = PARABOLA * variance + LEAST_REACH * blocks.size * blocks.size;
    if most_cells.is_nan() || (2.0 * reach_squared).min(context.area) >= most_cells {
        return None;
    }
    let reach = reach_squared.sqrt() - blocks.size / 2.0;
    // If it were where the squad has looked since, she would have heard again.
    let age = (view.minute() - track.minute) as f32;
    let silence = if kind.is_prize() {
        PRIZE_SILENCE
    } else {
        SILENCE * parameters.repeat_after
    };
    Some(Bump {
        centre: (x, y),
        reach_squared,
        columns: blocks.line_of(x - reach)..blocks.line_of(x + reach) + 1,
        rows: blocks.line_of(y - reach)..blocks.line_of(y + reach) + 1,
        least_unseen: match (kind.moves, track.missed) {
            (false, _) => 1.0,
            (true, true) => LEAST_DOUBT,
            (true, false) => (SILENCES_TO_BE_SURE - age / silence).clamp(LEAST_DOUBT, 1.0),
        },
    })
}
