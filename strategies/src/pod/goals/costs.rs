//! The prices that make time and risk comparable with happiness.

use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::home::Margin;
use isnork_snorkeler::Cell;

/// The minutes that an outing is reckoned to take, with the wait for a safe moment.
pub const OUTING_MINUTES: f32 = 8.0;

/// What she counts as left to earn when nothing is: a share of the ceiling, and some points for a
/// ceiling of 0. If time were free, she would not trouble to get anywhere.
const LEAST_STAKE: f32 = 0.02;
const LEAST_POINTS: f32 = 0.01;
/// Minutes added to the time left, so that the last ones do not become priceless.
const PACE_MINUTES: f32 = 40.0;
/// Minutes from the boat within which she can often get aboard before she is hemmed in.
const MINUTES_TO_SHELTER: f32 = 12.0;
/// The d at which the walls leave no room to dodge. The chance of that falls as the cube of d.
const NO_ROOM: f32 = 2.0;
/// The cells from which a creature is too close.
const CELLS_TOO_CLOSE: f32 = 9.0;

/// The going prices of time and of swimming, in happiness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    /// Of a minute: what she has left to earn, spread over the time left.
    pub pace: f32,
    /// Of a straight step and of a diagonal one, from creatures out of sight.
    pub step_risks: [f32; 2],
    /// Of a minute in the water that could be spent in shelter, and the part of that which
    /// comes without warning or without room to flee. The rest is from being hemmed in.
    pub idle_risk: f32,
    ambush_risk: f32,
    /// Of getting one cell on, all told. Diagonally, that may take two straight steps.
    pub straight_risk: f32,
    pub diagonal_risk: f32,
    pub diagonal_minutes: f32,
    pub margin: Margin,
}

impl Costs {
    pub fn new(context: &Context, worth: &Worth, minutes_left: u32) -> Self {
        let (parameters, totals) = (&context.parameters, &worth.totals);

        let pace = parameters.haste
            * (totals.remaining + LEAST_STAKE * context.ceiling + LEAST_POINTS)
            / (minutes_left as f32 + PACE_MINUTES);
        let risk = |kind: usize| {
            parameters.unseen_risk
                * (totals.moving_threat * context.unseen.moving[kind]
                    + totals.fixed_threat * context.unseen.fixed[kind])
        };
        let (straight_risk, raw_diagonal_risk) = (risk(0), risk(1));
        let (diagonal_risk, diagonal_minutes) = if raw_diagonal_risk > 2.0 * straight_risk + pace {
            (2.0 * straight_risk, 4.0)
        } else {
            (raw_diagonal_risk, 3.0)
        };
        let shelters = context.setting.rules().boat_shelters();
        let avoidable = if shelters { totals.moving_threat } else { 0.0 };
        let room = NO_ROOM / context.setting.d() as f32;
        let cornered = CELLS_TOO_CLOSE * (room * room * room).min(1.0);
        let ambush_risk = avoidable * (context.unseen.ambush + cornered);
        let idle_risk = parameters.swarm_risk * avoidable * totals.swarm_density + ambush_risk;
        Self {
            pace,
            step_risks: [straight_risk, raw_diagonal_risk],
            idle_risk,
            ambush_risk,
            straight_risk: straight_risk + 2.0 * idle_risk,
            diagonal_risk: diagonal_risk + diagonal_minutes * idle_risk,
            diagonal_minutes,
            margin: Margin::new(parameters, totals, pace, diagonal_minutes > 3.0),
        }
    }

    /// What a minute of keeping still in this cell risks, or beside it if it is the boat.
    pub fn lurking_risk(&self, cell: Cell) -> f32 {
        let exposure = (cell.minutes_to(Cell::BOAT).max(2) as f32 / MINUTES_TO_SHELTER).min(1.0);
        exposure * (self.idle_risk - self.ambush_risk) + self.ambush_risk
    }

    /// What stepping off the boat and back risks from ambushes.
    pub fn outing_risk(&self) -> f32 {
        OUTING_MINUTES * self.ambush_risk
    }
}
