//! What each action risks from the moving creatures that she knows of.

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

/// The share of a penalty that each squared cell inside the danger radius counts as.
const CLEARANCE_COST: f32 = 0.0045;
/// A paraboloid's squared radius over its variance per axis.
const PARABOLOID: f32 = 6.0;
/// Cells beyond her sight at which a creature is most likely to surprise a step.
const BEYOND_SIGHT: f32 = 0.5;
/// Among more creatures than this, the nearest ones decide her next step.
const MOST_MOVERS: usize = 32;
/// The cost of a duel, in penalties, from which it is worth a search among all creatures at once.
const PRESSING: f32 = 0.005;

/// A moving creature in sight that can cost her something.
#[derive(Clone, Copy)]
pub struct Mover {
    pub offset: Cell,
    pub penalty: f32,
    pub motion: KnownMotion,
}

impl Situation<'_> {
    fn mover_penalty(&self, track: &Track) -> Option<f32> {
        let penalty = self.worth.penalty(track.species);
        if penalty > 0.0 && self.context.species[track.species].moves {
            Some(penalty)
        } else {
            None
        }
    }

    /// What she knows of the gait of a creature in sight. A heading into the wall says nothing.
    #[inline]
    pub fn known_motion(&self, track: &Track) -> KnownMotion {
        let grid = self.context.setting.grid();
        let heading = track
            .heading
            .filter(|&step| grid.contains(track.cell.step(step)));
        let minutes_in_cell = track.arrived.map(|arrived| self.view.minute() - arrived);
        KnownMotion::new(heading, minutes_in_cell)
    }

    /// What each action costs when she wants this creature in sight, if it is a dangerous prize
    /// that is near and easily lost.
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

    /// Lists the movers that are near enough to matter, or the nearest of too many.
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

    /// What each action costs in the duels with all of `movers`, as though each came alone.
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

    /// Whether any of `movers` can still come too close after this action.
    #[inline]
    pub fn is_pressed(&self, movers: &[Mover], action: usize) -> bool {
        let negligible = self.context.effort.negligible_risk * self.context.ceiling;
        movers.iter().any(|mover| {
            let cost = self.context.duel.dodging.costs(mover.offset, mover.motion)[action];
            cost > PRESSING && cost * mover.penalty > negligible
        })
    }

    /// Adds a mild dislike of the cells within the danger radius of a mover.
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

    /// What each step risks from creatures that were seen or reported, and are out of sight.
    /// With long sight that is nothing, since she sees them again in time.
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

    /// The risk of an unknown creature, at this one's density just beyond sight ahead.
    fn rumour_risks(&self, track: &Track) -> [f32; STEPS] {
        let context = self.context;
        let here = Point::from(self.view.cell());
        let expected = track.forecast(context, self.view.minute() + 1);
        // The density is a paraboloid with that variance, and a cell more for her own step.
        let radius_squared = PARABOLOID * (expected.variance + 1.0);

        Direction::ALL.map(|step| {
            let ahead = here.moved(Point::unit(step), context.r + BEYOND_SIGHT);
            let height = (1.0 - ahead.distance_squared(expected.mean) / radius_squared).max(0.0);
            let density = height * 2.0 / (PI * radius_squared);
            density * context.unseen.moving.of(step)
        })
    }
}

fn keep_nearest(movers: &mut Vec<Mover>) {
    let identity = |mover: &Mover| (mover.offset, mover.motion, mover.penalty.to_bits());
    movers.select_nth_unstable_by_key(MOST_MOVERS, |mover| {
        (mover.offset.distance_squared(Cell::BOAT), identity(mover))
    });
    movers.truncate(MOST_MOVERS);
    movers.sort_unstable_by_key(identity);
}
