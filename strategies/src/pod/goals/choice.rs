//! Choosing what to do. Every choice is valued in happiness per minute, and the best wins.

use crate::pod::beliefs::track::Track;
use crate::pod::geometry::{BOAT, distance_squared, minutes_between, point, viewpoint};
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::goals::route::Route;
use isnork_snorkeler::{Cell, Direction};

/// A disc of this radius holds a cell wherever its centre is.
const SMALLEST_RADIUS: f32 = 0.8;
/// Minutes that a teammate spends on a prize apart from swimming to it.
const CALL_OVERHEAD: f32 = 20.0;
/// The most minutes that a cell of sight saves her: √5, rounded up.
const MINUTES_PER_CELL: f32 = 2.3;
/// The most minutes that a creature's drift saves her: about four cells before it turns.
const MINUTES_OF_DRIFT: f32 = 8.0;
/// The uncertainty, in units of `chase_spread`, beyond which a report is left to the route.
const WIDEST_SPREAD: f32 = 4.0;
/// Minutes from the boat within which a fixed creature in sight is left to an outing, as all
/// moving ones are. Stepping towards it could bring her too close.
const OUTINGS_ONLY: u32 = 6;
/// Cells nearer that any step towards a place gets her, and that the longest step does.
const ANY_NEARER: f32 = 0.5;
const ONE_STEP: f32 = 1.5;
/// Minutes ahead of a prize that she aims when following it: her longest step.
const SHADOW_LEAD: u32 = 3;

