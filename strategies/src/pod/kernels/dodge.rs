//! Finding the cheapest way through the next few minutes, among all nearby dangers at once.
//!
//! The search first draws what it costs to be in each cell near the diver in each of the next
//! [`HORIZON`] minutes. Dynamic programming then works backwards from the last minute, one row of
//! cells at a time, to find the least cost from each cell and minute on.
//!
//! The plan is made as though the diver could not change it, although she will see where the
//! creatures go and react. That overstates the later risks, so each minute counts for less than the
//! one before.

use crate::pod::context::Context;
use crate::pod::danger::duel::{REACH, SIDE};
use crate::pod::danger::hazards::Hazard;
use crate::pod::danger::movers::Mover;
use crate::pod::danger::tables::{CONTACT_COLUMN, HORIZON};
use crate::pod::geometry::{cells_away, travel_minutes};
use crate::pod::kernels::lanes::{LANES, count_from, load, splat, store};
use crate::pod::steering::action::{ActionCosts, Effect};
use crate::pod::steering::course::Course;
use fearless_simd::{Simd, prelude::*};
use isnork_snorkeler::{Cell, View};
use std::ops::Range;

/// The most cells that a diver can swim in [`HORIZON`] minutes.
const RANGE: usize = HORIZON / 2;
/// The number of rows, and of columns, of cells that the diver can reach in the minutes that the
/// search looks ahead.
const ROWS: usize = 2 * RANGE + 1;
/// The cost of a cell that the diver must not be in.
const FORBIDDEN: f32 = 1e20;

/// A number for each cell near the diver, who is in row [`RANGE`] and column [`RANGE`].
///
/// A row has nine cells that she can reach, but a vector has only eight lanes. Most loops cover
/// columns 1 to 8, because she cannot reach column 0 before the last minute. Where the last minute
/// matters, a second vector covers columns 0 to 7. Column 9 is padding.
type Window = [[f32; LANES + 2]; ROWS];

/// The buffers of the search for the cheapest way through the next few minutes among nearby
/// dangers. In the arrays of windows, index 0 is for one minute from now.
#[derive(Default)]
pub struct Dodge {
    /// The cost of being in each cell in each minute.
    exposure: [Window; HORIZON],
    /// For each minute and cell, the cost of being there plus the least cost of going on from
    /// there.
    outlook: [Window; HORIZON],
    /// The cost of the remaining way from each cell to the goal.
    to_go: Window,
    /// The part of each cell's cost that is the same in every minute: that of walls and of fixed
    /// dangerous creatures.
    ground: Window,
}

/// Returns the rows that the diver can reach in `minutes`.
#[inline(always)]
fn rows_after(minutes: usize) -> Range<usize> {
    RANGE - minutes / 2..RANGE + minutes / 2 + 1
}

/// Returns the rows, or the columns, that are too close to a hazard at this offset along the axis.
#[inline(always)]
fn lines_around(offset: i32) -> Range<usize> {
    let line = offset + RANGE as i32;
    let start = (line - 1).max(0) as usize;
    let end = ((line + 2) as usize).min(ROWS);
    start..end
}

