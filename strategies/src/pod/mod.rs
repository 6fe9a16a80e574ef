//! The strongest built-in player. `docs/pod.md` describes it as a whole.
//!
//! Each minute a diver listens and looks ([`tracks`]) and says what is worth saying ([`talk`]).
//! When free to step she picks the goal with the most happiness per minute ([`goal`]), and the
//! step that gets her there at the least cost in time and danger ([`steering`]).

mod blocks;
mod costs;
mod coverage;
mod danger;
mod diver;
mod dodge;
mod evasion;
mod goal;
mod hazards;
mod knobs;
mod lanes;
mod lore;
mod prospects;
mod route;
mod steering;
mod talk;
mod tracks;
mod worth;

use diver::Diver;
use isnork_snorkeler::{Briefing, Rules, Space, Strategy, Team, Values};
use knobs::Knobs;
use lore::Lore;
use std::rc::Rc;

/// Spreads out to search, calls the others to what it finds, dodges danger and comes home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pod;

impl Strategy for Pod {
    fn name(&self) -> &str {
        "pod"
    }

    fn description(&self) -> &str {
        "Spreads out to search, calls the others to what it finds, dodges danger and comes home."
    }

    fn parameters(&self, rules: Rules) -> Space {
        knobs::space(rules)
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let lore = Rc::new(Lore::new(briefing, Knobs::read(values)));
        let convention = lore.convention.clone();
        Team::new(move |seat| Diver::new(lore.clone(), seat.index())).with_convention(convention)
    }
}
