//! `pod` with a convention that the user supplies.

use crate::pod::context::{Context, ConventionChoice};
use crate::pod::parameters::{self, Parameters};
use crate::pod::{Pod, team_with};
use isnork_protocol::Convention;
use isnork_snorkeler::{Briefing, Parameter, ParameterError, Rules, Space, Strategy, Team, Values};
use std::sync::Arc;

impl Pod {
    /// Returns a strategy called `name` that plays like `pod`, but uses your own convention to turn
    /// reports into letters.
    ///
    /// The function `convention` is called for each dive, to build the convention from the briefing
    /// and the parameter values.
    ///
    /// `parameters` declares the convention's own parameters. The strategy also has all of `pod`'s
    /// parameters except `convention`. If you declare any parameters, the tuner searches yours by
    /// default, and searches `pod`'s only when they are named.
    ///
    /// # Errors
    ///
    /// Fails if one of `parameters` is invalid, or has a name that is already taken.
    pub fn speaking<C: Convention + 'static>(
        name: &'static str,
        parameters: Vec<Parameter>,
        convention: impl Fn(&Briefing, &Values) -> C + Send + Sync + 'static,
    ) -> Result<impl Strategy + 'static, ParameterError> {
        Ok(Speaking {
            name,
            standard_space: combined_space(&parameters, Rules::Standard)?,
            classic_space: combined_space(&parameters, Rules::Classic)?,
            convention: Box::new(move |briefing, values| Arc::new(convention(briefing, values))),
        })
    }
}

/// Returns the space of a convention's `own` parameters, followed by `pod`'s.
fn combined_space(own: &[Parameter], rules: Rules) -> Result<Space, ParameterError> {
    let mut combined = own.to_vec();
    for parameter in parameters::space(rules).parameters() {
        if parameter.name == "convention" {
            continue;
        }
        if own.is_empty() {
            combined.push(parameter.clone());
        } else {
            combined.push(parameter.clone().minor());
        }
    }
    Space::new(combined)
}

/// A function that builds the convention for one dive.
type MakeConvention = dyn Fn(&Briefing, &Values) -> Arc<dyn Convention> + Send + Sync;

/// The strategy that [`Pod::speaking`] returns.
struct Speaking {
    name: &'static str,
    standard_space: Space,
    classic_space: Space,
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
        if rules == Rules::Classic {
            self.classic_space.clone()
        } else {
            self.standard_space.clone()
        }
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let convention = ConventionChoice::Custom((self.convention)(briefing, values));
        team_with(Context::new(briefing, Parameters::read(values), convention))
    }
}
