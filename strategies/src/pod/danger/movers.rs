//! What each action risks from the dangerous moving creatures that a diver knows of.
//!
//! The functions here look up each creature in the [tables](super::tables), and multiply by its
//! penalty to get a cost in points.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::TrackId;
use crate::pod::danger::motion::KnownMotion;
use crate::pod::danger::tables::{HORIZON, SEEN_REACH};
use crate::pod::geometry::{Point, cells_away};
use crate::pod::goals::goal::Situation;
use crate::pod::kernels::number::Number;
use crate::pod::steering::action::{ACTIONS, ActionCosts, Effect, STEP_X, STEP_Y, STEPS, WAIT};
use isnork_snorkeler::{Cell, Direction};
use std::f32::consts::PI;

/// The cost of ending a step one cell inside the `danger_radius` of a dangerous moving creature, as
/// a fraction of that creature's penalty. The cost grows with the square of the distance inside.
const CLEARANCE_COST: f32 = 0.0045;
/// A probability density that is shaped like a paraboloid has a squared radius of this many times
/// its variance along each axis.
const PARABOLOID: f32 = 6.0;
/// A creature is most likely to surprise a diver from this many cells beyond her sight.
const BEYOND_SIGHT: f32 = 0.5;
/// At most this many dangerous moving creatures are considered for one step. If there are more, the
/// nearest are kept.
const MOST_MOVERS: usize = 32;
/// An action must risk more than this expected number of penalties from one moving creature before
/// the diver runs the slower, full search for a way to dodge.
const PRESSING: f32 = 0.005;

/// A moving creature in sight that can still cost the diver a penalty.
#[derive(Clone, Copy)]
pub struct Mover {
    /// The creature's cell minus the diver's cell.
    pub offset: Cell,
    /// The points that being too close to the creature would cost.
    pub penalty: f32,
    pub motion: KnownMotion,
}

