use std::sync::Arc;

use creatures::Board;
use isnork_dive::Dive;
use isnork_snorkeler::{Briefing, Setting, Strategy, Team, Values};

use crate::{Error, Observer};

/// What is played, and by whom.
#[derive(Clone)]
pub struct Environment {
    pub(crate) board: Board,
    pub(crate) setting: Setting,
    muted: bool,
    pub(crate) creatures: usize,
    agents: Vec<usize>,
    strategy: Option<(Arc<dyn Strategy>, Values)>,
}

impl Environment {
    /// An environment with an agent in every seat.
    pub fn new(board: Board, setting: Setting) -> Self {
        Self {
            board,
            setting,
            muted: false,
            creatures: Observer::DEFAULT_CREATURES,
            agents: (0..setting.n()).collect(),
            strategy: None,
        }
    }

    /// Sets whether every letter is dropped.
    #[must_use]
    pub fn muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// Sets how many creatures an observation lists.
    #[must_use]
    pub fn listing(self, creatures: usize) -> Self {
        Self { creatures, ..self }
    }

    /// Gives these seats to a strategy, and the rest to agents.
    pub fn with_teammates(
        mut self,
        strategy: Arc<dyn Strategy>,
        values: Values,
        seats: &[usize],
    ) -> Result<Self, Error> {
        let n = self.setting.n();
        if let Some(&seat) = seats.iter().find(|&&seat| seat >= n) {
            return Err(Error::Seat { seat, n });
        }
        self.agents = (0..n).filter(|seat| !seats.contains(seat)).collect();
        if self.agents.is_empty() {
            return Err(Error::NoAgents);
        }
        self.strategy = Some((strategy, values));
        Ok(self)
    }

    /// The agents' seats, in order.
    pub fn agents(&self) -> &[usize] {
        &self.agents
    }

    /// The name of each number in an observation.
    pub fn feature_names(&self) -> Result<Vec<String>, Error> {
        Ok(self.any_observer()?.names())
    }

    /// An observer with the layout that all its dives share.
    pub(crate) fn any_observer(&self) -> Result<Observer, Error> {
        let briefing = Briefing::new(self.setting, self.board.clone());
        Observer::new(&briefing, self.creatures)
    }

    pub(crate) fn dive(&self, seed: u64) -> Dive {
        Dive::new(&self.board, self.setting, seed).muted(self.muted)
    }

    pub(crate) fn teammates(&self, briefing: &Briefing) -> Option<Team> {
        let (strategy, values) = self.strategy.as_ref()?;
        Some(strategy.team(briefing, &values.resolve(&briefing.features())))
    }

    /// A few words for a replay.
    pub(crate) fn facts(&self) -> Vec<String> {
        let mut facts = Vec::new();
        if let Some((strategy, _)) = &self.strategy {
            let seats: Vec<String> = self.agents.iter().map(usize::to_string).collect();
            facts.push(format!(
                "agents in seats {}, and {} in the rest",
                seats.join(", "),
                strategy.name()
            ));
        }
        if self.muted {
            facts.push("muted".to_owned());
        }
        facts
    }
}
