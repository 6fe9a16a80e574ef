//! Stepping off a sheltering boat and straight back, to be paid for what is in sight.
//!
//! She is safe until the step ends, so only two minutes are at risk, and she can pick her moment.
//! In a swarm or a tiny ocean, that is all that is worth doing.

use crate::pod::beliefs::track::Track;
use crate::pod::context::Context;
use crate::pod::danger::blind_spots::funnelling;
use crate::pod::geometry::point;
use crate::pod::goals::costs::OUTING_MINUTES;
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use isnork_snorkeler::{Cell, Direction, LAST_MINUTE, View};

/// The risk that she takes from creatures in sight, as a share of the gain, when the dive starts.
/// It grows to 1 as the chances of a safer moment run out.
const FIRST_RISK: f32 = 0.08;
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
pub fn is_besieged(context: &Context, view: &View) -> bool {
    let is_barred = |side: Direction| {
        let mut toll = 0.0;
        view.creatures().iter().any(|sighting| {
            if sighting.cell.is_too_close_to(side.offset()) {
                toll += context.species[sighting.species].penalty;
            }
            toll > context.ceiling
        })
    };
    view.creatures().len() >= CROWD
        && context.is_sheltered(view.cell())
        && Direction::ALL.into_iter().all(is_barred)
}

impl Situation<'_> {
    /// The best outing, if she is aboard and one is worth its risk now.
    #[inline(never)]
    pub fn outing(&self) -> Option<Goal> {
        let context = self.context;
        self.tracks
            .in_view()
            .find(|(_, track)| self.can_pay(track))?;
        let (mut risks, totals) = ([0.0; SIDES.len()], &self.worth.totals);
        let mut unseen =
            [totals.fixed_threat, totals.moving_threat].map(|threat| threat * context.area);
        for (_, track) in self.tracks.in_view() {
            let (penalty, moves) = (
                self.worth.penalty(track.species),
                context.species[track.species].moves,
            );
            if penalty == 0.0 {
                continue;
            }
            unseen[usize::from(moves)] -= penalty;
            let (guess, walls) = (
                self.guess(track),
                funnelling(context.setting.grid(), track.cell),
            );
            for (risk, side) in risks.iter_mut().zip(SIDES) {
                *risk += penalty
                    * if moves {
                        walls * context.duel.outing(track.cell - side.offset(), guess)
                    } else {
                        f32::from(track.cell.is_too_close_to(side.offset()))
                            * context.duel.penalties_per_visit
                    };
            }
        }
        let blind = unseen[0].max(0.0) * context.blind_spots.fixed
            + unseen[1].max(0.0) * context.blind_spots.moving;
        let elapsed = self.view.minute() as f32 / LAST_MINUTE as f32;
        let tolerance = FIRST_RISK + (1.0 - FIRST_RISK) * elapsed * elapsed;

        let mut best = (0.0, None);
        for (risk, side) in risks.into_iter().zip(SIDES) {
            let cost = blind + risk / tolerance;
            if cost < totals.remaining {
                let net = self.gain_from(side.offset()) - cost;
                if net > best.0 {
                    best = (net, Some(side));
                }
            }
        }
        Some(Goal::at(
            Purpose::Outing,
            point(best.1?.offset()),
            best.0 / OUTING_MINUTES,
        ))
    }

    fn can_pay(&self, track: &Track) -> bool {
        !track.spent && self.worth.pay_for(self.context, track.species, 1.0) > 0.0
    }

    /// What the creatures in sight would pay her in `cell`.
    fn gain_from(&self, cell: Cell) -> f32 {
        let context = self.context;
        let (mut gain, mut species, mut count) = (0.0, 0, 0.0);
        // A view is in the order of species.
        for (_, track) in self.tracks.in_view().filter(|(_, track)| !track.spent) {
            if track.species != species {
                gain += self.worth.pay_for(context, species, count);
                (species, count) = (track.species, 0.0);
            }
            let kind = &context.species[species];
            let pays_at = |place: Cell| {
                context.setting.sight().reaches(cell, place)
                    && !(kind.penalty > 0.0 && cell.is_too_close_to(place))
            };
            if pays_at(track.cell) {
                let is_leaving = track
                    .heading
                    .is_some_and(|step| !pays_at(track.cell.step(step)));
                count += if is_leaving { LINGERING } else { 1.0 };
            }
        }
        gain + self.worth.pay_for(context, species, count)
    }
}
