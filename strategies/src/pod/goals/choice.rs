//! Choosing a goal. Every option is valued in happiness per minute, and the highest rate wins.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::TrackId;
use crate::pod::geometry::{Point, viewpoint};
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::goals::route::Route;
use isnork_snorkeler::{Cell, Direction};

/// The smallest radius of a goal whose target is not a whole cell. A disc of this radius contains a
/// cell wherever its centre is.
const SMALLEST_RADIUS: f32 = 0.8;
/// The minutes that a teammate is assumed to spend on coming to see a reported creature, on top of
/// the time to swim to it.
const CALL_OVERHEAD: f32 = 20.0;
/// The most minutes of swimming that one cell of sight can save: √5, rounded up. See [`viewpoint`].
const MINUTES_PER_CELL_OF_SIGHT: f32 = 2.3;
/// The most minutes of swimming that a creature saves a diver by drifting towards her. A creature
/// goes about four cells before it turns.
const MINUTES_OF_DRIFT: f32 = 8.0;
/// A diver does not chase a located creature if the variance of its position is above this number
/// times `chase_spread` × r². The creature still counts when she plans a route.
const WIDEST_SPREAD: f32 = 4.0;
/// A diver who shelters on the boat does not chase a fixed creature within this many minutes' swim,
/// because that could bring her too close. She scores it by stepping off the boat and straight
/// back.
const OUTINGS_ONLY: u32 = 6;
/// Any step towards a target brings a diver at least this many cells nearer.
const ANY_NEARER: f32 = 0.5;
/// The length of the longest step in cells, rounded up.
const ONE_STEP: f32 = 1.5;
/// A diver who follows a valuable creature for her teammates aims at where it will be in this many
/// minutes, which is the time of her longest step.
const SHADOW_LEAD: u32 = 3;

impl Situation<'_> {
    /// Returns the best goal for a diver who already has the `current` goal and has not planned a
    /// new route. To save time, she normally considers only the tracks that have changed.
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
            // She is done with one creature, so the ones that she passed over get another chance.
            return self.best_goal(route, self.tracks.active_ids());
        }
        goal
    }

    /// Returns the best of all goals: keeping still, following `route`, going to see or following
    /// one of the creatures in `candidates`, or stepping off the boat and back. When time is
    /// running out, the goal is always the boat.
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

        // A route's rate already includes the leads along it, so it is not quite comparable with a
        // chase's rate. The parameter `chase_bar` corrects for that.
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

    /// Returns whether the diver must start for the boat now to keep her margin of spare time.
    #[inline]
    fn must_go_home(&self) -> bool {
        let minutes_home = self.view.cell().minutes_to(Cell::BOAT) as f32;
        !self.costs.margin.allows(self.view, 0.0, minutes_home)
    }

    /// Returns the goal of lurking where the diver is, if the creatures that pass by are worth the
    /// risk. Otherwise returns the goal of resting at the boat.
    fn lurk_or_rest(&self, route: Option<&Route>) -> Goal {
        let (context, here) = (self.context, self.view.cell());
        let fixed = self.worth.totals.fixed.sum();
        let moving = self.worth.totals.moving.sum();

        // Only moving creatures pass by. Take their part of what swimming would earn before its
        // risk, but no more than swimming through average water would earn from them.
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
            // Nothing is scored in shelter, so the divers lurk on the boat's four sides.
            let side = Direction::North.turned(2 * self.me);
            Goal::at(Purpose::Lurk, side.offset().into(), rate)
        } else {
            Goal::at(Purpose::Lurk, here.into(), rate)
        }
    }

    /// Returns the goal of going to see the creature of `track`, if that earns more points per
    /// minute than `rate_to_beat` and leaves time to get home.
    fn chase(&self, track_id: TrackId, track: &Track, rate_to_beat: f32) -> Option<Goal> {
        let (context, minute) = (self.context, self.view.minute());
        let parameters = &context.parameters;
        let value = self.worth.of_lead(context, track.species);

        // A cheap test first: most leads are too far away even if they drift towards the diver.
        let minutes_to_cell = self.view.cell().minutes_to(track.cell) as f32;
        let fewest_minutes =
            (minutes_to_cell - MINUTES_PER_CELL_OF_SIGHT * context.r - MINUTES_OF_DRIFT).max(0.0);
        if track.is_missed || value <= rate_to_beat * (fewest_minutes + parameters.chase_delay) {
            return None;
        }

        // A lead can be in sight only while she is in shelter. Most such leads are left to outings.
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

        // She must get a standard deviation nearer than r to be fairly sure of seeing the creature.
        // It moves while she swims, so she aims at where it will be when she arrives.
        let here = Point::from(self.view.cell());
        let reach = (context.r - expected.variance.sqrt()).max(0.0);
        let rough_minutes = here.minutes_to(viewpoint(here, expected.mean, reach));
        let target = track.forecast(context, minute + rough_minutes as u32).mean;
        let seen_from = viewpoint(here, target, reach);
        let minutes_out = here.minutes_to(seen_from);
        let minutes_home = seen_from.minutes_to(Point::BOAT);

        // She has to swim home anyway, so the chase is charged only for the swimming that it adds.
        let extra_minutes = minutes_out + minutes_home - here.minutes_to(Point::BOAT);
        let gain = value / (1.0 + spread) - extra_minutes * self.costs.swimming_risk();
        let rate = (gain - self.costs.outing_risk()) / (minutes_out + parameters.chase_delay);
        let margin = &self.costs.margin;
        if rate <= rate_to_beat || !margin.allows(self.view, minutes_out, minutes_home) {
            return None;
        }

        let distance = here.distance_squared(target).sqrt();
        let radius = if is_in_sight {
            // She only has to leave the shelter. Any nearer cell will do, and steering picks a safe
            // one.
            distance - ANY_NEARER
        } else if distance <= reach {
            // She is within reach and still does not see the creature, so she must get nearer.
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

    /// Returns the goal of following a valuable moving creature (a prize) and reporting it, so that
    /// the teammates who have yet to see it can find it.
    ///
    /// Returns `None` unless the diver has recently seen the prize herself, and is the nearest of
    /// the divers who have seen it.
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

        // A teammate who views the prize from the boat's side saves r cells each way, at two
        // minutes a cell.
        let minutes_home = track.cell.minutes_to(Cell::BOAT) as f32 - 4.0 * context.r;
        let own_rank = (self.view.cell().distance_squared(track.cell), self.me);
        // The demand is the number of teammates per minute that shadowing would bring to the prize.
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
