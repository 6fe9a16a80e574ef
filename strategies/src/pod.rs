use crate::Sweep;
use isnork_snorkeler::{Briefing, Rules, Space, Strategy, Team, Values};

/// Explores, avoids danger and comes home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pod;

impl Strategy for Pod {
    fn name(&self) -> &str {
        "pod"
    }

    fn parameters(&self, rules: Rules) -> Space {
        Sweep.parameters(rules)
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        Sweep.team(briefing, values)
    }
}
