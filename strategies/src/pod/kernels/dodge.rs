//! The cheapest way through the next few minutes, among all the dangers near her at once.
//!
//! Dynamic programming over cell and minute, a row of cells at a time. The plan is made as though
//! she could not change it, which overstates late risks, so each minute counts for less.

use crate::pod::context::Context;
use crate::pod::danger::duel::{REACH, SIDE};
use crate::pod::danger::hazards::Hazard;
use crate::pod::danger::movers::Mover;
use crate::pod::danger::tables::{HORIZON, ROW_REACH};
use crate::pod::geometry::cells_away;
use crate::pod::geometry::minutes;
use crate::pod::kernels::lanes::{LANES, count_from, load, splat, store};
use crate::pod::steering::action::{ACTIONS, outcome};
use crate::pod::steering::course::Course;
use fearless_simd::{Simd, prelude::*};
use isnork_snorkeler::{Cell, View};

/// The cells that she can swim in [`HORIZON`] minutes.
const RANGE: usize = HORIZON / 2;
const ROWS: usize = 2 * RANGE + 1;
const FORBIDDEN: f32 = 1e20;

/// A number for each cell near her. She is in row and column [`RANGE`]. Before the last minute
/// only the vector from column 1 is in reach, and at the last also the one from column 0.
type NearField = [[f32; LANES + 2]; ROWS];

#[derive(Default)]
pub struct Dodge {
    /// The cost of being in a cell in each minute from 1 on.
    exposure: [NearField; HORIZON],
    /// That, plus the least cost from then on.
    outlook: [NearField; HORIZON],
    to_go: NearField,
    ground: NearField,
}

/// The rows that she can be in after `minutes`.
#[inline(always)]
fn rows_after(minutes: usize) -> std::ops::Range<usize> {
    RANGE - minutes / 2..RANGE + minutes / 2 + 1
}

