//! The description of what a batch of episodes plays, and who plays it.

use std::sync::Arc;

use creatures::Board;
use isnork_dive::Dive;
use isnork_snorkeler::{Briefing, Setting, Strategy, Team, Values};

use crate::{Error, Observer};

/// The configuration of a reinforcement-learning task: a board, a setting, and which snorkelers are
/// played by learning agents and which by a fixed strategy. A *seat* is a snorkeler's index in the
/// team.
#[derive(Clone)]
pub struct Environment {
    pub(crate) board: Board,
    pub(crate) setting: Setting,
    muted: bool,
    /// The number of creatures that an observation lists.
    pub(crate) creatures: usize,
    /// The indices of the snorkelers that learning agents play, in increasing order.
    agents: Vec<usize>,
    /// The strategy that plays the snorkelers who are not agents, with its parameter values.
    strategy: Option<(Arc<dyn Strategy>, Values)>,
}

impl Environment {
    /// Returns an environment in which every snorkeler is an agent.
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

    /// Sets whether the iSnork is muted. A muted iSnork discards every letter.
    #[must_use]
    pub fn muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// Sets how many of the nearest creatures an observation lists. The default is
    /// [`Observer::DEFAULT_CREATURES`].
    #[must_use]
    pub fn listing(self, creatures: usize) -> Self {
        Self { creatures, ..self }
    }

    /// Lets `strategy` play the given seats with the parameter values `values`. Agents play the
    /// other seats.
    ///
    /// # Errors
    ///
    /// Returns an error if a seat is outside the team, or if no seat is left for an agent.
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

    /// Returns the indices of the snorkelers that learning agents play, in increasing order.
    pub fn agents(&self) -> &[usize] {
        &self.agents
    }

    /// Returns the name of each number in an observation.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Creatures`] if an observation would list too many creatures.
    pub fn feature_names(&self) -> Result<Vec<String>, Error> {
        Ok(self.any_observer()?.names())
    }

    /// Returns an observer whose observations have the same layout as those of every dive in this
    /// environment.
    pub(crate) fn any_observer(&self) -> Result<Observer, Error> {
        let briefing = Briefing::new(self.setting, self.board.clone());
        Observer::new(&briefing, self.creatures)
    }

    /// Generates the dive for `seed`.
    pub(crate) fn dive(&self, seed: u64) -> Dive {
        Dive::new(&self.board, self.setting, seed).muted(self.muted)
    }

    /// Creates the strategy's team for one dive. Returns `None` if the environment has no strategy.
    pub(crate) fn teammates(&self, briefing: &Briefing) -> Option<Team> {
        let (strategy, values) = self.strategy.as_ref()?;
        Some(strategy.team(briefing, &values.resolve(&briefing.features())))
    }

    /// Returns short phrases that describe this environment on a replay page.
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
