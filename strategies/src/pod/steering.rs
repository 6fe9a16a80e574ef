//! Choosing the step: the least cost in time and danger, and never one that would strand her.

use super::action::{WAIT, outcome};
use super::course::Course;
use super::danger::Menace;
use super::dodge::Dodge;
use super::goal::{Goal, Purpose, Situation};
use super::hazards::Hazards;
use super::point::{BOAT, cells_away, point};
use fearless_simd::dispatch;
use isnork_snorkeler::{Cell, Direction};

#[derive(Default)]
pub(super) struct Helm {
    menaces: Vec<Menace>,
    dodge: Dodge,
}

impl Helm {
    pub(super) fn steer(
        &mut self,
        situation: &Situation,
        goal: &Goal,
        hazards: &mut Hazards,
    ) -> Option<Direction> {
        let Situation {
            lore, view, worth, ..
        } = *situation;
        let here = view.cell();
        if lore.is_sheltered(here) && goal.target == BOAT {
            return None;
        }
        let mut course = Course::new(situation, goal);
        hazards.gather_near(worth, here);
        if let Some((via, toll)) =
            hazards.way_round(lore, here, &course, goal.purpose == Purpose::Explore)
        {
            // Hemmed in, she would put off the toll for ever unless waiting cost more.
            let is_worth_paying =
                worth.totals.remaining > 2.5 * toll && goal.purpose != Purpose::Rest;
            let price = if is_worth_paying {
                course.price.max(toll / 4.0)
            } else {
                course.price
            };
            course = Course::priced(point(via), 0.0, price, course.step_risks);
        }
        self.menaces.clear();
        self.menaces.extend(situation.menaces());

        let mut costs = situation.hidden_risks();
        if self.menaces.is_empty()
            && hazards
                .nearby
                .iter()
                .all(|&(offset, _)| cells_away(offset) > 2)
        {
            if course.to_go(Cell::BOAT) == 0.0 && here.minutes_to(Cell::BOAT) < view.minutes_left()
            {
                return None;
            }
            for (action, cost) in costs.iter_mut().enumerate() {
                *cost += course.action_cost(action) + course.to_go(outcome(action).0);
            }
        } else {
            let plans = dispatch!(lore.simd_level, simd => self.dodge.costs(simd, lore, view, &course, &self.menaces, &hazards.nearby));
            costs
                .iter_mut()
                .zip(plans)
                .for_each(|(cost, plan)| *cost += plan);
            situation.add_unease(&self.menaces, &mut costs);
        }

        // The step towards the boat is always allowed, whatever the costs have come to.
        let mut best = (f32::INFINITY, here.direction_to(Cell::BOAT));
        if here.minutes_to(Cell::BOAT) < view.minutes_left() {
            best = (costs[WAIT], None);
        }
        for (step, cost) in Direction::ALL.into_iter().zip(costs) {
            if cost < best.0 && view.can_return_after(step, 0) {
                best = (cost, Some(step));
            }
        }
        best.1
    }
}
