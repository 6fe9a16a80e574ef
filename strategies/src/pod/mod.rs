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
mod steering;
mod talk;

use context::Context;
use diver::Diver;
use isnork_protocol::{Convention, SpeciesLetters};
use isnork_snorkeler::{Briefing, Parameter, ParameterError, Rules, Space, Strategy, Team, Values};
use parameters::Parameters;
use std::rc::Rc;
use std::sync::Arc;
use talk::AfterSoundCheck;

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
        team_with(Context::new(
            briefing,
            Parameters::read(values),
            |figures| {
                let letters =
                    || Arc::new(SpeciesLetters::new(figures, briefing.setting().sight())) as _;
                (values.choice("convention") == "species").then(letters)
            },
        ))
    }
}

impl Pod {
    /// `pod` under another name, with a convention of your own.
    ///
    /// `convention` makes it for each dive, from the briefing and the values. The strategy has
    /// `parameters` beside those of `pod`, which the tuner searches only when they are named.
    pub fn speaking<C: Convention + 'static>(
        name: &'static str,
        parameters: Vec<Parameter>,
        convention: impl Fn(&Briefing, &Values) -> C + Send + Sync + 'static,
    ) -> Result<impl Strategy + 'static, ParameterError> {
        let space = |rules| {
            let usual = parameters::space(rules);
            let usual = usual
                .parameters()
                .iter()
                .filter(|it| it.name != "convention");
            let mark = |it: &Parameter| {
                if parameters.is_empty() {
                    it.clone()
                } else {
                    it.clone().minor()
                }
            };
            Space::new(parameters.iter().cloned().chain(usual.map(mark)))
        };
        Ok(Speaking {
            name,
            spaces: [space(Rules::Standard)?, space(Rules::Classic)?],
            convention: Box::new(move |briefing, values| Arc::new(convention(briefing, values))),
        })
    }
}

type MakeConvention = dyn Fn(&Briefing, &Values) -> Arc<dyn Convention> + Send + Sync;

struct Speaking {
    name: &'static str,
    /// Under the standard rules, and the classic ones.
    spaces: [Space; 2],
    convention: Box<MakeConvention>,
}

impl Strategy for Speaking {
    fn name(&self) -> &str {
        self.name
    }

    fn description(&self) -> &str {
        "pod, with a convention of its own."
    }

    fn revision(&self) -> u32 {
        Pod.revision()
    }

    fn parameters(&self, rules: Rules) -> Space {
        self.spaces[usize::from(rules == Rules::Classic)].clone()
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let own = |_: &_| Some((self.convention)(briefing, values));
        team_with(Context::new(briefing, Parameters::read(values), own))
    }
}

fn team_with(context: Context) -> Team {
    let (convention, tracks) = (
        context.convention.clone(),
        beliefs::tracks::foreseen(&context),
    );
    let context = Rc::new(context);
    let team = Team::new(move |seat| Diver::new(context.clone(), seat.index()));
    if tracks > MAX_TRACKS {
        return team.refusing(format!(
            "pod's snorkelers keep track of at most {MAX_TRACKS} creatures between them, and here \
             they would meet about {tracks}; lower n or r, or use fewer creatures"
        ));
    }
    team.with_convention(Arc::new(AfterSoundCheck(convention)))
}
