//! Plays several episodes in lockstep.

use isnork_dive::Outcome;
use isnork_snorkeler::{Action, LAST_MINUTE};

use crate::episode::Episode;
use crate::{ACTIONS, Environment, Error, Observations, Observer, action};

/// A set of episodes that advance together. Each episode is a dive in its own ocean, and ends after
/// [`LAST_MINUTE`] calls to [`Self::step`].
///
/// Actions, observations and rewards are flat lists. They hold all the agents of the first ocean,
/// in seat order, then all the agents of the second ocean, and so on.
pub struct Batch {
    environment: Environment,
    /// An observer that is used only for the size of an observation. Each episode has its own.
    layout: Observer,
    episodes: Vec<Episode>,
    /// The outcome of each episode. The list is empty until the episodes end.
    outcomes: Vec<Outcome>,
    /// Whether the episodes have ended, or one of them has failed.
    is_over: bool,
}

impl Batch {
    /// The limit on a batch's estimated memory use, in bytes. The estimate covers its oceans,
    /// histories and observations.
    pub const MAX_BYTES: u64 = 8 << 30;

    /// Starts a batch of `oceans` dives, with consecutive seeds from `first_seed` on.
    ///
    /// # Errors
    ///
    /// Returns an error if `oceans` is 0, if the batch would exceed [`Self::MAX_BYTES`], if an
    /// observation would list too many creatures, or if the teammates' strategy refuses the dive.
    pub fn new(environment: &Environment, first_seed: u64, oceans: usize) -> Result<Self, Error> {
        let layout = environment.any_observer()?;
        let most = (Self::MAX_BYTES / bytes_per_ocean(environment, &layout)) as usize;
        if !(1..=most).contains(&oceans) {
            return Err(Error::Oceans {
                given: oceans,
                most,
            });
        }

        let episodes = (0..oceans as u64)
            .map(|ocean| Episode::new(environment, first_seed.wrapping_add(ocean)))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            environment: environment.clone(),
            layout,
            episodes,
            outcomes: Vec::new(),
            is_over: false,
        })
    }

    /// Returns every agent's observation of the current minute.
    pub fn observe(&mut self) -> Observations {
        let agents = self.environment.agents();
        let mut observations = self
            .layout
            .with_capacity_for(self.episodes.len() * agents.len());
        for episode in &mut self.episodes {
            episode.observe(agents, &mut observations);
        }
        observations
    }

    /// Plays one minute with a [numbered action](action()) for each agent, and returns each agent's
    /// reward.
    ///
    /// An agent's reward is the change in her own score, plus an equal part of the change in the
    /// scores of the teammates that a strategy plays. The first step's rewards include the points
    /// from minute 0, and the last step's include the rescue penalties. All the rewards of an
    /// episode therefore add up to the team's score.
    ///
    /// # Errors
    ///
    /// Returns an error, and changes nothing, if the batch is over or `actions` is invalid. If a
    /// teammate fails, the error also ends the batch.
    pub fn step(&mut self, actions: &[i64]) -> Result<Vec<f64>, Error> {
        let agents = self.environment.agents();
        if self.is_over {
            return Err(Error::Over);
        }
        let due = self.episodes.len() * agents.len();
        if actions.len() != due {
            return Err(Error::ActionCount {
                given: actions.len(),
                due,
            });
        }
        let actions: Vec<Action> = actions
            .iter()
            .map(|&number| action(number))
            .collect::<Result<_, _>>()?;

        let mut rewards = Vec::with_capacity(due);
        // An error in the loop would leave the episodes in different minutes, so the batch counts
        // as over until the loop has finished.
        self.is_over = true;
        for (episode, actions) in self.episodes.iter_mut().zip(actions.chunks(agents.len())) {
            if let Some(outcome) = episode.step(agents, actions, &mut rewards)? {
                self.outcomes.push(outcome);
            }
        }
        self.is_over = !self.outcomes.is_empty();
        Ok(rewards)
    }

    /// Returns the outcome of each dive, or `None` if the dives have not reached their end.
    pub fn outcomes(&self) -> Option<&[Outcome]> {
        if self.outcomes.len() == self.episodes.len() {
            Some(&self.outcomes)
        } else {
            None
        }
    }

    /// Returns an HTML page that replays the dive with index `ocean`.
    ///
    /// # Errors
    ///
    /// Returns an error if the batch has no such dive, or if the dives have not ended.
    pub fn replay(&self, ocean: usize, title: &str) -> Result<String, Error> {
        let episode = self.episodes.get(ocean).ok_or(Error::Ocean(ocean))?;
        if self.outcomes().is_none() {
            return Err(Error::Unfinished);
        }
        episode.replay(&self.environment, title)
    }
}

/// Estimates the memory that one episode needs, in bytes.
fn bytes_per_ocean(environment: &Environment, layout: &Observer) -> u64 {
    /// The bytes that one snorkeler's cell, letter and action take for one minute.
    const BYTES_PER_SEAT_MINUTE: u64 = 12;

    let species = environment.board.species();
    let creatures: u64 = species
        .iter()
        .map(|species| u64::from(species.max_count))
        .sum();
    let minutes = u64::from(LAST_MINUTE);

    // The ocean stores a byte for each creature in each minute.
    let ocean_bytes = minutes * creatures;
    let observation_bytes = (layout.width() * size_of::<f32>() + ACTIONS) as u64;
    // Scoring takes up to two bytes for each pair of snorkeler and creature.
    let seat_bytes = minutes * BYTES_PER_SEAT_MINUTE + observation_bytes + 2 * creatures;
    ocean_bytes + environment.setting.n() as u64 * seat_bytes
}
