//! `idle`, the strategy that does nothing.

use isnork_snorkeler::{Action, Briefing, Fault, Senses, Snorkeler, Strategy, Team, Values, View};

/// A strategy whose snorkelers stay on the boat. It is a baseline to compare other strategies with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Idle;

impl Strategy for Idle {
    fn name(&self) -> &str {
        "idle"
    }

    fn description(&self) -> &str {
        "Stays on the boat."
    }

    fn team(&self, _: &Briefing, _: &Values) -> Team {
        Team::new(|_| Idler).with_senses(Senses::Blind)
    }
}

struct Idler;

impl Snorkeler for Idler {
    fn act(&mut self, _: &View) -> Result<Action, Fault> {
        Ok(Action::WAIT)
    }
}
