//! Choosing the step: the least cost in time and danger, and never one that would strand her.

pub mod action;
pub mod course;

use crate::pod::danger::hazards::Hazards;
use crate::pod::danger::movers::Mover;
use crate::pod::geometry::{BOAT, cells_away, point};
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::home;
use crate::pod::kernels::dodge::Dodge;
use action::{ACTIONS, WAIT, outcome};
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
        let Situation {
            context,
            view,
            worth,
            ..
        } = *situation;
        let here = view.cell();
        if context.is_sheltered(here) && goal.target == BOAT {
            return None;
        }
        if goal.purpose == Purpose::Outing {
            let side =
                Direction::from_offset(Cell::new(goal.target.0 as i32, goal.target.1 as i32));
            return side.filter(|&step| view.can_return_after(step, 0));
        }
        let mut course = Course::new(situation, goal);
        hazards.gather_near(worth, here);
        if let Some((via, toll)) =
            hazards.way_round(context, here, &course, goal.purpose == Purpose::Explore)
        {
            // Hemmed in, she would put off the toll for ever unless waiting cost more.
            let is_worth_paying =
                worth.totals.remaining > TOLLS_TO_REPAY * toll && goal.purpose != Purpose::Rest;
            let price = if is_worth_paying {
                course.price.max(toll / TOLL_PATIENCE)
            } else {
                course.price
            };
            course = Course::priced(point(via), 0.0, price, course.step_risks);
        }
        let following =
            (goal.track()).and_then(|place| situation.following_costs(situation.tracks.get(place)));
        let followed = following.and(goal.track());
        if followed.is_some() {
            course = course.discounted(FOLLOWING_PRICE);
        }
        situation.list_movers(followed, &mut self.movers);
        if followed.is_none()
            && self.movers.is_empty()
            && course.to_go(Cell::BOAT) == 0.0
            && !hazards.touch(Cell::BOAT)
            && view.can_wait()
        {
            return None;
        }

        let mut risks = situation.hidden_risks(followed);
        if let Some(following) = &following {
            add(&mut risks, following, 1.0);
        }
        let duels = situation.duel_risks(&self.movers);

        // Mostly the best step for the way and the single duels is plainly safe.
        let mut costs = dispatch!(context.simd_level, simd => course.costs(simd));
        add(&mut costs, &risks, 1.0);
        add(&mut costs, &duels, 1.0);
        let step = home::cheapest_safe_step(view, &costs);
        let action = step.map_or(WAIT, Direction::index);
        let is_near_shelter = context.is_sheltered(Cell::BOAT) && cells_away(here) <= NEAR_SHELTER;
        let is_hard = hazards.touch(Cell::BOAT)
            || hazards.touch(outcome(action).0)
            || !self.movers.is_empty()
                && (is_near_shelter || situation.is_pressed(&self.movers, action));
        if !is_hard {
            return step;
        }

        costs = dispatch!(context.simd_level, simd => {
            self.dodge.costs(simd, context, view, &course, &self.movers, &hazards.nearby)
        });
        add(&mut costs, &risks, 1.0);
        // The search cannot change its mind as the duels can, but they know of no shelter.
        if !context.setting.rules().boat_shelters() {
            add(&mut costs, &duels, DUELS_WEIGHT);
        }
        situation.add_clearance(&self.movers, &mut costs);
        home::cheapest_safe_step(view, &costs)
    }
}

#[inline(always)]
fn add(costs: &mut [f32; ACTIONS], more: &[f32; ACTIONS], weight: f32) {
    for (cost, more) in costs.iter_mut().zip(more) {
        *cost += weight * more;
    }
}
