//! What each action risks from the moving creatures that she knows of.

use crate::pod::beliefs::track::Track;
use crate::pod::danger::tables::{DuelTables, HORIZON, SEEN_REACH};
use crate::pod::geometry::{cells_away, distance_squared, point, unit};
use crate::pod::goals::goal::Situation;
use crate::pod::kernels::number::Number;
use crate::pod::steering::action::{ACTIONS, STEPS, WAIT, outcome};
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
    /// What she knows of its gait.
    pub guess: usize,
}

impl Situation<'_> {
    fn moving_penalty(&self, track: &Track) -> Option<f32> {
        Some(self.worth.penalty(track.species))
            .filter(|&penalty| penalty > 0.0 && self.context.species[track.species].moves)
    }

    /// What she knows of the gait of a creature in sight. A heading into the wall says nothing.
    #[inline]
    pub fn guess(&self, track: &Track) -> usize {
        let heading = track
            .heading
            .filter(|&step| self.context.setting.grid().contains(track.cell.step(step)));
        DuelTables::guess(
            heading,
            track.arrived.map(|arrived| self.view.minute() - arrived),
        )
    }

    /// What each action costs when she wants this creature in sight, if it is a dangerous prize
    /// that is near and easily lost.
    pub fn following_costs(&self, track: &Track) -> Option<[f32; ACTIONS]> {
        let (tables, penalty) = (self.context.short_sight?, self.moving_penalty(track)?);
        if !self.context.species[track.species].is_prize()
            || self.context.is_sheltered(self.view.cell())
        {
            return None;
        }
        let ((in_sight, out_of_sight), offset) =
            (tables.following(), track.cell - self.view.cell());
        let costs = match (self.view.minute() - track.minute) as usize {
            0 => in_sight.costs(offset, self.guess(track)),
            age => out_of_sight.costs(offset, track.heading, age)?,
        };
        Some(costs.map(|cost| cost * penalty))
    }

    /// Lists the movers that are near enough to matter, or the nearest of too many.
    pub fn list_movers(&self, except: Option<u32>, movers: &mut Vec<Mover>) {
        movers.clear();
        movers.extend(
            self.tracks
                .in_view()
                .filter(|&(place, _)| Some(place) != except)
                .filter_map(|(_, track)| {
                    let (penalty, offset) =
                        (self.moving_penalty(track)?, track.cell - self.view.cell());
                    let guess = self.guess(track);
                    (cells_away(offset) <= SEEN_REACH).then_some(Mover {
                        offset,
                        penalty,
                        guess,
                    })
                }),
        );
        if movers.len() > MOST_MOVERS {
            movers.select_nth_unstable_by_key(MOST_MOVERS, |mover| {
                (
                    mover.offset.distance_squared(Cell::BOAT),
                    mover.offset,
                    mover.guess,
                    mover.penalty.to_bits(),
                )
            });
            movers.truncate(MOST_MOVERS);
            // The order of a sum must not rest on how the library selects.
            movers
                .sort_unstable_by_key(|mover| (mover.offset, mover.guess, mover.penalty.to_bits()));
        }
    }

    /// What each action costs in the duels with all of `movers`, as though each came alone.
    #[inline]
    pub fn duel_risks(&self, movers: &[Mover]) -> [f32; ACTIONS] {
        let mut risks = [0.0; ACTIONS];
        for mover in movers {
            for (risk, cost) in risks
                .iter_mut()
                .zip(self.context.duel.dodging.costs(mover.offset, mover.guess))
            {
                *risk += mover.penalty * cost;
            }
        }
        risks
    }

    /// Whether any of `movers` can still come too close after this action.
    #[inline]
    pub fn is_pressed(&self, movers: &[Mover], action: usize) -> bool {
        let trifle = self.context.effort.trifle * self.context.ceiling;
        movers.iter().any(|mover| {
            let cost = self.context.duel.dodging.costs(mover.offset, mover.guess)[action];
            cost > PRESSING && cost * mover.penalty > trifle
        })
    }

    /// Adds a mild dislike of the cells within the danger radius of a mover.
    pub fn add_clearance(&self, movers: &[Mover], costs: &mut [f32; ACTIONS]) {
        let (radius, mut dislike) = (self.context.parameters.danger_radius, [0.0; ACTIONS]);
        for mover in movers
            .iter()
            .filter(|mover| cells_away(mover.offset) as f32 <= radius + 1.0)
        {
            let (x, y) = point(mover.offset);
            let weight = mover.penalty * CLEARANCE_COST;
            let cost_at = |east: f32, north: f32| {
                let intrusion =
                    (radius - distance_squared((east, north), (x, y)).sqrt()).larger(0.0);
                weight * intrusion * intrusion
            };
            for step in 0..WAIT {
                dislike[step] += cost_at(STEPS[0][step], STEPS[1][step]);
            }
            dislike[WAIT] += cost_at(0.0, 0.0);
        }
        for (action, cost) in costs.iter_mut().enumerate() {
            if !self
                .context
                .is_sheltered(self.view.cell() + outcome(action).0)
            {
                *cost += dislike[action];
            }
        }
    }

    /// What each step risks from creatures that were seen or reported, and are out of sight.
    /// With long sight that is nothing, since she sees them again in time.
    #[inline]
    pub fn hidden_risks(&self, except: Option<u32>) -> [f32; ACTIONS] {
        let (context, minute) = (self.context, self.view.minute());
        let mut risks = [0.0; ACTIONS];
        let Some(tables) = context.short_sight else {
            return risks;
        };
        for (_, track) in self
            .tracks
            .listed()
            .filter(|&(place, track)| track.minute < minute && Some(place) != except)
        {
            let Some(penalty) = self.moving_penalty(track) else {
                continue;
            };
            let age = (minute - track.minute) as usize;
            let mut add = |weight: f32, costs: &[f32]| {
                for (risk, cost) in risks.iter_mut().zip(costs) {
                    *risk += weight * penalty * cost.max(0.0);
                }
            };
            if age > HORIZON {
                add(context.parameters.rumour_risk, &self.rumour_risks(track));
            } else if let Some(costs) =
                tables
                    .trails
                    .costs(track.cell - self.view.cell(), track.heading, age)
            {
                add(context.parameters.trail_risk, costs);
            }
        }
        risks
    }

    /// The risk of an unknown creature, at this one's density just beyond sight ahead.
    fn rumour_risks(&self, track: &Track) -> [f32; 8] {
        let (context, (x, y)) = (self.context, point(self.view.cell()));
        let (mean, variance) = track.forecast(context, self.view.minute() + 1);
        // The density is a paraboloid with that variance, and a cell more for her own step.
        let reach_squared = PARABOLOID * (variance + 1.0);
        Direction::ALL.map(|step| {
            let (east, north) = unit(step);
            let ahead = (
                x + east * (context.r + BEYOND_SIGHT),
                y + north * (context.r + BEYOND_SIGHT),
            );
            let height = (1.0 - distance_squared(ahead, mean) / reach_squared).max(0.0);
            height * 2.0 / (PI * reach_squared)
                * context.unseen.moving[usize::from(step.is_diagonal())]
        })
    }
}
