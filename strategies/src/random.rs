//! `random`, the strategy that walks at random.

use isnork_snorkeler::{
    Action, Briefing, Direction, Fault, Senses, Snorkeler, Strategy, Team, Values, View,
};
use rand::RngCore;
use rand_chacha::ChaCha8Rng;

/// A strategy whose snorkelers take a uniformly random step whenever they can, and never head home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl Strategy for Random {
    fn name(&self) -> &str {
        "random"
    }

    fn description(&self) -> &str {
        "Takes a uniformly random step whenever it can, and never heads home."
    }

    fn team(&self, _: &Briefing, _: &Values) -> Team {
        Team::new(|seat| RandomWalker { rng: seat.rng() }).with_senses(Senses::Blind)
    }
}

struct RandomWalker {
    rng: ChaCha8Rng,
}

impl Snorkeler for RandomWalker {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        // A random number is drawn only when a step can start. The dive is then the same whether or
        // not the host also asks for an action in the middle of a step.
        if !view.can_step() {
            return Ok(Action::WAIT);
        }
        let step = Direction::North.turned(self.rng.next_u32() as usize);
        Ok(Action::new(Some(step)))
    }
}
