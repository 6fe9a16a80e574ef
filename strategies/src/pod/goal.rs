//! Choosing what to do. Every choice is valued in happiness per minute, and the best wins.

use super::costs::Costs;
use super::lore::Lore;
use super::point::{BOAT, Point, distance_squared, minutes_between, point, viewpoint};
use super::route::Route;
use super::track::Track;
use super::tracks::Tracks;
use super::worth::Worth;
use isnork_snorkeler::{Cell, Direction, View};

/// A disc of this radius holds a cell wherever its centre is.
const SMALLEST_RADIUS: f32 = 0.8;
/// Minutes that a teammate spends on a prize apart from swimming to it.
const CALL_OVERHEAD: f32 = 40.0;
/// Minutes that stepping off the boat to be paid is reckoned to take.
const MINUTES_OFF_THE_BOAT: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    Explore,
    /// Go and see the creature with this track.
    Chase(u32),
    /// Keep a prize in sight, and call the others to it.
    Shadow,
    /// Let creatures come by, where swimming is too risky.
    Lurk,
    /// Nothing is worth the risk.
    Rest,
    /// Time is running out.
    Home,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub(super) purpose: Purpose,
    pub(super) target: Point,
    /// How near the target is near enough, in cells.
    pub(super) radius: f32,
    /// Happiness per minute.
    pub(super) rate: f32,
}

impl Goal {
    pub(super) const HOME: Self = Self::at(Purpose::Home, BOAT, 0.0);

    const fn at(purpose: Purpose, target: Point, rate: f32) -> Self {
        Self {
            purpose,
            target,
            radius: 0.0,
            rate,
        }
    }
}

/// Everything that one decision rests on.
pub(super) struct Situation<'a> {
    pub(super) lore: &'a Lore,
    pub(super) view: &'a View<'a>,
    pub(super) tracks: &'a Tracks,
    pub(super) worth: &'a Worth,
    pub(super) costs: &'a Costs,
    /// The squad's cells, and her place among them.
    pub(super) squad: &'a [Cell],
    pub(super) me: usize,
}

