//! What each action risks from the moving creatures that she knows of.

use crate::pod::beliefs::track::Track;
use crate::pod::danger::tables::{DuelTables, HORIZON, SEEN_REACH};
use crate::pod::geometry::{cells_away, distance_squared, point, unit};
use crate::pod::goals::choice::Situation;
use crate::pod::steering::action::{ACTIONS, outcome};
use isnork_snorkeler::{Cell, Direction};
use std::f32::consts::PI;

/// The share of a penalty that each squared cell inside the danger radius counts as.
const CLEARANCE_COST: f32 = 0.003;
/// A paraboloid's squared radius over its variance per axis.
const PARABOLOID: f32 = 6.0;
/// Cells beyond her sight at which a creature is most likely to surprise a step.
const BEYOND_SIGHT: f32 = 0.3;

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

    /// The movers that are near enough to matter.
    pub fn movers(&self) -> impl Iterator<Item = Mover> {
        self.tracks.in_view().filter_map(|(_, track)| {
            let (penalty, offset) = (self.moving_penalty(track)?, track.cell - self.view.cell());
            let minutes_in_cell = track.arrived.map(|arrived| self.view.minute() - arrived);
            let guess = DuelTables::guess(track.heading, minutes_in_cell);
            (cells_away(offset) <= SEEN_REACH).then_some(Mover {
                offset,
                penalty,
                guess,
            })
        })
    }

    /// Adds a mild dislike of the cells within the danger radius of a mover.
    pub fn add_clearance(&self, movers: &[Mover], costs: &mut [f32; ACTIONS]) {
        let radius = self.context.parameters.danger_radius;
        for mover in movers
            .iter()
            .filter(|mover| cells_away(mover.offset) as f32 <= radius + 1.0)
        {
            for (action, cost) in costs.iter_mut().enumerate() {
                let next = outcome(action).0;
                let intrusion = radius - (mover.offset.distance_squared(next) as f32).sqrt();
                if intrusion > 0.0 && !self.context.is_sheltered(self.view.cell() + next) {
                    *cost += mover.penalty * CLEARANCE_COST * intrusion * intrusion;
                }
            }
        }
    }

    /// What each step risks from creatures that were seen or reported, and are out of sight.
    /// With long sight that is nothing, since she sees them again in time.
    pub fn hidden_risks(&self) -> [f32; ACTIONS] {
        let (context, minute) = (self.context, self.view.minute());
        let mut risks = [0.0; ACTIONS];
        let Some(trails) = context.trails else {
            return risks;
        };
        for (_, track) in self
            .tracks
            .listed()
            .filter(|(_, track)| track.minute < minute)
        {
            let Some(penalty) = self.moving_penalty(track) else {
                continue;
            };
            let age = (minute - track.minute) as usize;
            let (weight, by_step) = if age <= HORIZON {
                (
                    context.parameters.trail_risk,
                    trails.risks(track.cell - self.view.cell(), track.heading, age),
                )
            } else {
                (context.parameters.rumour_risk, self.rumour_risks(track))
            };
            for (risk, cost) in risks.iter_mut().zip(by_step) {
                *risk += weight * penalty * cost;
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