impl Dodge {
    /// Returns the cost of each action, in points, if the diver follows the best plan after it.
    #[inline(always)]
    pub fn costs<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        view: &View,
        course: &Course,
        movers: &[Mover],
        hazards: &[Hazard],
    ) -> ActionCosts {
        self.draw_course_and_walls(simd, context, view.cell(), course);
        self.draw_hazards(context, hazards);
        self.exposure.fill(self.ground);
        self.draw_movers(simd, context, view, movers);
        self.draw_shelter(context, view.cell());
        self.draw_deadline(simd, view);

        self.plan_last_minute(simd);
        for minute in (1..HORIZON).rev() {
            self.plan_minute(simd, course, minute);
        }
        std::array::from_fn(|action| self.first_action_cost(course, action))
    }

    /// Fills `to_go`, and resets `ground` so that only the cells outside the ocean cost anything.
    #[inline(always)]
    fn draw_course_and_walls<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        here: Cell,
        course: &Course,
    ) {
        let d = context.setting.d() as f32;
        let is_near_wall = cells_away(here) + RANGE as i32 > context.setting.d() as i32;
        self.ground = Window::default();

        for row in 0..ROWS {
            let y = splat(simd, row as f32 - RANGE as f32);
            for column in [0, 1] {
                let x = count_from(simd, column as f32 - RANGE as f32);
                // Only a straight swim west reaches column 0, so only the diver's own row needs it.
                if column == 1 || row == RANGE {
                    store(course.cost_to_go_from(x, y), &mut self.to_go[row], column);
                }
                if is_near_wall {
                    let from_boat = (x + here.x as f32).abs().max((y + here.y as f32).abs());
                    let is_outside = from_boat.simd_gt(d);
                    let costs = is_outside.select(splat(simd, FORBIDDEN), splat(simd, 0.0));
                    store(costs, &mut self.ground[row], column);
                }
            }
            if row != RANGE {
                self.to_go[row][0] = FORBIDDEN;
            }
        }
    }

    /// Adds to `ground` the cost of a minute in each cell that is too close to a hazard.
    #[inline(always)]
    fn draw_hazards(&mut self, context: &Context, hazards: &[Hazard]) {
        // The shortest visit to a cell lasts two minutes.
        let penalties_per_minute = context.duel.penalties_per_visit / 2.0;
        for &Hazard { offset, penalty } in hazards {
            if cells_away(offset) > RANGE as i32 + 1 {
                continue;
            }
            for row in &mut self.ground[lines_around(offset.y)] {
                for cost in &mut row[lines_around(offset.x)] {
                    *cost += penalties_per_minute * penalty;
                }
            }
        }
    }

    /// Adds to `exposure` each mover's penalty times its chance of being too close.
    #[inline(always)]
    fn draw_movers<S: Simd>(&mut self, simd: S, context: &Context, view: &View, movers: &[Mover]) {
        const LAST: usize = HORIZON - 1;

        // The first two minutes count in full, because a step commits the diver for that long. Each
        // later minute is discounted, and the minutes after the end of the dive do not count.
        let mut discounts = [1.0; HORIZON];
        for layer in 2..HORIZON {
            discounts[layer] = discounts[layer - 1] * context.parameters.foresight;
        }
        discounts[HORIZON.min(view.minutes_left() as usize)..].fill(0.0);

        for mover in movers {
            let mut weights = [0.0; HORIZON];
            for (weight, discount) in weights.iter_mut().zip(&discounts) {
                *weight = mover.penalty * discount;
            }

            // Find the window's row 0 and column 0 in the mover's table, and the rows of the window
            // that the table covers.
            let contact = context.duel.contact(mover.motion);
            let first_column = (CONTACT_COLUMN - RANGE as i32 - mover.offset.x) as usize;
            let first_row = REACH - RANGE as i32 - mover.offset.y;
            let start_row = (-first_row).max(0) as usize;
            let end_row = (SIDE as i32 - first_row).clamp(0, ROWS as i32) as usize;

            for row in start_row..end_row {
                let table_row = (first_row + row as i32) as usize;
                // Each row takes two minutes to cross, so the earlier layers are out of her reach.
                let first_layer = (2 * row.abs_diff(RANGE)).max(1) - 1;
                for layer in first_layer..HORIZON {
                    let costs = &mut self.exposure[layer][row];
                    let before = load(simd, costs, 1);
                    let chances = load(simd, &contact[layer][table_row], first_column + 1);
                    store(before + chances * weights[layer], costs, 1);
                }
                self.exposure[LAST][row][0] +=
                    weights[LAST] * contact[LAST][table_row][first_column];
            }
        }
    }

    /// Sets the cost of being in the boat's cell to 0, if the boat gives shelter and is among the
    /// cells that the search covers.
    #[inline(always)]
    fn draw_shelter(&mut self, context: &Context, here: Cell) {
        if context.setting.rules().boat_shelters() && cells_away(here) <= RANGE as i32 {
            let row = (RANGE as i32 - here.y) as usize;
            let column = (RANGE as i32 - here.x) as usize;
            for window in &mut self.exposure {
                window[row][column] = 0.0;
            }
        }
    }

    /// Forbids each cell in the minutes in which it is too far from the boat to get home in time.
    #[inline(always)]
    fn draw_deadline<S: Simd>(&mut self, simd: S, view: &View) {
        // For most of the dive, she has time to swim away for the whole search and come back.
        let here = view.cell();
        if here.minutes_to(Cell::BOAT) + 2 * HORIZON as u32 + 2 < view.minutes_left() {
            return;
        }

        for (minute, window) in (1..).zip(&mut self.exposure) {
            let minutes_left = view.minutes_left().saturating_sub(minute) as f32;
            for (row, costs) in window.iter_mut().enumerate() {
                let y = here.y + row as i32 - RANGE as i32;
                let up = splat(simd, y.abs() as f32);
                for column in [0, 1] {
                    let first_x = here.x + column as i32 - RANGE as i32;
                    let across = count_from(simd, first_x as f32).abs();
                    let is_late = travel_minutes(across, up).simd_gt(minutes_left);
                    let before = load(simd, costs, column);
                    let after = is_late.select(splat(simd, FORBIDDEN), before);
                    store(after, costs, column);
                }
            }
        }
    }

    /// Computes the cost of each cell in the last minute that the search looks ahead: the cost of
    /// being there, plus that of the remaining way to the goal.
    #[inline(always)]
    fn plan_last_minute<S: Simd>(&mut self, simd: S) {
        for row in 0..ROWS {
            for column in [0, 1] {
                let to_go = load(simd, &self.to_go[row], column);
                let exposure = load(simd, &self.exposure[HORIZON - 1][row], column);
                let outlook = &mut self.outlook[HORIZON - 1][row];
                store(to_go + exposure, outlook, column);
            }
        }
    }

    /// Computes the least cost of going on from each cell, `minute` minutes from now. The costs of
    /// the later minutes must already be known.
    #[inline(always)]
    fn plan_minute<S: Simd>(&mut self, simd: S, course: &Course, minute: usize) {
        // An action that would end after the last minute is taken to end in it.
        let now = minute - 1;
        let [in_one, in_two, in_three] = [1, 2, 3].map(|later| (now + later).min(HORIZON - 1));

        for row in rows_after(minute) {
            let has_arrived = load(simd, &self.to_go[row], 1).simd_le(0.0);
            let price =
                has_arrived.select(splat(simd, course.idle_price), splat(simd, course.price));

            // Loading a row from column 0 or 2 gives each lane its neighbour to the west or east.
            let outlook = &self.outlook[in_two];
            let west_or_east = load(simd, &outlook[row], 0).min(load(simd, &outlook[row], 2));
            let south_or_north =
                load(simd, &outlook[row - 1], 1).min(load(simd, &outlook[row + 1], 1));
            let after_straight = west_or_east.min(south_or_north);

            let outlook = &self.outlook[in_three];
            let southern = load(simd, &outlook[row - 1], 0).min(load(simd, &outlook[row - 1], 2));
            let northern = load(simd, &outlook[row + 1], 0).min(load(simd, &outlook[row + 1], 2));
            let after_diagonal = southern.min(northern);

            // She stays exposed in her old cell until a step ends. The minutes are added from the
            // last to the first: only a diagonal step has a third, and only a step has a second.
            let diagonal = after_diagonal
                + load(simd, &self.exposure[in_two][row], 1)
                + price
                + course.step_risks.diagonal;
            let straight = after_straight + course.step_risks.straight;
            let step = straight.min(diagonal) + load(simd, &self.exposure[in_one][row], 1) + price;
            let wait = load(simd, &self.outlook[in_one][row], 1);
            let best = step.min(wait) + price;

            let exposure = load(simd, &self.exposure[now][row], 1);
            store(best + exposure, &mut self.outlook[now][row], 1);
        }
    }

    /// Returns the cost of taking `action` now, and following the best plan after it.
    #[inline(always)]
    fn first_action_cost(&self, course: &Course, action: usize) -> f32 {
        let effect = Effect::of(action);
        let arrival = effect.minutes as usize - 1;
        let under_way: f32 = self.exposure[..arrival]
            .iter()
            .map(|window| window[RANGE][RANGE])
            .sum();

        let row = (RANGE as i32 + effect.offset.y) as usize;
        let column = (RANGE as i32 + effect.offset.x) as usize;
        course.action_cost(action) + under_way + self.outlook[arrival][row][column]
    }
}
