//! Outings: stepping off a sheltering boat and straight back, to be paid for what is in sight.
//!
//! A diver stays in shelter until her step off the boat ends. So only the two minutes of the step
//! back are at risk, and she can wait for a safe moment. In a swarm or a tiny ocean, outings are
//! all that is worth doing.

use crate::pod::beliefs::track::Track;
use crate::pod::context::Context;
use crate::pod::danger::blind_spots::wall_factor;
use crate::pod::goals::costs::OUTING_MINUTES;
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use isnork_snorkeler::{Cell, Direction, LAST_MINUTE, View};

/// At the start of the dive, a diver steps off the boat and back only if the risk from creatures in
/// sight is at most this fraction of the points to gain. The fraction grows to 1 by the end, as the
/// chances of a safer moment run out.
const FIRST_TOLERANCE: f32 = 0.08;
/// The chance that a creature seen from the boat still earns points once the diver has stepped off,
/// if the creature's next step straight ahead would take it out of sight or too close.
const LINGERING: f32 = 0.4;
/// With at least this many creatures in sight, a diver who is surrounded does not expect a gap to
/// open by chance.
const CROWD: usize = 200;
/// The directions in which a diver may step off the boat for an outing. Diagonal steps are left
/// out, since they take longer.
const SIDES: [Direction; 4] = [
    Direction::North,
    Direction::East,
    Direction::South,
    Direction::West,
];

/// Returns whether the diver is in shelter amid such a crowd that one minute in any neighbouring
/// cell would cost more than the whole dive can pay.
///
/// She then skips her usual work, since tracking the crowd would be slow and would change nothing.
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

/// The points that an outing, which is a step off the boat and straight back, is expected to cost
/// in penalties.
struct OutingRisks {
    /// The risk from the creatures in sight, for each of the [`SIDES`].
    seen: [f32; SIDES.len()],
    /// The risk from the creatures out of sight, which is the same on every side.
    unseen: f32,
}

impl Situation<'_> {
    /// Returns the goal of the best step off the sheltering boat and straight back, or `None` if no
    /// such step is worth its risk now.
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
            // Waiting can reduce only the risk from creatures in sight, so only that is inflated.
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

    /// Returns whether seeing this creature from the water would earn the diver anything.
    fn can_pay(&self, track: &Track) -> bool {
        !track.is_scored && self.worth.pay_for(self.context, track.species, 1.0) > 0.0
    }

    fn outing_risks(&self) -> OutingRisks {
        let (context, totals) = (self.context, &self.worth.totals);
        let mut seen = [0.0; SIDES.len()];
        // These start as the penalties of all creatures, and lose those of the creatures in sight.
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

    /// Returns the points that the creatures now in sight are expected to pay the diver in `cell`.
    fn gain_at(&self, cell: Cell) -> f32 {
        let context = self.context;
        let mut gain = 0.0;

        // A view is sorted by species. Count the individuals of one species that would pay, and add
        // their pay when the next species begins.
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