impl Situation<'_> {
    /// Returns the creature's penalty if it moves and can still cost the diver anything.
    fn mover_penalty(&self, track: &Track) -> Option<f32> {
        let penalty = self.worth.penalty(track.species);
        if penalty > 0.0 && self.context.species[track.species].moves {
            Some(penalty)
        } else {
            None
        }
    }

    /// Returns what the diver knows about the motion of a creature in sight. A heading that leads
    /// into a wall counts as unknown, because the creature cannot keep it.
    #[inline]
    pub fn known_motion(&self, track: &Track) -> KnownMotion {
        let grid = self.context.setting.grid();
        let heading = track
            .heading
            .filter(|&step| grid.contains(track.cell.step(step)));
        let minutes_in_cell = track.arrived.map(|arrived| self.view.minute() - arrived);
        KnownMotion::new(heading, minutes_in_cell)
    }

    /// Returns the cost of each action for a diver who wants to keep this creature in sight without
    /// getting too close.
    ///
    /// Returns `None` when ordinary steering will do. These costs apply only when sight is short,
    /// the diver is not in shelter, and the creature is a dangerous moving prize that is in sight
    /// or was nearby in the last few minutes.
    pub fn following_costs(&self, track: &Track) -> Option<ActionCosts> {
        let (context, here) = (self.context, self.view.cell());
        let short_sight = context.short_sight?;
        let penalty = self.mover_penalty(track)?;
        if !context.species[track.species].is_prize() || context.is_sheltered(here) {
            return None;
        }

        let tables = short_sight.following();
        let offset = track.cell - here;
        let age = (self.view.minute() - track.minute) as usize;
        let costs = if age == 0 {
            tables.in_sight.costs(offset, self.known_motion(track))
        } else {
            tables.out_of_sight.costs(offset, track.heading, age)?
        };
        Some(costs.map(|cost| cost * penalty))
    }

    /// Fills `movers` with the dangerous moving creatures in sight that are near enough to affect
    /// the next step. The creature with the track `except` is left out.
    pub fn list_movers(&self, except: Option<TrackId>, movers: &mut Vec<Mover>) {
        movers.clear();
        for (track_id, track) in self.tracks.in_view() {
            if Some(track_id) == except {
                continue;
            }
            let Some(penalty) = self.mover_penalty(track) else {
                continue;
            };
            let offset = track.cell - self.view.cell();
            if cells_away(offset) <= SEEN_REACH {
                movers.push(Mover {
                    offset,
                    penalty,
                    motion: self.known_motion(track),
                });
            }
        }

        if movers.len() > MOST_MOVERS {
            keep_nearest(movers);
        }
    }

    /// Returns the expected cost of each action, in points, as the sum of the costs of dodging each
    /// of `movers` alone. The sum ignores that dodging one creature can lead into another.
    #[inline]
    pub fn duel_risks(&self, movers: &[Mover]) -> ActionCosts {
        let mut risks = [0.0; ACTIONS];
        for mover in movers {
            let costs = self.context.duel.dodging.costs(mover.offset, mover.motion);
            for (risk, cost) in risks.iter_mut().zip(costs) {
                *risk += mover.penalty * cost;
            }
        }
        risks
    }

    /// Returns whether `action` leaves a risk from any of `movers` that is large enough to justify
    /// the full search for a way to dodge.
    #[inline]
    pub fn is_pressed(&self, movers: &[Mover], action: usize) -> bool {
        let negligible = self.context.effort.negligible_risk * self.context.ceiling;
        movers.iter().any(|mover| {
            let cost = self.context.duel.dodging.costs(mover.offset, mover.motion)[action];
            cost > PRESSING && cost * mover.penalty > negligible
        })
    }

    /// Adds a small cost to each action that ends within `danger_radius` of a mover, unless it ends
    /// in shelter. Among equally safe actions, the diver then takes the one that keeps more room.
    pub fn add_clearance(&self, movers: &[Mover], costs: &mut ActionCosts) {
        let radius = self.context.parameters.danger_radius;
        let mut extra_costs = [0.0; ACTIONS];
        for mover in movers {
            if cells_away(mover.offset) as f32 > radius + 1.0 {
                continue;
            }
            let position = Point::from(mover.offset);
            let weight = mover.penalty * CLEARANCE_COST;
            let cost_at = |x: f32, y: f32| {
                let distance = Point::new(x, y).distance_squared(position).sqrt();
                let depth = (radius - distance).larger(0.0);
                weight * depth * depth
            };
            for step in 0..STEPS {
                extra_costs[step] += cost_at(STEP_X[step], STEP_Y[step]);
            }
            extra_costs[WAIT] += cost_at(0.0, 0.0);
        }

        for (action, cost) in costs.iter_mut().enumerate() {
            let destination = self.view.cell() + Effect::of(action).offset;
            if !self.context.is_sheltered(destination) {
                *cost += extra_costs[action];
            }
        }
    }

    /// Returns what each action risks from the dangerous moving creatures that were seen or
    /// reported earlier, and are out of sight now. The creature with the track `except` is left
    /// out.
    ///
    /// With long sight the risks are all 0, because the diver will see those movers again in time.
    #[inline]
    pub fn hidden_risks(&self, except: Option<TrackId>) -> ActionCosts {
        let (context, minute) = (self.context, self.view.minute());
        let mut risks = [0.0; ACTIONS];
        let Some(tables) = context.short_sight else {
            return risks;
        };

        for (track_id, track) in self.tracks.active() {
            if track.minute >= minute || Some(track_id) == except {
                continue;
            }
            let Some(penalty) = self.mover_penalty(track) else {
                continue;
            };
            let mut add = |weight: f32, costs: &[f32]| {
                for (risk, cost) in risks.iter_mut().zip(costs) {
                    *risk += weight * penalty * cost.max(0.0);
                }
            };

            let age = (minute - track.minute) as usize;
            let offset = track.cell - self.view.cell();
            if age > HORIZON {
                add(context.parameters.rumour_risk, &self.rumour_risks(track));
            } else if let Some(costs) = tables.trails.costs(offset, track.heading, age) {
                add(context.parameters.trail_risk, costs);
            }
        }
        risks
    }

    /// Returns the expected number of penalties that a step in each direction incurs from one
    /// dangerous moving creature, which was located too long ago for the precomputed tables to
    /// apply.
    ///
    /// The mover is treated like an unknown creature. Its density is the chance per cell that it is
    /// just beyond sight, in the direction of the step.
    fn rumour_risks(&self, track: &Track) -> [f32; STEPS] {
        let context = self.context;
        let here = Point::from(self.view.cell());
        let expected = track.forecast(context, self.view.minute() + 1);
        // The density is a paraboloid with the forecast's variance, plus 1 for the diver's step.
        let radius_squared = PARABOLOID * (expected.variance + 1.0);

        Direction::ALL.map(|step| {
            let ahead = here.moved(Point::unit(step), context.r + BEYOND_SIGHT);
            let height = (1.0 - ahead.distance_squared(expected.mean) / radius_squared).max(0.0);
            // A paraboloid of height 1 has a volume of π × radius² / 2.
            let density = height * 2.0 / (PI * radius_squared);
            density * context.unseen.moving.of(step)
        })
    }
}

/// Keeps only the [`MOST_MOVERS`] nearest of `movers`.
fn keep_nearest(movers: &mut Vec<Mover>) {
    let identity = |mover: &Mover| (mover.offset, mover.motion, mover.penalty.to_bits());
    movers.select_nth_unstable_by_key(MOST_MOVERS, |mover| {
        (mover.offset.distance_squared(Cell::BOAT), identity(mover))
    });
    movers.truncate(MOST_MOVERS);
    // The selection leaves an order that may differ between versions of Rust. Sorting fixes the
    // order, and with it the rounding of the sums over the movers.
    movers.sort_unstable_by_key(identity);
}