impl Situation<'_> {
    pub(super) fn best_goal(&self, route: Option<&Route>) -> Goal {
        if !self.has_time_for(0.0, self.view.cell().minutes_to(Cell::BOAT) as f32) {
            return Goal::HOME;
        }
        let mut best = self.stay(route);
        if let Some(route) = route.filter(|route| route.rate > best.rate) {
            best = Goal::at(Purpose::Explore, route.waypoint, route.rate);
        }
        // A route's rate includes the leads along it, so a chase need not quite match it.
        let (fallback_rate, mut bar) = (best.rate, self.lore.knobs.chase_bar * best.rate);
        let mut best_shadow = Goal::HOME;
        for (place, track) in self.tracks.listed() {
            if track.spent {
                best_shadow = self
                    .shadow(track)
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
            best_shadow
        } else {
            best
        }
    }

    /// Whether she can spend `minutes` to get somewhere that is `home` minutes from the boat.
    fn has_time_for(&self, minutes: f32, home: f32) -> bool {
        minutes + home + self.costs.margin(home) < self.view.minutes_left() as f32
    }

    /// Lurking where she is, or resting at the boat.
    fn stay(&self, route: Option<&Route>) -> Goal {
        let (lore, here, totals) = (self.lore, self.view.cell(), &self.worth.totals);
        let (fixed, moving) = (totals.fixed.sum(), totals.moving.sum());
        let swimming = route.map_or(0.0, |route| route.rate + self.costs.straight_risk / 2.0);
        let passing = (swimming * moving / (fixed + moving + f32::EPSILON))
            .min(moving * lore.swept_per_minute);
        let shelters = lore.setting.rules().boat_shelters();
        // Beside the boat she can nearly always get aboard in time.
        let exposure = (here.minutes_to(Cell::BOAT).max(2) as f32 / 12.0).min(1.0);
        let Costs {
            idle_risk,
            ambush_risk,
            ..
        } = *self.costs;
        let rate =
            lore.knobs.lurk_gain * passing - exposure * (idle_risk - ambush_risk) - ambush_risk;
        if rate <= 0.0 {
            let radius = if shelters {
                0.0
            } else {
                lore.knobs.rest_radius
            };
            Goal {
                radius,
                ..Goal::at(Purpose::Rest, BOAT, 0.0)
            }
        } else if lore.is_sheltered(here) {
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
        let (lore, knobs, minute) = (self.lore, &self.lore.knobs, self.view.minute());
        let weight = if lore.kinds[track.species].moves {
            1.0
        } else {
            knobs.fixed_weight
        };
        let value = self.worth.next_pays(track.species) * weight;
        // Most leads are plainly too far off, even if they drift her way.
        let at_least =
            (self.view.cell().minutes_to(track.cell) as f32 - 2.3 * lore.r - 8.0).max(0.0);
        if track.missed || value <= bar * (at_least + knobs.chase_delay) {
            return None;
        }
        let (mean, variance) = track.forecast(lore, minute);
        let spread = variance / (knobs.chase_spread * lore.r * lore.r);
        if spread > 2.0 {
            return None;
        }

        let (here, reach) = (point(self.view.cell()), (lore.r - variance.sqrt()).max(0.0));
        let first_guess = minutes_between(here, viewpoint(here, mean, reach));
        let (target, _) = track.forecast(lore, minute + first_guess as u32);
        let seen_from = viewpoint(here, target, reach);
        let (minutes, home) = (
            minutes_between(here, seen_from),
            minutes_between(seen_from, BOAT),
        );
        let extra_swimming = minutes + home - minutes_between(here, BOAT);
        let net = value / (1.0 + spread) - extra_swimming * self.costs.straight_risk / 2.0;
        let ambushes = if track.minute < minute {
            MINUTES_OFF_THE_BOAT * self.costs.ambush_risk
        } else {
            0.0
        };
        let rate = (net - ambushes) / (minutes + knobs.chase_delay);
        if rate <= bar || !self.has_time_for(minutes, home) {
            return None;
        }

        let purpose = Purpose::Chase(place);
        if track.minute == minute {
            // One step earns it, and where she has to shelter she will not meet it anyway.
            let at_once = self.worth.face_value(lore, track.species) / MINUTES_OFF_THE_BOAT;
            // With sight that short, it is out of sight again half of the time.
            if at_once / 2.0 <= self.costs.ambush_risk {
                return None;
            }
            let distance = distance_squared(here, point(track.cell)).sqrt();
            let (target, radius) = if lore.kinds[track.species].moves || distance <= 3.0 {
                (self.beside_boat(track.cell), 0.0)
            } else {
                // Any nearer cell will do, and steering knows which are safe.
                (target, distance - 0.5)
            };
            return Some(Goal {
                purpose,
                target,
                radius,
                rate: rate.max(at_once),
            });
        }
        // If she is within reach and does not see it, she has to get nearer.
        let distance = distance_squared(here, target).sqrt();
        let radius = if distance <= reach {
            distance - 1.5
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

    /// Where to see a creature from, if it is in sight but does not count because she is aboard.
    fn beside_boat(&self, creature: Cell) -> Point {
        let beside = [0, 2, 4, 6].map(|eighths| point(Direction::North.turned(eighths).offset()));
        let is_unsafe = |cell: Point| {
            let mut dangers = self
                .tracks
                .in_view()
                .filter(|(_, track)| self.worth.penalty(track.species) > 0.0);
            dangers.any(|(_, track)| distance_squared(cell, point(track.cell)) <= 2.0)
        };
        let merit = |&cell: &Point| {
            let distance = distance_squared(cell, point(creature)).sqrt();
            let view = if distance <= self.lore.r - 1.0 {
                distance
            } else {
                -distance
            };
            if is_unsafe(cell) {
                view - 4.0 * self.lore.r
            } else {
                view
            }
        };
        beside
            .into_iter()
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
            .unwrap_or(BOAT)
    }

    /// Following a prize, if she is the nearest who has seen it and others can still come.
    fn shadow(&self, track: &Track) -> Option<Goal> {
        let (lore, knobs, minute) = (self.lore, &self.lore.knobs, self.view.minute());
        let kind = &lore.kinds[track.species];
        let is_wanted =
            kind.is_prize() && kind.moves && track.unaware != 0 && self.worth.listeners > 0.0;
        if !is_wanted || track.hearsay || (minute - track.minute) as f32 > knobs.shadow_patience {
            return None;
        }
        let my_distance = (self.view.cell().distance_squared(track.cell), self.me);
        // Seeing it from the boat's side saves them r cells each way.
        let home = track.cell.minutes_to(Cell::BOAT) as f32 - 4.0 * lore.r;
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
            knobs.danger_radius.min(lore.r)
        } else {
            SMALLEST_RADIUS
        };
        Some(Goal {
            purpose: Purpose::Shadow,
            target: track.forecast(lore, minute + 3).0,
            radius: least_gap.max(knobs.shadow_gap * lore.r),
            rate: knobs.shadow_gain * kind.news_worth * kind.importance * demand,
        })
    }
}
