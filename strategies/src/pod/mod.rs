//! The strongest built-in player.
//!
//! Each minute a diver listens and looks ([`tracks`]) and says what is worth saying ([`talk`]).
//! When free to step she picks the goal with the most happiness per minute ([`goal`]), and the
//! step that gets her there at the least cost in time and danger ([`steering`]).

mod action;
mod blocks;
mod costs;
mod course;
mod coverage;
mod danger;
mod diver;
mod dodge;
mod duel;
mod evasion;
mod goal;
mod hazards;
mod knobs;
mod lanes;
mod lore;
mod point;
mod prospects;
mod route;
mod steering;
mod talk;
mod track;
mod tracks;
mod worth;

use diver::Diver;
use isnork_snorkeler::{Briefing, Rules, Space, Strategy, Team, Values};
use knobs::Knobs;
use lore::Lore;
use std::rc::Rc;

#[cfg(test)]
mod tests;

/// This many take about a gigabyte.
const MAX_TRACKS: usize = 20_000_000;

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
        team_with(Lore::new(briefing, Knobs::read(values)))
    }
}

fn team_with(lore: Lore) -> Team {
    let (convention, tracks) = (lore.convention.clone(), tracks::foreseen(&lore));
    let lore = Rc::new(lore);
    let team = Team::new(move |seat| Diver::new(lore.clone(), seat.index()));
    if tracks > MAX_TRACKS {
        return team.refusing(format!(
            "pod's snorkelers keep track of at most {MAX_TRACKS} creatures between them, and here \
             they would meet about {tracks}; lower n or r, or use fewer creatures"
        ));
    }
    team.with_convention(convention)
}
