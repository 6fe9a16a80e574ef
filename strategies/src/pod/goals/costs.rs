//! The prices that make time and risk comparable with happiness.

use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::home::{Margin, Steps};
use crate::pod::steering::action::PerStep;
use isnork_snorkeler::Cell;

/// The minutes that an outing is reckoned to take, with the wait for a safe moment.
pub const OUTING_MINUTES: f32 = 8.0;

/// What she counts as left to earn when nothing is: a share of the ceiling, and some points for a
/// ceiling of 0. If time were free, she would not trouble to get anywhere.
const LEAST_STAKE: f32 = 0.02;
const LEAST_POINTS: f32 = 0.01;
/// Minutes added to the time left, so that the last ones do not become priceless.
const EXTRA_MINUTES: f32 = 40.0;
/// Minutes from the boat within which she can often get aboard before she is hemmed in.
const MINUTES_TO_SHELTER: f32 = 12.0;
/// The d at which the walls leave no room to dodge. The chance of that falls as the cube of d.
const NO_ROOM: f32 = 2.0;
/// The cells from which a creature is too close.
const CELLS_TOO_CLOSE: f32 = 9.0;

/// The going prices of time and of swimming, in happiness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    pub minute_price: f32,
    pub step_risks: PerStep,
    pub exposure_risk: f32,
    ambush_risk: f32,
    pub travel_risks: PerStep,
    pub diagonal_minutes: f32,
    pub margin: Margin,
}

impl Costs {
    pub fn new(context: &Context, worth: &Worth, minutes_left: u32) -> Self {
        let (parameters, totals) = (&context.parameters, &worth.totals);

        let stake = totals.remaining + LEAST_STAKE * context.ceiling + LEAST_POINTS;
        let minute_price = parameters.haste * stake / (minutes_left as f32 + EXTRA_MINUTES);

        let unseen = &context.unseen;
        let step_risk = |moving: f32, fixed: f32| {
            parameters.unseen_risk * (totals.moving_threat * moving + totals.fixed_threat * fixed)
        };
        let step_risks = PerStep {
            straight: step_risk(unseen.moving.straight, unseen.fixed.straight),
            diagonal: step_risk(unseen.moving.diagonal, unseen.fixed.diagonal),
        };

        let two_straight_risk = 2.0 * step_risks.straight;
        let steps = if step_risks.diagonal > two_straight_risk + minute_price {
            Steps::StraightOnly
        } else {
            Steps::All
        };
        let (diagonal_risk, diagonal_minutes) = match steps {
            Steps::StraightOnly => (two_straight_risk, 4.0),
            Steps::All => (step_risks.diagonal, 3.0),
        };

        let avoidable_threat = if context.setting.rules().boat_shelters() {
            totals.moving_threat
        } else {
            0.0
        };
        let tightness = NO_ROOM / context.setting.d() as f32;
        let cornered = CELLS_TOO_CLOSE * (tightness * tightness * tightness).min(1.0);
        let ambush_risk = avoidable_threat * (unseen.ambush + cornered);
        let surrounded_risk = parameters.swarm_risk * avoidable_threat * totals.mover_density;
        let exposure_risk = surrounded_risk + ambush_risk;

        Self {
            minute_price,
            step_risks,
            exposure_risk,
            ambush_risk,
            travel_risks: PerStep {
                straight: step_risks.straight + 2.0 * exposure_risk,
                diagonal: diagonal_risk + diagonal_minutes * exposure_risk,
            },
            diagonal_minutes,
            margin: Margin::new(parameters, totals, minute_price, steps),
        }
    }

    #[inline]
    pub fn swimming_risk(&self) -> f32 {
        self.travel_risks.straight / 2.0
    }

    /// What a minute of keeping still in this cell risks, or beside it if it is the boat.
    pub fn lurking_risk(&self, cell: Cell) -> f32 {
        let minutes_home = cell.minutes_to(Cell::BOAT).max(2) as f32;
        let remoteness = (minutes_home / MINUTES_TO_SHELTER).min(1.0);
        remoteness * (self.exposure_risk - self.ambush_risk) + self.ambush_risk
    }

    /// What stepping off the boat and back risks from ambushes.
    pub fn outing_risk(&self) -> f32 {
        OUTING_MINUTES * self.ambush_risk
    }
}
