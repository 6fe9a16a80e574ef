//! The prices that let a diver compare time and risk with happiness.
//!
//! The risks here come from the density of dangerous creatures in the whole ocean. The risk from
//! particular creatures is in [`danger`](crate::pod::danger).

use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::home::{Margin, Steps};
use crate::pod::steering::action::PerStep;
use isnork_snorkeler::Cell;

/// The minutes that a step off the boat and straight back is assumed to take, including the wait
/// for a safe moment.
pub const OUTING_MINUTES: f32 = 8.0;

/// When a minute of time is priced, this fraction of a diver's highest possible score is added to
/// what she can still earn. Otherwise time could be free, and she would have no reason to get
/// anywhere.
const LEAST_STAKE: f32 = 0.02;
/// When a minute of time is priced, these points are added to what a diver can still earn, so that
/// time has a price even on a board with nothing to earn.
const LEAST_POINTS: f32 = 0.01;
/// These minutes are added to the time left, so that the price of the last minutes stays moderate.
const EXTRA_MINUTES: f32 = 40.0;
/// A diver who is fewer minutes than this from shelter can often get aboard before she is
/// surrounded.
const MINUTES_TO_SHELTER: f32 = 12.0;
/// The ocean size d at which the walls leave a diver no room to dodge. In a larger ocean, the
/// chance of being cornered falls with the cube of d.
const NO_ROOM: f32 = 2.0;
/// The number of cells from which a creature is too close: the diver's own and the 8 around it.
const CELLS_TOO_CLOSE: f32 = 9.0;

/// One diver's current prices for time and for swimming, all in points of happiness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    /// The basic price of a minute, in points: what the diver can still earn, spread over the time
    /// left, times the parameter `haste`.
    pub minute_price: f32,
    /// What one step risks from unknown creatures.
    pub step_risks: PerStep,
    /// What a minute in the water risks compared with a minute in shelter, or 0 if the rules give
    /// no shelter. It is `ambush_risk` plus the risk of being surrounded by several movers.
    pub exposure_risk: f32,
    /// The part of `exposure_risk` from movers that come without warning, or corner her at a wall.
    ambush_risk: f32,
    /// The points that advancing one cell is expected to cost in penalties: the risk of the steps
    /// themselves, plus the risk of being in the water while they last.
    pub travel_risks: PerStep,
    /// The minutes that advancing one cell diagonally takes. That is 3, or 4 if she makes two
    /// straight steps to avoid the risk of a diagonal one.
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

        // Two straight steps take one minute more than a diagonal step, but may be much safer.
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

        // Without shelter she is exposed wherever she is, so exposure does not affect her choices.
        let avoidable_threat = if context.setting.rules().boat_shelters() {
            totals.moving_threat
        } else {
            0.0
        };
        let tightness = NO_ROOM / context.setting.d() as f32;
        let cornered = CELLS_TOO_CLOSE * (tightness * tightness * tightness).min(1.0);
        let ambush_risk = avoidable_threat * (unseen.ambush + cornered);
        // Being surrounded takes at least two movers, so this risk grows with the density squared.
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

    /// Returns what a minute of swimming risks. A straight step takes two minutes.
    #[inline]
    pub fn swimming_risk(&self) -> f32 {
        self.travel_risks.straight / 2.0
    }

    /// Returns what a minute of keeping still in `cell` risks. The risk of being surrounded is
    /// lower near the boat. For the boat's own cell, the result is the risk one step away from it.
    pub fn lurking_risk(&self, cell: Cell) -> f32 {
        let minutes_home = cell.minutes_to(Cell::BOAT).max(2) as f32;
        let remoteness = (minutes_home / MINUTES_TO_SHELTER).min(1.0);
        remoteness * (self.exposure_risk - self.ambush_risk) + self.ambush_risk
    }

    /// Returns the points that even the shortest trip from the boat is expected to cost, from
    /// moving creatures that come without warning or corner the diver.
    pub fn outing_risk(&self) -> f32 {
        OUTING_MINUTES * self.ambush_risk
    }
}
