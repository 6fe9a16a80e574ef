//! The parameters, declared once.

use isnork_snorkeler::{Parameter, Rules, Space, Values};

macro_rules! knobs {
    ($($name:ident: $kind:ident($bounds:expr, $default:expr), $unit:literal, $meaning:literal;)*) => {
        #[derive(Clone, Debug)]
        pub(super) struct Knobs {
            $(#[doc = $meaning] pub(super) $name: f32,)*
            pub(super) return_margin: f32,
            pub(super) spells_words: bool,
        }

        impl Knobs {
            pub(super) fn read(values: &Values) -> Self {
                Self {
                    $($name: values.real(stringify!($name)) as f32,)*
                    return_margin: values.integer("return_margin") as f32,
                    spells_words: values.choice("convention") == "words",
                }
            }
        }

        fn declared() -> Vec<Parameter> {
            vec![
                $(Parameter::$kind(stringify!($name), $bounds, $default).unit($unit).meaning($meaning),)*
                Parameter::integer("return_margin", 0..=60, 8)
                    .unit("minutes")
                    .meaning("Time kept in hand for the way home, where there is danger"),
                Parameter::choice("convention", &["words", "species"], "words")
                    .meaning("Words with individual and position, or one letter per species"),
            ]
        }
    };
}

knobs! {
    optimism: log_real(0.2..=5.0, 1.0), "", "x";
    prize_share: log_real(0.01..=1.0, 0.15), "", "x";
    altruism: log_real(0.02..=3.0, 0.4), "", "x";
    trust: real(0.0..=1.0, 0.85), "", "x";
    diffusion: log_real(0.1..=3.0, 0.7), "", "x";
    memory: log_real(10.0..=200.0, 40.0), "", "x";
    prize_memory: log_real(20.0..=400.0, 120.0), "", "x";
    fixed_weight: log_real(0.3..=3.0, 1.0), "", "x";
    report_weight: log_real(0.3..=3.0, 1.0), "", "x";
    blur: real(0.0..=1.5, 0.5), "", "x";
    crowding: real(0.0..=1.0, 0.8), "", "x";
    claim_softness: log_real(0.1..=8.0, 0.8), "", "x";
    fan_out: log_real(0.05..=6.0, 1.0), "", "x";
    fan_out_time: log_real(5.0..=500.0, 60.0), "", "x";
    elbow_room: real(0.0..=3.0, 1.0), "", "x";
    foresight: real(0.3..=1.0, 0.75), "", "x";
    outward: real(0.0..=2.0, 0.3), "", "x";
    persistence: real(0.0..=20.0, 4.0), "", "x";
    diagonal: real(0.7..=1.3, 1.0), "", "x";
    chase_delay: log_real(2.0..=150.0, 25.0), "", "x";
    chase_bar: log_real(0.2..=3.0, 0.7), "", "x";
    detour_bar: log_real(0.2..=5.0, 1.0), "", "x";
    chase_spread: log_real(0.1..=10.0, 1.0), "", "x";
    lead: real(0.0..=1.5, 1.0), "", "x";
    shadow_gain: log_real(0.02..=10.0, 0.5), "", "x";
    shadow_danger: log_real(0.02..=3.0, 0.7), "", "x";
    shadow_patience: real(0.0..=30.0, 8.0), "", "x";
    shadow_gap: real(0.0..=1.0, 0.4), "", "x";
    lurk_gain: real(0.0..=1.5, 0.55), "", "x";
    talk_bar: log_real(0.01..=0.9, 0.1), "", "x";
    repeat_after: log_real(3.0..=60.0, 12.0), "", "x";
    haste: log_real(0.05..=10.0, 1.0), "", "x";
    urgency: log_real(0.02..=3.0, 0.3), "", "x";
    danger_radius: real(1.5..=6.0, 3.2), "", "x";
    unease: log_real(0.0003..=0.3, 0.005), "", "x";
    wariness: log_real(0.02..=5.0, 0.5), "", "x";
    unseen_risk: log_real(0.1..=5.0, 1.0), "", "x";
    rumour_risk: log_real(0.02..=5.0, 0.5), "", "x";
    swarm_risk: log_real(0.01..=10.0, 0.3), "", "x";
    margin_growth: real(0.0..=1.5, 0.3), "", "x";
    slack_price: log_real(0.05..=100.0, 2.0), "", "x";
    small_talk: log_real(0.005..=1.0, 0.08), "", "x";
    replan: real(1.0..=6.0, 3.0), "", "x";
    trail_risk: log_real(0.05..=5.0, 1.0), "", "x";
    chase_margin: real(0.0..=3.0, 1.0), "", "x";
    look_gap: real(1.0..=6.0, 3.6), "", "x";
    rivals_gap: real(0.0..=40.0, 14.0), "", "x";
    rest_out: real(0.0..=1.0, 0.0), "", "x";
    rest_radius: real(0.0..=12.0, 4.0), "", "x";
}

pub(super) fn space(_rules: Rules) -> Space {
    Space::new(declared()).expect("the declarations are valid")
}