impl Situation<'_> {
    /// The best of the route, keeping still, and what these tracks offer.
    pub fn best_goal(&self, route: Option<&Route>, candidates: &[u32]) -> Goal {
        if self.must_go_home() {
            return Goal::HOME;
        }
        let mut best = self.stay(route);
        if let Some(route) = route.filter(|route| route.rate > best.rate) {
            best = Goal::at(Purpose::Explore, route.waypoint, route.rate);
        }
        // A route's rate includes the leads along it, so a chase need not quite match it.
        let (fallback_rate, mut bar) = (best.rate, self.context.parameters.chase_bar * best.rate);
        let mut best_shadow = Goal::HOME;
        for &place in candidates {
            let track = self.tracks.get(place);
            if track.spent {
                best_shadow = self
                    .shadow(place, track)
                    .filter(|shadow| shadow.rate > best_shadow.rate)
                    .unwrap_or(best_shadow);
            } else if let Some(chase) = self.chase(place, track, bar) {
                bar = chase.rate;
                best = Goal {
                    rate: chase.rate.max(fallback_rate),
                    ..chase
                };
            }
        }
        if best_shadow.rate > best.rate {
            best = best_shadow;
        }
        if self.context.is_sheltered(self.view.cell())
            && let Some(outing) = self.outing()
            && outing.rate > best.rate
        {
            best = outing;
        }
        best
    }

    #[inline]
    pub fn must_go_home(&self) -> bool {
        !self.costs.margin.allows(
            self.view,
            0.0,
            self.view.cell().minutes_to(Cell::BOAT) as f32,
        )
    }

    /// Lurking where she is, or resting at the boat.
    fn stay(&self, route: Option<&Route>) -> Goal {
        let (context, here, totals) = (self.context, self.view.cell(), &self.worth.totals);
        let (fixed, moving) = (totals.fixed.sum(), totals.moving.sum());
        let swimming = route.map_or(0.0, |route| route.rate + self.costs.straight_risk / 2.0);
        let passing = (swimming * moving / (fixed + moving + f32::EPSILON))
            .min(moving * context.swept_per_minute);
        let shelters = context.setting.rules().boat_shelters();

        let rate = context.parameters.lurk_gain * passing - self.costs.lurking_risk(here);
        if rate <= 0.0 {
            let radius = if shelters {
                0.0
            } else {
                context.parameters.rest_radius
            };
            Goal {
                radius,
                ..Goal::at(Purpose::Rest, BOAT, 0.0)
            }
        } else if context.is_sheltered(here) {
            Goal::at(
                Purpose::Lurk,
                point(Direction::North.turned(2 * self.me).offset()),
                rate,
            )
        } else {
            Goal::at(Purpose::Lurk, point(here), rate)
        }
    }

    /// Going to see a creature that she has heard of, if that beats the rate `bar`.
    fn chase(&self, place: u32, track: &Track, bar: f32) -> Option<Goal> {
        let (context, parameters, minute) =
            (self.context, &self.context.parameters, self.view.minute());
        let value = self.worth.of_lead(context, track.species);
        // Most leads are plainly too far off, even if they drift her way.
        let at_least = (self.view.cell().minutes_to(track.cell) as f32
            - MINUTES_PER_CELL * context.r
            - MINUTES_OF_DRIFT)
            .max(0.0);
        if track.missed || value <= bar * (at_least + parameters.chase_delay) {
            return None;
        }
        if track.minute == minute
            && (context.species[track.species].moves
                || track.cell.minutes_to(Cell::BOAT) <= OUTINGS_ONLY)
        {
            return None;
        }
        let (mean, variance) = track.forecast(context, minute);
        let spread = variance / (parameters.chase_spread * context.r * context.r);
        if spread > WIDEST_SPREAD {
            return None;
        }

        let (here, reach) = (
            point(self.view.cell()),
            (context.r - variance.sqrt()).max(0.0),
        );
        let first_guess = minutes_between(here, viewpoint(here, mean, reach));
        let (target, _) = track.forecast(context, minute + first_guess as u32);
        let seen_from = viewpoint(here, target, reach);
        let (minutes, home) = (
            minutes_between(here, seen_from),
            minutes_between(seen_from, BOAT),
        );
        let extra_swimming = minutes + home - minutes_between(here, BOAT);
        let net = value / (1.0 + spread) - extra_swimming * self.costs.straight_risk / 2.0;
        let rate = (net - self.costs.outing_risk()) / (minutes + parameters.chase_delay);
        if rate <= bar || !self.costs.margin.allows(self.view, minutes, home) {
            return None;
        }

        let purpose = Purpose::Chase(place);
        let distance = distance_squared(here, target).sqrt();
        if track.minute == minute {
            // She is aboard, and no outing is safe. Any nearer cell will do, and steering knows which are.
            return Some(Goal {
                purpose,
                target,
                radius: distance - ANY_NEARER,
                rate,
            });
        }
        // If she is within reach and does not see it, she has to get nearer.

        let radius = if distance <= reach {
            distance - ONE_STEP
        } else {
            reach
        };
        Some(Goal {
            purpose,
            target,
            radius: radius.max(SMALLEST_RADIUS),
            rate,
        })
    }

    /// Following a prize, if she is the nearest who has seen it and others can still come.
    fn shadow(&self, place: u32, track: &Track) -> Option<Goal> {
        let (context, parameters, minute) =
            (self.context, &self.context.parameters, self.view.minute());
        let kind = &context.species[track.species];
        let is_wanted =
            kind.is_prize() && kind.moves && track.unaware != 0 && self.worth.listeners > 0.0;
        if !is_wanted
            || track.is_reported
            || (minute - track.minute) as f32 > parameters.shadow_patience
        {
            return None;
        }
        let my_distance = (self.view.cell().distance_squared(track.cell), self.me);
        // Seeing it from the boat's side saves them r cells each way.
        let home = track.cell.minutes_to(Cell::BOAT) as f32 - 4.0 * context.r;
        let mut demand = 0.0;
        for (member, &cell) in self.squad.iter().enumerate() {
            if track.unaware >> member & 1 == 1 {
                let minutes = cell.minutes_to(track.cell) as f32;
                if minutes + home < self.view.minutes_left() as f32 {
                    demand += 1.0 / (minutes + CALL_OVERHEAD);
                }
            } else if (cell.distance_squared(track.cell), member) < my_distance {
                return None;
            }
        }
        let is_dangerous = self.worth.penalty(track.species) > 0.0;
        let least_gap = if is_dangerous {
            parameters.danger_radius.min(context.r)
        } else {
            SMALLEST_RADIUS
        };
        Some(Goal {
            purpose: Purpose::Shadow(place),
            target: track.forecast(context, minute + SHADOW_LEAD).0,
            radius: least_gap.max(parameters.shadow_gap * context.r),
            rate: parameters.shadow_gain * kind.news_worth * kind.importance * demand,
        })
    }
}
