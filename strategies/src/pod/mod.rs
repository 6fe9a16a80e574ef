//! `pod`, the strongest built-in player.
//!
//! # The idea
//!
//! `pod` puts a price, in points of happiness, on everything: on a creature that has not been seen
//! yet, on a minute of time, and on the risk of a penalty. Each snorkeler, called a *diver* here,
//! then does whatever promises the most happiness per minute. Nobody leads the team. The divers
//! cooperate because each one reports her finds, and leaves to a teammate the water that the
//! teammate is nearer to.
//!
//! # One minute
//!
//! [`diver`] runs these stages in order, and is the file to read next.
//!
//! 1. **Observe.** The diver reads her teammates' reports and looks around. She updates her
//!    [`beliefs`] about where the creatures are and what each species is still worth to her.
//! 2. **Speak.** She presses the next letter of her most valuable report ([`talk`]).
//! 3. **Choose a goal,** unless she is in the middle of a step. She draws a map of expected
//!    happiness and plans a route across it. She then compares that route with the alternatives,
//!    such as going to a reported creature or resting ([`goals`]).
//! 4. **Choose a step** towards the goal ([`steering`]). She takes the step that costs least in
//!    time and in [`danger`], among the steps that leave her time to get [`home`].
//!
//! The other modules support those stages:
//!
//! | Module | Job |
//! |---|---|
//! | [`parameters`] | Declares the values that the tuner can change. |
//! | [`context`] | Holds what follows from the briefing alone, computed once for the team. |
//! | [`effort`] | Decides how often a diver plans and talks, which trades score for speed. |
//! | [`geometry`] | Measures distances and travel times. |
//! | [`kernels`] | Holds the inner loops, which use SIMD instructions. |
//! | [`speaking`] | Lets a user give `pod` another convention for its letters. |
//!
//! # Terms
//!
//! | Term | Meaning |
//! |---|---|
//! | squad | The divers who listen to each other. Up to 32 divers form a single squad. |
//! | track | What a diver knows about one individual creature. |
//! | lead | A creature whose position a diver roughly knows, and that has not been scored for her. |
//! | prize | A creature so valuable that teammates are likely to swim over and see it. |
//! | block | A square of cells, about a third as wide as a diver's field of view. Maps hold one number per block. |
//! | hazard | A dangerous creature that is fixed. |
//! | mover | A dangerous creature that moves. |
//! | duel | The problem of dodging a single mover, which is solved in advance and stored in tables. |
//! | shelter | The boat's cell under the `classic` rules, where nothing is scored and no danger applies. |
//! | outing | A step off the sheltering boat and straight back. |
//!
//! # Changing the code
//!
//! A seed must give the same dive on every processor. The last bit of a floating-point sum can
//! decide between two steps, so even reordering a sum can change how `pod` plays. Whenever its play
//! changes, raise the number that [`Pod::revision`] returns, so that saved runs do not mix the two
//! versions.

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

/// The most tracks, which each record one diver's knowledge of one creature, that a whole team may
/// hold. This many take about a gigabyte of memory.
const MAX_TRACKS: usize = 20_000_000;

/// The strongest built-in strategy. Its snorkelers spread out to search, call each other to what
/// they find, dodge danger and come home in time.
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

/// Returns a team of divers who share `context`. The team refuses to play if its tracks would need
/// too much memory.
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
