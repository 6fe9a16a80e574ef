//! Choosing the next step towards a goal.
//!
//! Each of the nine [actions](action) gets a cost in points, and the diver takes the cheapest that
//! leaves her time to get home. The cost adds the time to the goal, from the [`course`], to the
//! risk from dangerous creatures. The risk is estimated in one of two ways:
//!
//! 1. The quick estimate looks up a separate duel with each mover. Most steps need nothing more.
//! 2. If the step that wins is not plainly safe, [`Dodge`] searches the next few minutes among all
//!    nearby dangers at once.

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

/// A diver accepts the penalty for passing a fixed dangerous creature only if she can still earn
/// this many times that penalty. She will have to pay it again on the way back.
const TOLLS_TO_REPAY: f32 = 2.5;
/// When passing a fixed dangerous creature is worth its penalty, the price of time rises until this
/// many minutes cost as much as the penalty. Otherwise a diver who is walled in would wait for
/// ever.
const TOLL_PATIENCE: f32 = 4.0;
/// The factor on the price of time while a diver follows a valuable but dangerous creature. It is
/// small, so that keeping the creature safely in sight mostly decides her steps.
const FOLLOWING_PRICE: f32 = 0.15;
/// The quick estimates of risk, which take each moving creature alone, are added with this weight
/// to the costs from the full search among all nearby dangers.
const DUELS_WEIGHT: f32 = 0.5;
/// Within this many cells of a sheltering boat, the precomputed costs of dodging a creature
/// mislead, because they assume open water without shelter.
const NEAR_SHELTER: i32 = 2;

/// The buffers that one diver reuses to choose each step.
#[derive(Default)]
pub struct Steering {
    movers: Vec<Mover>,
    dodge: Dodge,
}

impl Steering {
    /// Returns the best step towards `goal`, or `None` to wait.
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
            // The outing's risk was weighed when it was chosen.
            let side = Cell::new(goal.target.x as i32, goal.target.y as i32);
            return Direction::from_offset(side).filter(|&step| view.can_return_after(step, 0));
        }

        hazards.gather_near(situation.worth, view.cell());
        let mut course = course_round_hazards(situation, goal, hazards);

        // A dangerous prize that she follows has its own tables, and is left out of the others.
        let following_costs = goal
            .track()
            .and_then(|track_id| situation.following_costs(situation.tracks.get(track_id)));
        let mut followed = None;
        if following_costs.is_some() {
            followed = goal.track();
            course = course.discounted(FOLLOWING_PRICE);
        }
        situation.list_movers(followed, &mut self.movers);

        // She has arrived and nothing threatens her, so she waits.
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

        // The quick estimate.
        let mut costs = dispatch!(context.simd_level, simd => course.costs(simd));
        add(&mut costs, &other_risks, 1.0);
        add(&mut costs, &duel_risks, 1.0);
        let step = home::cheapest_safe_step(view, &costs);
        if self.is_plainly_safe(situation, hazards, step) {
            return step;
        }

        // The full search.
        costs = dispatch!(context.simd_level, simd => {
            self.dodge.costs(simd, context, view, &course, &self.movers, &hazards.nearby)
        });
        add(&mut costs, &other_risks, 1.0);
        // Unlike the search, the duels allow for her reacting to what a creature does. But they
        // know of no shelter, so they are blended in only under rules that give none.
        if !context.setting.rules().boat_shelters() {
            add(&mut costs, &duel_risks, DUELS_WEIGHT);
        }
        situation.add_clearance(&self.movers, &mut costs);
        home::cheapest_safe_step(view, &costs)
    }

    /// Returns whether `step`, or waiting if it is `None`, is safe enough to take without the
    /// slower search of the next few minutes among all nearby dangers.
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

/// Returns the course to `goal`. If hazards are in the way, the course leads to a cell on the way
/// round them.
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

    // A diver who is walled in would put off the toll for ever, unless waiting cost her more.
    let is_worth_paying = situation.worth.totals.remaining > TOLLS_TO_REPAY * detour.toll
        && goal.purpose != Purpose::Rest;
    let price = if is_worth_paying {
        direct.price.max(detour.toll / TOLL_PATIENCE)
    } else {
        direct.price
    };
    Course::new(detour.via.into(), 0.0, price, direct.step_risks)
}

/// Adds `weight` times `more` to `costs`, action by action.
#[inline(always)]
fn add(costs: &mut ActionCosts, more: &ActionCosts, weight: f32) {
    for (cost, more) in costs.iter_mut().zip(more) {
        *cost += weight * more;
    }
}
