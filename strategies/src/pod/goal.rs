//! Choosing what to do. Every choice is valued in happiness per minute, and the best wins.

use super::costs::Costs;
use super::lore::Lore;
use super::route::Route;
use super::tracks::{Point, Track, Tracks, distance_squared, point};
use super::worth::Worth;
use isnork_snorkeler::{Cell, Direction, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    Explore,
    /// Go and see the creature with this track.
    Chase(u32),
    /// Keep a prize in sight, and call the others to it.
    Shadow(u32),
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
    pub(super) rate: f32,
}

impl Goal {
    pub(super) const HOME: Self = Self {
        purpose: Purpose::Home,
        target: (0.0, 0.0),
        radius: 0.0,
        rate: 0.0,
    };
}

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
        let home = self.view.cell().minutes_to(Cell::BOAT) as f32;
        if home + self.costs.margin(home) >= self.view.minutes_left() as f32 {
            return Goal::HOME;
        }
        let mut best = self.stay(route);
        if let Some(route) = route.filter(|route| route.rate > best.rate) {
            best = Goal {
                purpose: Purpose::Explore,
                target: route.waypoint,
                radius: 0.0,
                rate: route.rate,
            };
        }
        let fallback = best;
        let mut best_chase: Option<Goal> = None;
        for (place, track) in self
            .tracks
            .listed()
            .filter(|(_, track)| !track.spent && !track.missed)
        {
            if let Some(chase) = self.chase(place, track, &fallback)
                && best_chase.is_none_or(|best| chase.rate > best.rate)
            {
                best_chase = Some(chase);
            }
        }
        if let Some(chase @ Goal { purpose: Purpose::Chase(place), .. }) = best_chase {
            best = Goal { rate: chase.rate.max(fallback.rate), ..chase };
            let track = self.tracks.get(place);
            if track.minute == self.view.minute() {
                (best.target, best.radius) = (self.beside_boat(track.cell), 0.0);
            }
        }
        for (place, track) in self.tracks.listed().filter(|(_, track)| track.spent) {
            if let Some(shadow) = self
                .shadow(place, track)
                .filter(|shadow| shadow.rate > best.rate)
            {
                best = shadow;
            }
        }
        best
    }

    /// Lurking where she is, or resting at the boat.
    fn stay(&self, route: Option<&Route>) -> Goal {
        let (lore, here) = (self.lore, self.view.cell());
        let (fixed, moving) = (
            self.worth.totals.fixed.sum(),
            self.worth.totals.moving.sum(),
        );
        let swimming = route.map_or(0.0, |route| route.rate + self.costs.straight_risk / 2.0);
        let on_average = moving / lore.area * (lore.r + 0.5);
        let passing = (swimming * moving / (fixed + moving + f32::EPSILON)).min(on_average);
        let shelters = lore.setting.rules().boat_shelters();
        let rate =
            lore.knobs.lurk_gain * passing - if shelters { self.costs.idle_risk } else { 0.0 };
        if rate > 0.0 {
            let target = if here == Cell::BOAT && shelters {
                Direction::North.turned(2 * self.me).offset()
            } else {
                here
            };
            Goal {
                purpose: Purpose::Lurk,
                target: point(target),
                radius: 0.0,
                rate,
            }
        } else {
            Goal {
                purpose: Purpose::Rest,
                target: if shelters {(0.0,0.0)} else {let o = lore.knobs.rest_out * lore.setting.d() as f32; (o.copysign(here.x as f32), o.copysign(here.y as f32))}, radius: if shelters { 0.0 } else { lore.knobs.rest_radius },
                ..Goal::HOME
            }
        }
    }

    fn chase(&self, place: u32, track: &Track, fallback: &Goal) -> Option<Goal> {
        let (lore, knobs, minute) = (self.lore, &self.lore.knobs, self.view.minute());
        let kind = &lore.kinds[track.species];
        // Most leads are plainly too far off for what they pay.
        let at_least = (self.view.cell().minutes_to(track.cell) as f32 - 2.3 * lore.r - 8.0).max(0.0);
        let bar = (knobs.chase_bar * (at_least + knobs.chase_delay)).min(knobs.detour_bar * 2.0 * (at_least - 5.0 * lore.blocks.size));
        if self.worth.next_pays(track.species) <= (bar * fallback.rate).max(0.0) || at_least > 5.0 * lore.blocks.size && self.worth.next_pays(track.species) < knobs.chase_bar * (at_least + knobs.chase_delay) * fallback.rate {
            return None;
        }
        let (mean, variance) = track.forecast(lore, minute); let spread = variance / (knobs.chase_spread * lore.r * lore.r);
        let value = self.worth.next_pays(track.species) / (1.0 + spread);
        if spread > 2.0 || value <= 0.0 {
            return None;
        }
        let here = point(self.view.cell());
        let reach = (lore.r - knobs.chase_margin * variance.sqrt()).max(0.0);
        let first_guess = minutes_between(here, viewpoint(here, mean, reach));
        let (mean, _) = track.forecast(lore, minute + (knobs.lead * first_guess) as u32);
        let target = viewpoint(here, mean, reach);
        let minutes = minutes_between(here, target);
        // She may go round to the boat's side of it, to have less far to swim home.
        let home = minutes_between(target, (0.0, 0.0));
        if minutes + home + self.costs.margin(home) > self.view.minutes_left() as f32 {
            return None;
        }
        let further_out = home - self.view.cell().minutes_to(Cell::BOAT) as f32;
        let value = value * if kind.moves { 1.0 } else { knobs.fixed_weight }
            - (minutes + further_out) * self.costs.straight_risk / 2.0;
        let rate = value / (minutes + knobs.chase_delay);
        let detour = minutes + minutes_between(target, fallback.target)
            - minutes_between(here, fallback.target);
        let is_worth_it = rate > knobs.chase_bar * fallback.rate
            || value > knobs.detour_bar * fallback.rate * (detour + 1.0);
        // If she is within reach and does not see it, she has to get nearer.
        let distance = distance_squared(here, mean).sqrt();
        let radius = if distance <= reach { distance - 1.5 } else { reach };
        is_worth_it.then_some(Goal { purpose: Purpose::Chase(place), target: mean, radius: radius.max(0.8), rate })
    }

    /// Where to see a creature from, if it is in sight but does not count because she is aboard.
    fn beside_boat(&self, creature: Cell) -> Point {
        let beside = [0, 2, 4, 6].map(|eighths| Direction::North.turned(eighths).offset());
        let merit = |cell: &Cell| {
            let distance = (cell.distance_squared(creature) as f32).sqrt();
            if distance <= self.lore.r - 1.0 { distance } else { -distance }
        };
        point(beside.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or_default())
    }

    fn shadow(&self, place: u32, track: &Track) -> Option<Goal> {
        let (lore, knobs, minute) = (self.lore, &self.lore.knobs, self.view.minute());
        let kind = &lore.kinds[track.species];
        let is_lost = track.hearsay || (minute - track.minute) as f32 > knobs.shadow_patience;
        if !kind.is_prize() || !kind.moves || is_lost || track.unaware == 0 || self.worth.listeners == 0.0 {
            return None;
        }
        let my_distance = (self.view.cell().distance_squared(track.cell), self.me);
        let home = track.cell.minutes_to(Cell::BOAT) as f32;
        let mut demand = 0.0;
        for (other, &cell) in self.squad.iter().enumerate() {
            if track.unaware >> other & 1 == 1 {
                let minutes = cell.minutes_to(track.cell) as f32;
                if minutes + home - 4.0 * lore.r < self.view.minutes_left() as f32 {
                    demand += 1.0 / (minutes + 40.0);
                }
            } else if (cell.distance_squared(track.cell), other) < my_distance {
return None;
            }
        }
        let is_dangerous = self.worth.penalty(track.species) > 0.0;
        let gain = knobs.shadow_gain
            * if is_dangerous {
                knobs.shadow_danger
            } else {
                1.0
            };
        let gap = knobs.shadow_gap * lore.r;
        let radius = if is_dangerous {
            gap.max(knobs.danger_radius.min(lore.r))
        } else {
            gap
        };
        let (target, _) = track.forecast(lore, minute + 3);
        Some(Goal {
            purpose: Purpose::Shadow(place),
            target,
            radius,
            rate: gain * kind.news_worth * kind.importance * demand,
        })
    }
}

pub(super) fn minutes_between((x, y): Point, (to_x, to_y): Point) -> f32 {
    let (across, up) = ((x - to_x).abs(), (y - to_y).abs());
    2.0 * across.max(up) + across.min(up)
}

/// The point within `reach` of `target` that is soonest reached from `here`.
fn viewpoint(here: Point, target: Point, reach: f32) -> Point {
    if distance_squared(here, target) <= reach * reach {
        return here;
    }
    // A cell along the longer axis costs two minutes, and one along the shorter costs one.
    let (east, north) = (here.0 - target.0, here.1 - target.1);
    let short = east.abs().min(north.abs()).min(reach / 5.0_f32.sqrt());
    let long = (reach * reach - short * short).sqrt();
    let (x, y) = if east.abs() >= north.abs() {
        (long, short)
    } else {
        (short, long)
    };
    (
        target.0 + x.min(east.abs()).copysign(east),
        target.1 + y.min(north.abs()).copysign(north),
    )
}
