//! Choosing the step: the least cost in time and danger, and never one that would strand her.

pub mod action;
pub mod course;

use crate::pod::danger::hazards::Hazards;
use crate::pod::danger::movers::Mover;
use crate::pod::geometry::{BOAT, cells_away, point};
use crate::pod::goals::choice::{Goal, Purpose, Situation};
use crate::pod::home;
use crate::pod::kernels::dodge::Dodge;
use action::outcome;
use course::Course;
use fearless_simd::dispatch;
use isnork_snorkeler::{Cell, Direction};

/// What she must have left to earn, in tolls, to pay one. She pays it again on the way back.
const TOLLS_TO_REPAY: f32 = 2.5;
/// Minutes of waiting that cost as much as a toll that is worth paying.
const TOLL_PATIENCE: f32 = 4.0;
/// Cells within which one step can bring her too close to a fixed danger.
const HAZARD_IN_THE_WAY: i32 = 2;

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
        self.movers.clear();
        self.movers.extend(situation.movers());

        let mut costs = situation.hidden_risks();
        if self.movers.is_empty()
            && hazards
                .nearby
                .iter()
                .all(|&(offset, _)| cells_away(offset) > HAZARD_IN_THE_WAY)
        {
            if course.to_go(Cell::BOAT) == 0.0 && home::can_wait(view) {
                return None;
            }
            for (action, cost) in costs.iter_mut().enumerate() {
                *cost += course.action_cost(action) + course.to_go(outcome(action).0);
            }
        } else {
            let plans = dispatch!(context.simd_level, simd => self.dodge.costs(simd, context, view, &course, &self.movers, &hazards.nearby));
            costs
                .iter_mut()
                .zip(plans)
                .for_each(|(cost, plan)| *cost += plan);
            situation.add_clearance(&self.movers, &mut costs);
        }

        home::cheapest_safe_step(view, &costs)
    }
}
