//! The parameters of `pod`: their names, bounds, units and descriptions.
//!
//! The default values are not here. They were found by tuning, and are stored in the crate's
//! `defaults/` folder, in one file for each rule set.

use isnork_snorkeler::{Parameter, Rules, Space, Values};
use std::sync::LazyLock;

/// Generates the struct [`Parameters`] and the function [`declared`] from one list of the
/// real-valued parameters, so that the two cannot disagree.
///
/// Each entry reads `name: kind(bounds), unit, description;`, where `kind` is a constructor of
/// [`Parameter`].
macro_rules! parameters {
    ($($name:ident: $kind:ident($bounds:expr), $unit:literal, $meaning:literal;)*) => {
        /// The values of the numeric parameters, as plain fields that are fast to read.
        #[derive(Clone, Debug)]
        pub struct Parameters {
            $(#[doc = $meaning] pub $name: f32,)*
            /// Spare minutes for the way home, on a board with danger.
            pub return_margin: f32,
        }

        impl Parameters {
            /// Copies the numeric parameters out of `values`.
            pub fn read(values: &Values) -> Self {
                Self {
                    $($name: values.real(stringify!($name)) as f32,)*
                    return_margin: values.integer("return_margin") as f32,
                }
            }
        }

        /// Returns every parameter, with a placeholder for its default value.
        fn declared() -> Vec<Parameter> {
            vec![
                $(
                    Parameter::$kind(stringify!($name), $bounds, *$bounds.start())
                        .unit($unit)
                        .meaning($meaning),
                )*
                Parameter::integer("return_margin", 0..=40, 0)
                    .unit("minutes")
                    .meaning("Spare time that a snorkeler keeps for the way home, on a board with danger"),
                Parameter::choice("convention", &["words", "species"], "words")
                    .meaning("Whether a report is a word that tells which creature is where, or one letter for its species"),
            ]
        }
    };
}

parameters! {
    // What creatures are worth.
    optimism: log_real(0.2..=4.0), "× area seen",
        "How much a snorkeler counts on meeting creatures by chance, and so ignores common species";
    prize_share: log_real(0.02..=1.0), "× own ceiling",
        "How valuable a creature must be for a snorkeler to expect half of the team to come and see it";
    altruism: log_real(0.05..=5.0), "× own gain",
        "How much a snorkeler values the points that each teammate would gain from her finds";

    // Where creatures are.
    diffusion: log_real(0.15..=3.0), "cells² per minute",
        "How fast moving creatures are assumed to spread back into water that has been searched";
    memory: log_real(8.0..=100.0), "minutes",
        "How long a snorkeler remembers a report of an ordinary moving creature";
    prize_memory: log_real(40.0..=480.0), "minutes",
        "How long a snorkeler remembers a report of a very valuable moving creature";

    // The route.
    fixed_weight: log_real(0.4..=3.0), "× value",
        "How much fixed creatures attract a snorkeler, compared with moving ones";
    report_weight: log_real(0.3..=3.0), "× value",
        "How much reported creatures attract a snorkeler's route, compared with undiscovered ones";
    blur: real(0.0..=1.5), "× travel time",
        "How far ahead a snorkeler predicts a reported creature's position when she plans a route";
    crowding: real(0.0..=1.0), "share of value",
        "How strongly a snorkeler avoids searching water that a teammate is nearer to";
    claim_softness: log_real(0.1..=8.0), "× r",
        "How gradual the border is between the water that a snorkeler searches and a teammate's water";
    elbow_room: real(0.0..=2.0), "× r",
        "How far to her own side a snorkeler pretends to be, so that two who swim together split up";
    fan_out: log_real(0.05..=4.0), "bonus at the edge",
        "How strongly each snorkeler prefers her own direction from the boat, early in the dive";
    persistence: real(0.0..=15.0), "minutes",
        "How many minutes of gain a snorkeler gives up to avoid turning her route by a right angle";

    // The choice of a goal.
    chase_delay: log_real(3.0..=100.0), "minutes",
        "Time added to every trip when goals are compared, so that small gains nearby do not always win";
    chase_bar: log_real(0.15..=2.5), "× route's rate",
        "How many points a minute a reported creature must promise before a snorkeler leaves her route";
    chase_spread: log_real(0.1..=10.0), "× r²",
        "How uncertain a reported creature's position can be before going to it is worth only half";
    shadow_gain: log_real(0.02..=10.0), "× value",
        "How keen a snorkeler is to follow a very valuable creature until her teammates have seen it";
    shadow_patience: real(0.0..=24.0), "minutes",
        "How long a snorkeler keeps following a very valuable creature after losing sight of it";
    shadow_gap: real(0.0..=0.8), "× r",
        "Distance at which a snorkeler follows a very valuable creature";
    lurk_gain: real(0.0..=0.8), "× when swimming",
        "How many moving creatures a snorkeler expects to see if she keeps still and lets them pass";

    // Talk.
    repeat_after: log_real(5.0..=30.0), "minutes",
        "How long the team waits before it reports an ordinary moving creature again";

    // The price of time.
    haste: log_real(0.05..=5.0), "× average rate",
        "How much risk a snorkeler accepts to save a minute, given the points that she can still earn";
    urgency: log_real(0.03..=3.0), "× goal's rate",
        "How much more risk a snorkeler accepts to save a minute on the way to a rewarding goal";

    // Danger.
    danger_radius: real(1.5..=5.0), "cells",
        "Distance that a snorkeler prefers to keep from a dangerous moving creature";
    foresight: real(0.5..=1.0), "factor per minute",
        "How much the danger in each later minute counts when a snorkeler plans how to dodge";
    unseen_risk: log_real(0.1..=4.0), "× estimated risk",
        "How much a snorkeler fears stepping next to a dangerous creature that she knows nothing of";
    trail_risk: log_real(0.08..=4.0), "× estimated risk",
        "How much a snorkeler fears an out-of-sight danger that was located in the last 8 minutes";
    rumour_risk: log_real(0.05..=4.0), "× estimated risk",
        "How much a snorkeler fears an out-of-sight danger that was located over 8 minutes ago";
    swarm_risk: log_real(2.5..=12.0), "× penalty × density²",
        "How much a snorkeler fears being surrounded by dangers, under classic rules where the boat is safe";

    // The way home.
    margin_growth: real(0.0..=1.0), "× time to the boat",
        "Extra spare time for a long way home, on a board with many dangerous creatures";
    slack_price: log_real(0.1..=60.0), "× penalty × density",
        "How much risk a snorkeler accepts to save a minute when she is short of time to get home";
    rest_radius: real(0.0..=8.0), "cells",
        "How far from the boat a snorkeler may rest, under standard rules where the boat is not safe";
}

/// The parameters that the tuner searches only when they are named. Their values make almost no
/// difference on the training suite, under either rule set.
const MINOR: &[&str] = &["diffusion", "prize_memory"];

/// Returns `pod`'s parameters, with the default values that were tuned for `rules`.
pub fn space(rules: Rules) -> Space {
    static STANDARD: LazyLock<Space> =
        LazyLock::new(|| space_with_defaults(include_str!("../../defaults/standard.toml")));
    static CLASSIC: LazyLock<Space> =
        LazyLock::new(|| space_with_defaults(include_str!("../../defaults/classic.toml")));

    if rules == Rules::Classic {
        CLASSIC.clone()
    } else {
        STANDARD.clone()
    }
}

/// Returns `pod`'s parameters, with the default values in `file`, the text of a parameter file.
fn space_with_defaults(file: &str) -> Space {
    let parameters = declared().into_iter().map(|parameter| {
        if MINOR.contains(&parameter.name.as_str()) {
            parameter.minor()
        } else {
            parameter
        }
    });
    let space = Space::new(parameters).expect("the declarations are valid");
    let defaults = space.parse(file).expect("the defaults are valid");
    space.with_defaults(&defaults)
}
