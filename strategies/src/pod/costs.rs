//! The prices that make time and risk comparable with happiness.

use super::lore::Lore;
use super::worth::Worth;

/// The going prices of time and of swimming, in happiness.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Costs {
    /// Of a minute: what she has left to earn, spread over the time left.
    pub(super) pace: f32,
    /// Of a straight step and of a diagonal one, from creatures out of sight.
    pub(super) step_risks: [f32; 2],
    /// Of a minute in the water that could be spent in shelter, and the part of that which
    /// comes without warning. The rest is from being hemmed in.
    pub(super) idle_risk: f32,
    pub(super) ambush_risk: f32,
    /// Of getting one cell on, all told. Diagonally, that may take two straight steps.
    pub(super) straight_risk: f32,
    pub(super) diagonal_risk: f32,
    pub(super) diagonal_minutes: f32,
    /// See [`Self::margin`].
    pub(super) margin_minutes: f32,
    pub(super) margin_growth: f32,
}

impl Costs {
    pub(super) fn new(lore: &Lore, worth: &Worth, minutes_left: u32) -> Self {
        let (knobs, totals) = (&lore.knobs, &worth.totals);
        // Time is never quite free, or she would not trouble to get anywhere.
        let pace = knobs.haste * (totals.remaining + 0.02 * lore.ceiling + 0.01)
            / (minutes_left as f32 + 60.0);
        let risk = |kind: usize| {
            knobs.unseen_risk
                * (totals.moving_threat * lore.unseen.moving[kind]
                    + totals.fixed_threat * lore.unseen.fixed[kind])
        };
        let (straight_risk, raw_diagonal_risk) = (risk(0), risk(1));
        let (diagonal_risk, diagonal_minutes) = if raw_diagonal_risk > 2.0 * straight_risk + pace {
            (2.0 * straight_risk, 4.0)
        } else {
            (raw_diagonal_risk, 3.0)
        };
        // From 0 where danger is trifling beside the price of time, to 1.
        let threat = totals.moving_threat + totals.fixed_threat;
        let peril = threat / (threat + 0.02 * pace);
        // Dodging takes longer in a swarm, and so does doing without diagonal steps.
        let crowding =
            (totals.swarm_density * 50.0).min(1.0) + if diagonal_minutes > 3.0 { 0.5 } else { 0.0 };
        let shelters = lore.setting.rules().boat_shelters();
        let avoidable = if shelters { totals.moving_threat } else { 0.0 };
        let ambush_risk = avoidable * lore.unseen.ambush;
        let idle_risk = knobs.swarm_risk * avoidable * totals.swarm_density + ambush_risk;
        Self {
            pace,
            step_risks: [straight_risk, raw_diagonal_risk],
            idle_risk,
            ambush_risk,
            straight_risk: straight_risk + 2.0 * idle_risk,
            diagonal_risk: diagonal_risk + diagonal_minutes * idle_risk,
            diagonal_minutes,
            margin_minutes: knobs.return_margin * peril,
            margin_growth: knobs.margin_growth * peril * (0.2 + crowding),
        }
    }

    /// The minutes to keep in hand when the boat is `home` minutes away.
    #[inline]
    pub(super) fn margin(&self, home: f32) -> f32 {
        self.margin_minutes + self.margin_growth * home
    }
}
