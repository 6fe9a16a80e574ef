//! Choosing what to do. Every choice is valued in happiness per minute, and the best wins.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::TrackId;
use crate::pod::geometry::{Point, viewpoint};
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::goals::route::Route;
use isnork_snorkeler::{Cell, Direction};

/// A disc of this radius holds a cell wherever its centre is.
const SMALLEST_RADIUS: f32 = 0.8;
/// Minutes that a teammate spends on a prize apart from swimming to it.
const CALL_OVERHEAD: f32 = 20.0;
/// The most minutes that a cell of sight saves her: √5, rounded up.
const MINUTES_PER_CELL_OF_SIGHT: f32 = 2.3;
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
    #[inline]
    pub fn reconsider(&self, current: Goal, route: Option<&Route>) -> Goal {
        let fresh = self.tracks.fresh_ids();
        let is_settled =
            matches!(current.purpose, Purpose::Explore | Purpose::Rest) && fresh.is_empty();
        if is_settled && !self.must_go_home() {
            return current;
        }

        let goal = self.best_goal(route, fresh);
        if current.track().is_some() && goal.track().is_none() {
            return self.best_goal(route, self.tracks.active_ids());
        }
        goal
    }

    /// The best of the route, keeping still, and what these tracks offer.
    pub fn best_goal(&self, route: Option<&Route>, candidates: &[TrackId]) -> Goal {
        if self.must_go_home() {
            return Goal::HOME;
        }

        let mut best = self.lurk_or_rest(route);
        if let Some(route) = route
            && route.rate > best.rate
        {
            best = Goal::at(Purpose::Explore, route.waypoint, route.rate);
        }

        let rate_without_chase = best.rate;
        let mut rate_to_beat = self.context.parameters.chase_bar * best.rate;
        let mut best_shadow = Goal::HOME;
        for &track_id in candidates {
            let track = self.tracks.get(track_id);
            if track.is_scored {
                if let Some(shadow) = self.shadow(track_id, track)
                    && shadow.rate > best_shadow.rate
                {
                    best_shadow = shadow;
                }
            } else if let Some(chase) = self.chase(track_id, track, rate_to_beat) {
                rate_to_beat = chase.rate;
                best = Goal {
                    rate: chase.rate.max(rate_without_chase),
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
    fn must_go_home(&self) -> bool {
        let minutes_home = self.view.cell().minutes_to(Cell::BOAT) as f32;
        !self.costs.margin.allows(self.view, 0.0, minutes_home)
    }

    /// Lurking where she is, or resting at the boat.
    fn lurk_or_rest(&self, route: Option<&Route>) -> Goal {
        let (context, here) = (self.context, self.view.cell());
        let fixed = self.worth.totals.fixed.sum();
        let moving = self.worth.totals.moving.sum();

        let swimming_rate = route.map_or(0.0, |route| route.rate + self.costs.swimming_risk());
        let moving_part = swimming_rate * moving / (fixed + moving + f32::EPSILON);
        let passing_rate = moving_part.min(moving * context.swept_per_minute);
        let rate = context.parameters.lurk_gain * passing_rate - self.costs.lurking_risk(here);

        if rate <= 0.0 {
            let radius = if context.setting.rules().boat_shelters() {
                0.0
            } else {
                context.parameters.rest_radius
            };
            Goal {
                radius,
                ..Goal::at(Purpose::Rest, Point::BOAT, 0.0)
            }
        } else if context.is_sheltered(here) {
            let side = Direction::North.turned(2 * self.me);
            Goal::at(Purpose::Lurk, side.offset().into(), rate)
        } else {
            Goal::at(Purpose::Lurk, here.into(), rate)
        }
    }

    /// Going to see a creature that she has heard of, if that beats the rate `bar`.
    fn chase(&self, track_id: TrackId, track: &Track, rate_to_beat: f32) -> Option<Goal> {
        let (context, minute) = (self.context, self.view.minute());
        let parameters = &context.parameters;
        let value = self.worth.of_lead(context, track.species);

        // Most leads are plainly too far off, even if they drift her way.
        let minutes_to_cell = self.view.cell().minutes_to(track.cell) as f32;
        let fewest_minutes =
            (minutes_to_cell - MINUTES_PER_CELL_OF_SIGHT * context.r - MINUTES_OF_DRIFT).max(0.0);
        if track.is_missed || value <= rate_to_beat * (fewest_minutes + parameters.chase_delay) {
            return None;
        }

        let is_in_sight = track.minute == minute;
        if is_in_sight
            && (context.species[track.species].moves
                || track.cell.minutes_to(Cell::BOAT) <= OUTINGS_ONLY)
        {
            return None;
        }

        let expected = track.forecast(context, minute);
        let spread = expected.variance / (parameters.chase_spread * context.r * context.r);
        if spread > WIDEST_SPREAD {
            return None;
        }

        let here = Point::from(self.view.cell());
        let reach = (context.r - expected.variance.sqrt()).max(0.0);
        let rough_minutes = here.minutes_to(viewpoint(here, expected.mean, reach));
        let target = track.forecast(context, minute + rough_minutes as u32).mean;
        let seen_from = viewpoint(here, target, reach);
        let minutes_out = here.minutes_to(seen_from);
        let minutes_home = seen_from.minutes_to(Point::BOAT);

        let extra_minutes = minutes_out + minutes_home - here.minutes_to(Point::BOAT);
        let gain = value / (1.0 + spread) - extra_minutes * self.costs.swimming_risk();
        let rate = (gain - self.costs.outing_risk()) / (minutes_out + parameters.chase_delay);
        let margin = &self.costs.margin;
        if rate <= rate_to_beat || !margin.allows(self.view, minutes_out, minutes_home) {
            return None;
        }

        let distance = here.distance_squared(target).sqrt();
        let radius = if is_in_sight {
            distance - ANY_NEARER
        } else if distance <= reach {
            (distance - ONE_STEP).max(SMALLEST_RADIUS)
        } else {
            reach.max(SMALLEST_RADIUS)
        };
        Some(Goal {
            purpose: Purpose::Chase(track_id),
            target,
            radius,
            rate,
        })
    }

    /// Following a prize, if she is the nearest who has seen it and others can still come.
    fn shadow(&self, track_id: TrackId, track: &Track) -> Option<Goal> {
        let (context, minute) = (self.context, self.view.minute());
        let parameters = &context.parameters;
        let facts = &context.species[track.species];

        let is_wanted =
            facts.is_prize() && facts.moves && track.unseen_by != 0 && self.worth.listeners > 0.0;
        if !is_wanted || track.is_reported {
            return None;
        }
        if (minute - track.minute) as f32 > parameters.shadow_patience {
            return None;
        }

        // Seeing it from the boat's side saves them r cells each way.
        let minutes_home = track.cell.minutes_to(Cell::BOAT) as f32 - 4.0 * context.r;
        let own_rank = (self.view.cell().distance_squared(track.cell), self.me);
        let mut demand = 0.0;
        for (member, &cell) in self.squad.iter().enumerate() {
            if track.is_unseen_by(member) {
                let minutes_out = cell.minutes_to(track.cell) as f32;
                if minutes_out + minutes_home < self.view.minutes_left() as f32 {
                    demand += 1.0 / (minutes_out + CALL_OVERHEAD);
                }
            } else if (cell.distance_squared(track.cell), member) < own_rank {
                return None;
            }
        }

        let least_gap = if self.worth.penalty(track.species) > 0.0 {
            parameters.danger_radius.min(context.r)
        } else {
            SMALLEST_RADIUS
        };
        Some(Goal {
            purpose: Purpose::Shadow(track_id),
            target: track.forecast(context, minute + SHADOW_LEAD).mean,
            radius: least_gap.max(parameters.shadow_gap * context.r),
            rate: parameters.shadow_gain * facts.news_worth * facts.importance * demand,
        })
    }
}
