//! Stepping off a sheltering boat and straight back, to be paid for what is in sight.
//!
//! She is safe until the step ends, so only two minutes are at risk, and she can pick her moment.
//! In a swarm or a tiny ocean, that is all that is worth doing.

use crate::pod::beliefs::track::Track;
use crate::pod::context::Context;
use crate::pod::danger::blind_spots::wall_factor;
use crate::pod::goals::costs::OUTING_MINUTES;
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use isnork_snorkeler::{Cell, Direction, LAST_MINUTE, View};

/// The risk that she takes from creatures in sight, as a share of the gain, when the dive starts.
/// It grows to 1 as the chances of a safer moment run out.
const FIRST_TOLERANCE: f32 = 0.08;
/// The chance that a creature still pays when she gets there, if its next step straight on would
/// end that.
const LINGERING: f32 = 0.4;
/// Creatures in sight from which chance no longer opens a gap between them.
const CROWD: usize = 200;
/// The cells beside the boat, in turn from north.
const SIDES: [Direction; 4] = [
    Direction::North,
    Direction::East,
    Direction::South,
    Direction::West,
];

/// Whether she is aboard in such a crowd that a minute on any side costs more than the whole dive
/// can pay. Keeping track of it would take long, and change nothing.
#[inline]
pub fn is_surrounded(context: &Context, view: &View) -> bool {
    let is_barred = |side: Direction| {
        let mut penalties = 0.0;
        for sighting in view.creatures() {
            if sighting.cell.is_too_close_to(side.offset()) {
                penalties += context.species[sighting.species].penalty;
            }
            if penalties > context.ceiling {
                return true;
            }
        }
        false
    };
    view.creatures().len() >= CROWD
        && context.is_sheltered(view.cell())
        && Direction::ALL.into_iter().all(is_barred)
}

struct OutingRisks {
    seen: [f32; SIDES.len()],
    unseen: f32,
}

impl Situation<'_> {
    /// The best outing, if she is aboard and one is worth its risk now.
    #[inline(never)]
    pub fn outing(&self) -> Option<Goal> {
        if !self.tracks.in_view().any(|(_, track)| self.can_pay(track)) {
            return None;
        }
        let risks = self.outing_risks();
        let elapsed = self.view.minute() as f32 / LAST_MINUTE as f32;
        let tolerance = FIRST_TOLERANCE + (1.0 - FIRST_TOLERANCE) * elapsed * elapsed;

        let mut best_side = None;
        let mut best_net_gain = 0.0;
        for (seen_risk, side) in risks.seen.into_iter().zip(SIDES) {
            let cost = risks.unseen + seen_risk / tolerance;
            if cost < self.worth.totals.remaining {
                let net_gain = self.gain_at(side.offset()) - cost;
                if net_gain > best_net_gain {
                    best_side = Some(side);
                    best_net_gain = net_gain;
                }
            }
        }

        let target = best_side?.offset().into();
        let rate = best_net_gain / OUTING_MINUTES;
        Some(Goal::at(Purpose::Outing, target, rate))
    }

    fn can_pay(&self, track: &Track) -> bool {
        !track.is_scored && self.worth.pay_for(self.context, track.species, 1.0) > 0.0
    }

    fn outing_risks(&self) -> OutingRisks {
        let (context, totals) = (self.context, &self.worth.totals);
        let mut seen = [0.0; SIDES.len()];
        let mut unseen_fixed = totals.fixed_threat * context.area;
        let mut unseen_moving = totals.moving_threat * context.area;

        for (_, track) in self.tracks.in_view() {
            let penalty = self.worth.penalty(track.species);
            if penalty == 0.0 {
                continue;
            }
            if context.species[track.species].moves {
                unseen_moving -= penalty;
                let motion = self.known_motion(track);
                let walls = wall_factor(context.setting.grid(), track.cell);
                for (risk, side) in seen.iter_mut().zip(SIDES) {
                    let offset = track.cell - side.offset();
                    let contacts = walls * context.duel.outing_contacts(offset, motion);
                    *risk += penalty * contacts;
                }
            } else {
                unseen_fixed -= penalty;
                for (risk, side) in seen.iter_mut().zip(SIDES) {
                    if track.cell.is_too_close_to(side.offset()) {
                        *risk += penalty * context.duel.penalties_per_visit;
                    }
                }
            }
        }

        let unseen = unseen_fixed.max(0.0) * context.blind_spots.fixed
            + unseen_moving.max(0.0) * context.blind_spots.moving;
        OutingRisks { seen, unseen }
    }

    /// What the creatures in sight would pay her in `cell`.
    fn gain_at(&self, cell: Cell) -> f32 {
        let context = self.context;
        let mut gain = 0.0;

        let mut species = 0;
        let mut count = 0.0;
        for (_, track) in self.tracks.in_view() {
            if track.is_scored {
                continue;
            }
            if track.species != species {
                gain += self.worth.pay_for(context, species, count);
                species = track.species;
                count = 0.0;
            }

            let is_dangerous = context.species[species].is_dangerous();
            let pays_from = |creature: Cell| {
                context.setting.sight().reaches(cell, creature)
                    && !(is_dangerous && cell.is_too_close_to(creature))
            };
            if pays_from(track.cell) {
                let is_leaving = track
                    .heading
                    .is_some_and(|step| !pays_from(track.cell.step(step)));
                count += if is_leaving { LINGERING } else { 1.0 };
            }
        }
        gain + self.worth.pay_for(context, species, count)
    }
}
