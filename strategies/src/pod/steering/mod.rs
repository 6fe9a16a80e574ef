//! Choosing the step: the least cost in time and danger, and never one that would strand her.

pub mod action;
pub mod course;

use crate::pod::danger::hazards::{Arrival, Hazards};
use crate::pod::danger::movers::Mover;
use crate::pod::geometry::{Point, cells_away};
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::home;
use crate::pod::kernels::dodge::Dodge;
use action::{ActionCosts, Effect, WAIT};
use course::Course;
use fearless_simd::dispatch;
use isnork_snorkeler::{Cell, Direction};

/// What she must have left to earn, in tolls, to pay one. She pays it again on the way back.
const TOLLS_TO_REPAY: f32 = 2.5;
/// Minutes of waiting that cost as much as a toll that is worth paying.
const TOLL_PATIENCE: f32 = 4.0;
/// The share of its price that time keeps while she follows a prize. The duel decides the rest.
const FOLLOWING_PRICE: f32 = 0.15;
/// The weight of the single duels, beside the search among all creatures.
const DUELS_WEIGHT: f32 = 0.5;
/// Cells from a sheltering boat within which the single duels are no guide.
const NEAR_SHELTER: i32 = 2;

#[derive(Default)]
pub struct Steering {
    movers: Vec<Mover>,
    dodge: Dodge,
}

impl Steering {
    pub fn steer(
        &mut self,
        situation: &Situation,
        goal: &Goal,
        hazards: &mut Hazards,
    ) -> Option<Direction> {
        let (context, view) = (situation.context, situation.view);
        if context.is_sheltered(view.cell()) && goal.target == Point::BOAT {
            return None;
        }
        if goal.purpose == Purpose::Outing {
            let side = Cell::new(goal.target.x as i32, goal.target.y as i32);
            return Direction::from_offset(side).filter(|&step| view.can_return_after(step, 0));
        }

        hazards.gather_near(situation.worth, view.cell());
        let mut course = course_round_hazards(situation, goal, hazards);

        let following_costs = goal
            .track()
            .and_then(|track_id| situation.following_costs(situation.tracks.get(track_id)));
        let mut followed = None;
        if following_costs.is_some() {
            followed = goal.track();
            course = course.discounted(FOLLOWING_PRICE);
        }
        situation.list_movers(followed, &mut self.movers);

        if followed.is_none()
            && self.movers.is_empty()
            && course.cost_to_go(Cell::BOAT) == 0.0
            && !hazards.threaten(Cell::BOAT)
            && view.can_wait()
        {
            return None;
        }

        let mut other_risks = situation.hidden_risks(followed);
        if let Some(following_costs) = &following_costs {
            add(&mut other_risks, following_costs, 1.0);
        }
        let duel_risks = situation.duel_risks(&self.movers);

        // Mostly the best step for the way and the single duels is plainly safe.
        let mut costs = dispatch!(context.simd_level, simd => course.costs(simd));
        add(&mut costs, &other_risks, 1.0);
        add(&mut costs, &duel_risks, 1.0);
        let step = home::cheapest_safe_step(view, &costs);
        if self.is_plainly_safe(situation, hazards, step) {
            return step;
        }

        costs = dispatch!(context.simd_level, simd => {
            self.dodge.costs(simd, context, view, &course, &self.movers, &hazards.nearby)
        });
        add(&mut costs, &other_risks, 1.0);
        // The search cannot change its mind as the duels can, but they know of no shelter.
        if !context.setting.rules().boat_shelters() {
            add(&mut costs, &duel_risks, DUELS_WEIGHT);
        }
        situation.add_clearance(&self.movers, &mut costs);
        home::cheapest_safe_step(view, &costs)
    }

    #[inline]
    fn is_plainly_safe(
        &self,
        situation: &Situation,
        hazards: &Hazards,
        step: Option<Direction>,
    ) -> bool {
        let action = step.map_or(WAIT, Direction::index);
        if hazards.threaten(Cell::BOAT) || hazards.threaten(Effect::of(action).offset) {
            return false;
        }
        if self.movers.is_empty() {
            return true;
        }
        let is_near_shelter = situation.context.is_sheltered(Cell::BOAT)
            && cells_away(situation.view.cell()) <= NEAR_SHELTER;
        !is_near_shelter && !situation.is_pressed(&self.movers, action)
    }
}

#[inline]
fn course_round_hazards(situation: &Situation, goal: &Goal, hazards: &mut Hazards) -> Course {
    let direct = Course::to_goal(situation, goal);
    let arrival = if goal.purpose == Purpose::Explore {
        Arrival::Nearby
    } else {
        Arrival::Exact
    };
    let here = situation.view.cell();
    let Some(detour) = hazards.way_round(situation.context, here, &direct, arrival) else {
        return direct;
    };

    let is_worth_paying = situation.worth.totals.remaining > TOLLS_TO_REPAY * detour.toll
        && goal.purpose != Purpose::Rest;
    let price = if is_worth_paying {
        direct.price.max(detour.toll / TOLL_PATIENCE)
    } else {
        direct.price
    };
    Course::new(detour.via.into(), 0.0, price, direct.step_risks)
}

#[inline(always)]
fn add(costs: &mut ActionCosts, more: &ActionCosts, weight: f32) {
    for (cost, more) in costs.iter_mut().zip(more) {
        *cost += weight * more;
    }
}
