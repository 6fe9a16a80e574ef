use crate::pod::context::{Context, ConventionChoice};
use crate::pod::parameters::{self, Parameters};
use crate::pod::{Pod, team_with};
use isnork_protocol::Convention;
use isnork_snorkeler::{Briefing, Parameter, ParameterError, Rules, Space, Strategy, Team, Values};
use std::sync::Arc;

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
        Ok(Speaking {
            name,
            standard_space: combined_space(&parameters, Rules::Standard)?,
            classic_space: combined_space(&parameters, Rules::Classic)?,
            convention: Box::new(move |briefing, values| Arc::new(convention(briefing, values))),
        })
    }
}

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

type MakeConvention = dyn Fn(&Briefing, &Values) -> Arc<dyn Convention> + Send + Sync;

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
