use isnork_dive::Outcome;
use isnork_snorkeler::LAST_MINUTE;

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
            let given = oceans;
            return Err(Error::Oceans { given, most });
        }
        let start = |ocean| Episode::new(environment, first_seed.wrapping_add(ocean as u64));
        Ok(Self {
            environment: environment.clone(),
            layout,
            episodes: (0..oceans).map(start).collect::<Result<_, _>>()?,
            outcomes: Vec::new(),
            is_over: false,
        })
    }

    /// What each agent knows now.
    pub fn observe(&mut self) -> Observations {
        let agents = self.environment.agents();
        let mut observations = self.layout.room_for(self.episodes.len() * agents.len());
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
        let (given, due) = (actions.len(), self.episodes.len() * agents.len());
        if self.is_over {
            return Err(Error::Over);
        } else if given != due {
            return Err(Error::ActionCount { given, due });
        }
        let actions = actions.iter().map(|&number| action(number));
        let actions = actions.collect::<Result<Vec<_>, _>>()?;
        let mut rewards = Vec::with_capacity(due);
        // A failure leaves the oceans in different minutes.
        self.is_over = true;
        for (episode, actions) in self.episodes.iter_mut().zip(actions.chunks(agents.len())) {
            let outcome = episode.step(agents, actions, &mut rewards)?;
            self.outcomes.extend(outcome);
        }
        self.is_over = !self.outcomes.is_empty();
        Ok(rewards)
    }

    /// How each dive went, once they have ended.
    pub fn outcomes(&self) -> Option<&[Outcome]> {
        (self.outcomes.len() == self.episodes.len()).then_some(&self.outcomes)
    }

    /// The HTML page that replays one finished dive.
    pub fn replay(&self, ocean: usize, title: &str) -> Result<String, Error> {
        let episode = self.episodes.get(ocean).ok_or(Error::Ocean(ocean))?;
        self.outcomes().ok_or(Error::Unfinished)?;
        episode.replay(&self.environment, title)
    }
}

fn bytes_per_ocean(environment: &Environment, layout: &Observer) -> u64 {
    /// A cell, a letter and an order.
    const SEAT_MINUTE: u64 = 12;
    let species = environment.board.species().iter();
    let creatures: u64 = species.map(|it| u64::from(it.max_count)).sum();
    let observation = (layout.width() * size_of::<f32>() + ACTIONS) as u64;
    let minutes = u64::from(LAST_MINUTE);
    let seat = minutes * SEAT_MINUTE + observation + 2 * creatures;
    minutes * creatures + environment.setting.n() as u64 * seat
}
