//! What each action risks from the moving creatures that she knows of.

use super::evasion::{Evasion, REACH};
use super::lore::Lore;
use super::tracks::{Tracks, distance_squared, point, unit};
use super::worth::Worth;
use isnork_snorkeler::{Cell, Direction, View};

/// The eight steps in the order of [`Direction::ALL`], then waiting.
pub(super) const ACTIONS: usize = 9;
pub(super) const WAIT: usize = 8;

/// Where an action leads from `cell`, and the minutes that it takes.
#[inline]
pub(super) fn outcome(cell: Cell, action: usize) -> (Cell, u32) {
    Direction::ALL
        .get(action)
        .map_or((cell, 1), |&step| (cell.step(step), step.minutes()))
}

/// A moving creature in sight that can cost her something.
#[derive(Clone, Copy)]
pub(super) struct Menace {
    pub(super) offset: Cell,
    pub(super) penalty: f32,
    /// What she knows of its gait.
    pub(super) guess: usize,
}

/// The menaces that are near enough to matter.
pub(super) fn menaces(
    lore: &Lore,
    view: &View,
    tracks: &Tracks,
    worth: &Worth,
) -> impl Iterator<Item = Menace> {
    tracks.in_view().filter_map(|(_, track)| {
        let (penalty, offset) = (worth.penalty(track.species), track.cell - view.cell());
        let matters = penalty > 0.0
            && lore.kinds[track.species].moves
            && offset.x.abs().max(offset.y.abs()) <= REACH + 2;
        let minutes_in_cell = track.arrived.map(|arrived| view.minute() - arrived);
        matters.then(|| Menace {
            offset,
            penalty,
            guess: Evasion::guess(track.heading, minutes_in_cell),
        })
    })
}

/// What each action leaves her facing, as though she had each menace to dodge on its own.
pub(super) fn from_duels(lore: &Lore, here: Cell, menaces: &[Menace]) -> [f32; ACTIONS] {
    let mut risks = [0.0; ACTIONS];
    for menace in menaces {
        if let Some(aftermath) = lore.evasion.aftermath(menace.offset, menace.guess) {
            let weight = menace.penalty * lore.knobs.wariness;
            risks
                .iter_mut()
                .zip(aftermath)
                .for_each(|(risk, cost)| *risk += weight * cost);
        }
        let reach = lore.knobs.danger_radius + 1.5;
        if (menace.offset.distance_squared(Cell::BOAT) as f32) < reach * reach {
            for (action, risk) in risks.iter_mut().enumerate() {
                let distance = (menace
                    .offset
                    .distance_squared(outcome(Cell::BOAT, action).0)
                    as f32)
                    .sqrt();
                let intrusion = (lore.knobs.danger_radius - distance).max(0.0);
                *risk += menace.penalty * lore.knobs.unease * intrusion * intrusion;
            }
        }
    }
    if lore.setting.rules().boat_shelters() && here.minutes_to(Cell::BOAT) <= 6 {
        // Beside the boat she need not outswim anything.
        for (action, risk) in risks.iter_mut().enumerate() {
            *risk *= (outcome(here, action).0.minutes_to(Cell::BOAT) as f32 / 6.0).min(1.0);
        }
    }
    risks
}

/// What each step risks from creatures that were seen or reported nearby, and are out of sight.
pub(super) fn from_rumours(
    lore: &Lore,
    view: &View,
    tracks: &Tracks,
    worth: &Worth,
) -> [f32; ACTIONS] {
    let mut risks = [0.0; ACTIONS];
    let Some(trails) = lore.trails else { return risks };
    let (x, y) = point(view.cell());
    for (_, track) in tracks.listed() {
        let penalty = worth.penalty(track.species);
        if penalty == 0.0 || track.minute == view.minute() || !lore.kinds[track.species].moves {
            continue;
        }
        let age = (view.minute() - track.minute) as usize;
        if age <= 8 {
            if let Some(place) = super::evasion::place(track.cell - view.cell()) {
                let row = &trails[place][track.heading.map_or(8, Direction::index)][age - 1];
                risks.iter_mut().zip(row).for_each(|(risk, cost)| *risk += lore.knobs.trail_risk * penalty * cost);
            }
            continue;
        }
        let (mean, variance) = track.forecast(lore, view.minute() + 1);
        let spread = 6.0 * (variance + 1.0);
        for (step, risk) in Direction::ALL.into_iter().zip(&mut risks) {
            let (east, north) = unit(step);
            let ahead = (x + east * (lore.r + 0.3), y + north * (lore.r + 0.3));
            let density = (1.0 - distance_squared(ahead, mean) / spread).max(0.0) * 2.0
                / (std::f32::consts::PI * spread);
            *risk += lore.knobs.rumour_risk
                * penalty
                * density
                * lore.unseen.moving[usize::from(step.is_diagonal())];
        }
    }
    risks
}