impl Dodge {
    /// The cost of each first action, with the best plan after it.
    #[inline(always)]
    pub fn costs<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        view: &View,
        course: &Course,
        movers: &[Mover],
        hazards: &[Hazard],
    ) -> [f32; ACTIONS] {
        self.draw_ground(simd, context, view.cell(), course, hazards);
        self.draw_movers(simd, context, view, movers);
        self.draw_boat(simd, context, view);

        for row in 0..ROWS {
            for column in [0, 1] {
                let outlook = load(simd, &self.to_go[row], column)
                    + load(simd, &self.exposure[HORIZON - 1][row], column);
                store(outlook, &mut self.outlook[HORIZON - 1][row], column);
            }
        }
        for now in (1..HORIZON).rev() {
            let [in_one, in_two, in_three] = [0, 1, 2].map(|later| (now + later).min(HORIZON - 1));
            for row in rows_after(now) {
                let is_there = load(simd, &self.to_go[row], 1).simd_le(0.0);
                let price =
                    is_there.select(splat(simd, course.idle_price), splat(simd, course.price));
                let (next, last) = (&self.outlook[in_two], &self.outlook[in_three]);
                let straight = load(simd, &next[row], 0)
                    .min(load(simd, &next[row], 2))
                    .min(load(simd, &next[row - 1], 1).min(load(simd, &next[row + 1], 1)));
                let diagonal = load(simd, &last[row - 1], 0)
                    .min(load(simd, &last[row - 1], 2))
                    .min(load(simd, &last[row + 1], 0).min(load(simd, &last[row + 1], 2)));
                let diagonal = diagonal
                    + load(simd, &self.exposure[in_two][row], 1)
                    + price
                    + course.step_risks[1];
                let step = (straight + course.step_risks[0]).min(diagonal)
                    + load(simd, &self.exposure[in_one][row], 1)
                    + price;
                let best = step.min(load(simd, &self.outlook[in_one][row], 1)) + price;
                store(
                    best + load(simd, &self.exposure[now - 1][row], 1),
                    &mut self.outlook[now - 1][row],
                    1,
                );
            }
        }
        std::array::from_fn(|action| {
            let (offset, minutes) = outcome(action);
            let next = offset + Cell::new(RANGE as i32, RANGE as i32);
            let under_way: f32 = self.exposure[..minutes as usize - 1]
                .iter()
                .map(|layer| layer[RANGE][RANGE])
                .sum();
            course.action_cost(action)
                + under_way
                + self.outlook[minutes as usize - 1][next.y as usize][next.x as usize]
        })
    }

    /// What does not change from minute to minute: the way to the goal, the walls and hazards.
    #[inline(always)]
    fn draw_ground<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        here: Cell,
        course: &Course,
        hazards: &[Hazard],
    ) {
        let d = context.setting.d() as f32;
        self.ground = NearField::default();
        let is_near_wall = cells_away(here) + RANGE as i32 > context.setting.d() as i32;
        for row in 0..ROWS {
            let north = splat(simd, row as f32 - RANGE as f32);
            for column in [0, 1] {
                let east = count_from(simd, column as f32 - RANGE as f32);
                // Only a straight swim west reaches the first column.
                if column == 1 || row == RANGE {
                    store(course.to_go_from(east, north), &mut self.to_go[row], column);
                }
                if is_near_wall {
                    let is_outside = (east + here.x as f32)
                        .abs()
                        .max((north + here.y as f32).abs())
                        .simd_gt(d);
                    store(
                        is_outside.select(splat(simd, FORBIDDEN), splat(simd, 0.0)),
                        &mut self.ground[row],
                        column,
                    );
                }
            }
            if row != RANGE {
                self.to_go[row][0] = FORBIDDEN;
            }
        }
        // A visit lasts two minutes.
        let share = context.duel.penalties_per_visit / 2.0;
        for &(offset, penalty) in hazards
            .iter()
            .filter(|(offset, _)| cells_away(*offset) <= RANGE as i32 + 1)
        {
            let around = |cells: i32| {
                (cells + RANGE as i32 - 1).max(0) as usize
                    ..((cells + RANGE as i32 + 2) as usize).min(ROWS)
            };
            for row in &mut self.ground[around(offset.y)] {
                row[around(offset.x)]
                    .iter_mut()
                    .for_each(|cost| *cost += share * penalty);
            }
        }
    }

    #[inline(always)]
    fn draw_movers<S: Simd>(&mut self, simd: S, context: &Context, view: &View, movers: &[Mover]) {
        self.exposure.fill(self.ground);
        // A step commits her for two minutes. Later ones count for less, and none after the dive.
        let mut shares = [1.0; HORIZON];
        for minute in 2..HORIZON {
            shares[minute] = shares[minute - 1] * context.parameters.foresight;
        }
        shares[HORIZON.min(view.minutes_left() as usize)..].fill(0.0);
        for mover in movers {
            let contact = context.duel.contact(mover.guess);
            let first_column = (ROW_REACH - RANGE as i32 - mover.offset.x) as usize;
            let first_row = REACH - RANGE as i32 - mover.offset.y;
            // The rows of hers that the table has.
            let rows = (-first_row).max(0) as usize
                ..(SIDE as i32 - first_row).clamp(0, ROWS as i32) as usize;
            let mut weights = [0.0; HORIZON];
            for (weight, share) in weights.iter_mut().zip(&shares) {
                *weight = mover.penalty * share;
            }
            for row in rows {
                let from = (first_row + row as i32) as usize;
                // She takes two minutes to each row.
                for minute in (2 * row.abs_diff(RANGE)).max(1) - 1..HORIZON {
                    let (layer, chances) =
                        (&mut self.exposure[minute][row], &contact[minute][from]);
                    store(
                        load(simd, layer, 1)
                            + load(simd, chances, first_column + 1) * weights[minute],
                        layer,
                        1,
                    );
                }
                self.exposure[HORIZON - 1][row][0] +=
                    weights[HORIZON - 1] * contact[HORIZON - 1][from][first_column];
            }
        }
    }

    /// The boat's shelter, and the cells that are too far from it for the time left.
    #[inline(always)]
    fn draw_boat<S: Simd>(&mut self, simd: S, context: &Context, view: &View) {
        let here = view.cell();
        if context.setting.rules().boat_shelters() && cells_away(here) <= RANGE as i32 {
            for layer in &mut self.exposure {
                layer[(RANGE as i32 - here.y) as usize][(RANGE as i32 - here.x) as usize] = 0.0;
            }
        }
        if here.minutes_to(Cell::BOAT) + 2 * HORIZON as u32 + 2 < view.minutes_left() {
            return;
        }
        for (minute, layer) in (1..).zip(&mut self.exposure) {
            let minutes_left = view.minutes_left().saturating_sub(minute) as f32;
            for (row, costs) in layer.iter_mut().enumerate() {
                let up = splat(simd, (here.y + row as i32 - RANGE as i32).abs() as f32);
                for column in [0, 1] {
                    let across =
                        count_from(simd, (here.x + column as i32 - RANGE as i32) as f32).abs();
                    let is_late = minutes(across, up).simd_gt(minutes_left);
                    store(
                        is_late.select(splat(simd, FORBIDDEN), load(simd, costs, column)),
                        costs,
                        column,
                    );
                }
            }
        }
    }
}
