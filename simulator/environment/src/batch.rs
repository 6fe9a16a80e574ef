use isnork_dive::Outcome;
use isnork_snorkeler::{Action, LAST_MINUTE};

use crate::episode::Episode;
use crate::{ACTIONS, Environment, Error, Observations, Observer, action};

/// Episodes that start together, and all end after [`LAST_MINUTE`] steps.
///
/// Its lists go ocean by ocean, and within an ocean agent by agent.
pub struct Batch {
    environment: Environment,
    layout: Observer,
    episodes: Vec<Episode>,
    outcomes: Vec<Outcome>,
    is_over: bool,
}

impl Batch {
    /// About the most memory that a batch's oceans, histories and observations may take.
    pub const MAX_BYTES: u64 = 8 << 30;

    /// Starts the dives of `oceans` seeds, from `first_seed` on.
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

    /// What each agent knows now.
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

    /// Plays one minute with these [numbered actions](action), and gives the rewards.
    ///
    /// An agent gets the change in her own score, and an equal part of that in the strategy's
    /// seats. Minute 0 counts towards the first step, and rescues towards the last.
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

    /// How each dive went, once they have ended.
    pub fn outcomes(&self) -> Option<&[Outcome]> {
        if self.outcomes.len() == self.episodes.len() {
            Some(&self.outcomes)
        } else {
            None
        }
    }

    /// The HTML page that replays one finished dive.
    pub fn replay(&self, ocean: usize, title: &str) -> Result<String, Error> {
        let episode = self.episodes.get(ocean).ok_or(Error::Ocean(ocean))?;
        if self.outcomes().is_none() {
            return Err(Error::Unfinished);
        }
        episode.replay(&self.environment, title)
    }
}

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
