//! What each action risks from the moving creatures that she knows of.

use super::action::{ACTIONS, outcome};
use super::evasion::{Evasion, HORIZON, SEEN_REACH};
use super::goal::Situation;
use super::point::{cells_away, distance_squared, point, unit};
use super::track::Track;
use isnork_snorkeler::{Cell, Direction};
use std::f32::consts::PI;

/// The share of a penalty that each squared cell inside the danger radius counts as.
const UNEASE: f32 = 0.003;

/// A moving creature in sight that can cost her something.
#[derive(Clone, Copy)]
pub(super) struct Menace {
    pub(super) offset: Cell,
    pub(super) penalty: f32,
    /// What she knows of its gait.
    pub(super) guess: usize,
}

impl Situation<'_> {
    fn moving_penalty(&self, track: &Track) -> Option<f32> {
        Some(self.worth.penalty(track.species))
            .filter(|&penalty| penalty > 0.0 && self.lore.kinds[track.species].moves)
    }

    /// The menaces that are near enough to matter.
    pub(super) fn menaces(&self) -> impl Iterator<Item = Menace> {
        self.tracks.in_view().filter_map(|(_, track)| {
            let (penalty, offset) = (self.moving_penalty(track)?, track.cell - self.view.cell());
            let minutes_in_cell = track.arrived.map(|arrived| self.view.minute() - arrived);
            let guess = Evasion::guess(track.heading, minutes_in_cell);
            (cells_away(offset) <= SEEN_REACH).then_some(Menace {
                offset,
                penalty,
                guess,
            })
        })
    }

    /// Adds a mild dislike of the cells within the danger radius of a menace.
    pub(super) fn add_unease(&self, menaces: &[Menace], costs: &mut [f32; ACTIONS]) {
        let radius = self.lore.knobs.danger_radius;
        for menace in menaces
            .iter()
            .filter(|menace| cells_away(menace.offset) as f32 <= radius + 1.0)
        {
            for (action, cost) in costs.iter_mut().enumerate() {
                let next = outcome(action).0;
                let intrusion = radius - (menace.offset.distance_squared(next) as f32).sqrt();
                if intrusion > 0.0 && !self.lore.is_sheltered(self.view.cell() + next) {
                    *cost += menace.penalty * UNEASE * intrusion * intrusion;
                }
            }
        }
    }

    /// What each step risks from creatures that were seen or reported, and are out of sight.
    /// With long sight that is nothing, since she sees them again in time.
    pub(super) fn hidden_risks(&self) -> [f32; ACTIONS] {
        let (lore, minute) = (self.lore, self.view.minute());
        let mut risks = [0.0; ACTIONS];
        let Some(trails) = lore.trails else {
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
                    lore.knobs.trail_risk,
                    trails.risks(track.cell - self.view.cell(), track.heading, age),
                )
            } else {
                (lore.knobs.rumour_risk, self.rumour_risks(track))
            };
            for (risk, cost) in risks.iter_mut().zip(by_step) {
                *risk += weight * penalty * cost;
            }
        }
        risks
    }

    /// The risk of an unknown creature, at this one's density just beyond sight ahead.
    fn rumour_risks(&self, track: &Track) -> [f32; 8] {
        let (lore, (x, y)) = (self.lore, point(self.view.cell()));
        let (mean, variance) = track.forecast(lore, self.view.minute() + 1);
        // The density is a paraboloid with that variance.
        let reach_squared = 6.0 * (variance + 1.0);
        Direction::ALL.map(|step| {
            let (east, north) = unit(step);
            let ahead = (x + east * (lore.r + 0.3), y + north * (lore.r + 0.3));
            let height = (1.0 - distance_squared(ahead, mean) / reach_squared).max(0.0);
            height * 2.0 / (PI * reach_squared)
                * lore.unseen.moving[usize::from(step.is_diagonal())]
        })
    }
}
