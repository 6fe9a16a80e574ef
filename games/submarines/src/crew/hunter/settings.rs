//! Declares the hunter's tunable parameters, and reads their values.

use isnork_parameters::{Parameter, Space, Values};

use super::belief::Habits;

/// Returns the hunter's parameters, with their ranges and defaults.
///
/// Do not reword the meanings or units. A run against the hunter stores a digest of the hunter's
/// parameter file, whose comments include them, and refuses to resume if the digest has changed.
pub(in crate::crew) fn space() -> Space {
    Space::new([
        Parameter::log_real("enemy_move_odds", 0.1..=10.0, 1.0)
            .meaning("How much likelier an enemy is thought to move than to idle"),
        Parameter::log_real("enemy_turn_odds", 0.1..=10.0, 1.0)
            .meaning("How much likelier an enemy is thought to turn than to idle"),
        Parameter::log_real("ping_threshold", 0.001..=1.0, 0.02)
            .meaning("The least chance of a contact that is worth a ping"),
        Parameter::log_real("fire_threshold", 0.01..=0.8, 0.15)
            .meaning("The least chance of a hit that is worth a torpedo"),
        Parameter::real("stalking_range", 1.0..=6.0, 3.0)
            .unit("cells")
            .meaning("The distance that CONN likes to keep"),
        Parameter::log_real("stalking_weight", 0.05..=10.0, 1.0)
            .meaning("The worth of that distance, against a sure shot"),
        Parameter::real("caution", 0.0..=20.0, 5.0)
            .meaning("The cost of being hit, against a sure shot"),
        Parameter::real("aimed_share", 0.0..=1.0, 0.5)
            .meaning("The share of enemy torpedoes thought to be aimed at us"),
        Parameter::real("patience", 0.3..=1.0, 0.8)
            .meaning("The worth of a shot a turn later, against one now"),
        Parameter::log_real("caprice", 0.001..=1.0, 0.02)
            .meaning("Random worth added to CONN's orders, to be harder to predict"),
    ])
    .expect("the hunter's parameters are well formed")
}

/// The parameter values of the computer crew `hunter`. The rewards and penalties for steering are
/// on a scale where a shot that is certain to hit is worth 1.
pub(super) struct Settings {
    /// How often enemies are assumed to move and to turn.
    pub(super) habits: Habits,
    /// The least chance of finding an enemy for which SONAR pings when it could idle.
    pub(super) ping_threshold: f32,
    /// The chance of a hit above which TORPEDO fires.
    pub(super) fire_threshold: f32,
    /// The distance from the enemies that CONN prefers, in cells.
    pub(super) stalking_range: f32,
    /// How much steering values a cell at the preferred distance from the enemies, which is
    /// `stalking_range`. On this scale, a shot that is certain to hit is worth 1.
    pub(super) stalking_weight: f32,
    /// CONN's penalty for being on a cell where a torpedo is certain to detonate.
    pub(super) caution: f32,
    /// The fraction of enemy torpedoes that are assumed to be aimed at our submarine. The rest are
    /// assumed to be fired blind.
    pub(super) aimed_share: f32,
    /// The discount factor in planning where to steer. A score that lies `n` turns ahead is
    /// multiplied by this factor `n` times.
    pub(super) patience: f32,
    /// The largest random amount that is added to the score of each of CONN's orders.
    pub(super) caprice: f32,
}

impl Settings {
    pub(super) fn read(values: &Values) -> Self {
        let real = |name| values.real(name) as f32;
        Self {
            habits: Habits {
                move_odds: real("enemy_move_odds"),
                turn_odds: real("enemy_turn_odds"),
            },
            ping_threshold: real("ping_threshold"),
            fire_threshold: real("fire_threshold"),
            stalking_range: real("stalking_range"),
            stalking_weight: real("stalking_weight"),
            caution: real("caution"),
            aimed_share: real("aimed_share"),
            patience: real("patience"),
            caprice: real("caprice"),
        }
    }
}
