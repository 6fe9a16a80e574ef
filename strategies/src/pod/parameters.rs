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
                    .meaning("Time kept in hand for the way home, where there is danger"),
                Parameter::choice("convention", &["words", "species"], "words")
                    .meaning("Words with individual and position, or one letter per species"),
            ]
        }
    };
}

parameters! {
    // What creatures are worth.
    optimism: log_real(0.2..=4.0), "× swept area",
        "How many of a species she expects to meet without trying";
    prize_share: log_real(0.02..=1.0), "× ceiling",
        "Worth at which half of the team would come to a creature";
    altruism: log_real(0.05..=5.0), "× own gain",
        "Weight of each teammate's gain from her finding a creature";

    // Where creatures are.
    diffusion: log_real(0.15..=3.0), "cells² per minute",
        "How fast moving creatures refill water that was seen";
    memory: log_real(8.0..=100.0), "minutes",
        "How long a report of a moving creature is kept";
    prize_memory: log_real(40.0..=480.0), "minutes",
        "The same for a prize";

    // The route.
    fixed_weight: log_real(0.4..=3.0), "× worth",
        "Weight of fixed creatures against moving ones";
    report_weight: log_real(0.3..=3.0), "× worth",
        "Weight of reported creatures against unknown ones";
    blur: real(0.0..=1.5), "× travel time",
        "How much a report will have aged when she gets there";
    crowding: real(0.0..=1.0), "share",
        "Discount on water that a teammate is nearer to";
    claim_softness: log_real(0.1..=8.0), "× r",
        "Lead over her at which a teammate's claim is half as strong again";
    elbow_room: real(0.0..=2.0), "× r",
        "Shift along each diver's own bearing when comparing who is nearer";
    fan_out: log_real(0.05..=4.0), "share at the wall",
        "Early preference for water along her own bearing";
    persistence: real(0.0..=15.0), "minutes",
        "Gain that she gives up rather than turn a right angle";

    // The choice of a goal.
    chase_delay: log_real(3.0..=100.0), "minutes",
        "Time added to every trip, so that near and small does not always win";
    chase_bar: log_real(0.15..=2.5), "× exploring's rate",
        "Rate at which she leaves her route for a reported creature";
    chase_spread: log_real(0.1..=10.0), "× r²",
        "Uncertainty of place that halves a report's worth";
    shadow_gain: log_real(0.02..=10.0), "× worth",
        "Weight of following a prize for those who have not seen it";
    shadow_patience: real(0.0..=24.0), "minutes",
        "How long she follows a prize that she has lost sight of";
    shadow_gap: real(0.0..=0.8), "× r",
        "Distance at which she follows a prize";
    lurk_gain: real(0.0..=0.8), "× swimming's",
        "Moving creatures that she expects to see by keeping still";

    // Talk.
    repeat_after: log_real(5.0..=30.0), "minutes",
        "Time before a moving creature that is no prize is announced again";

    // The price of time.
    haste: log_real(0.05..=5.0), "× average rate",
        "Price of a minute, from what is left to earn";
    urgency: log_real(0.03..=3.0), "× goal's rate",
        "Price of a minute, from the goal in hand";

    // Danger.
    danger_radius: real(1.5..=5.0), "cells",
        "Distance that she likes to keep from a moving danger";
    foresight: real(0.5..=1.0), "per minute",
        "Weight of a later minute's danger, which she may yet dodge";
    unseen_risk: log_real(0.1..=4.0), "× computed risk",
        "Fear of stepping next to a danger that she knows nothing of";
    trail_risk: log_real(0.08..=4.0), "× computed risk",
        "Fear of a danger that was seen or reported in the last minutes";
    rumour_risk: log_real(0.05..=4.0), "× computed risk",
        "Fear of a danger that was seen or reported before that";
    swarm_risk: log_real(2.5..=12.0), "× penalty × density²",
        "Cost of a minute away from a boat that shelters, from being hemmed in";

    // The way home.
    margin_growth: real(0.0..=1.0), "× time home",
        "Time kept in hand beyond the return margin, in a swarm";
    slack_price: log_real(0.1..=60.0), "× penalty × density",
        "Price of a minute when there is little time to get home";
    rest_radius: real(0.0..=8.0), "cells",
        "Room that she takes round a boat that gives no shelter";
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
