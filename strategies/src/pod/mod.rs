//! The strongest built-in player.
//!
//! Each minute a diver listens and looks ([`beliefs`]) and says what is worth saying ([`talk`]).
//! When free to step she picks the goal with the most happiness per minute ([`goals`]), and the
//! step that gets her there ([`steering`]) at the least cost in time and [`danger`], within reach
//! of [`home`]. The loops that use vector instructions are in [`kernels`].

mod beliefs;
mod context;
mod danger;
mod diver;
mod effort;
mod geometry;
mod goals;
mod home;
mod kernels;
mod parameters;
mod speaking;
mod steering;
mod talk;

use context::{Context, ConventionChoice};
use diver::Diver;
use isnork_snorkeler::{Briefing, Rules, Space, Strategy, Team, Values};
use parameters::Parameters;
use std::rc::Rc;
use std::sync::Arc;
use talk::AfterTestLetter;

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

    fn revision(&self) -> u32 {
        2
    }

    fn parameters(&self, rules: Rules) -> Space {
        parameters::space(rules)
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let convention = if values.choice("convention") == "species" {
            ConventionChoice::SpeciesLetters
        } else {
            ConventionChoice::Words
        };
        team_with(Context::new(briefing, Parameters::read(values), convention))
    }
}

fn team_with(context: Context) -> Team {
    let convention = context.convention.clone();
    let tracks = beliefs::tracks::expected_count(&context);
    let context = Rc::new(context);

    let team = Team::new(move |seat| Diver::new(context.clone(), seat.index()));
    if tracks > MAX_TRACKS {
        return team.refusing(format!(
            "pod's snorkelers keep track of at most {MAX_TRACKS} creatures between them, and here \
             they would meet about {tracks}; lower n or r, or use fewer creatures"
        ));
    }
    team.with_convention(Arc::new(AfterTestLetter(convention)))
}
