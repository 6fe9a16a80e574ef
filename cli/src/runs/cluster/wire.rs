//! What `isnork worker` reads and writes, as lines of JSON. It reads a [`Setup`] and then
//! [`Batch`]es, and writes one [`Reply`], to the last of them. Both ends are the same version, so
//! only `Setup::version` and `Reply::Refused` have to keep their form.

use std::sync::Arc;

use isnork_parameters::{Space, Value};
use isnork_tournament::run::Job;
use isnork_tournament::{Candidate, Trial};
use serde::{Deserialize, Serialize};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub version: String,
    pub game: String,
    pub recipe: String,
}

impl Setup {
    pub fn new(game: &str, recipe: &str) -> Self {
        Self {
            version: VERSION.to_owned(),
            game: game.to_owned(),
            recipe: recipe.to_owned(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    spaces: Vec<Space>,
    line_ups: Vec<Vec<Player>>,
    /// The line-up's index, the scenario and the seed.
    jobs: Vec<(usize, usize, u64)>,
    /// For a probe, the values that its one trial must give; any will do for a `None`.
    pub expected: Vec<Option<f64>>,
}

#[derive(Serialize, Deserialize)]
struct Player {
    label: String,
    strategy: String,
    space: usize,
    values: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Trials(Vec<Trial>),
    Refused(String),
}

impl Batch {
    pub fn new(jobs: &[Job]) -> Self {
        let mut batch = Self::default();
        for same_players in jobs.chunk_by(|a, b| Arc::ptr_eq(&a.candidates, &b.candidates)) {
            let line_up = same_players[0]
                .candidates
                .iter()
                .map(|c| batch.player(c))
                .collect();
            batch.jobs.extend(
                same_players
                    .iter()
                    .map(|job| (batch.line_ups.len(), job.scenario, job.seed)),
            );
            batch.line_ups.push(line_up);
        }
        batch
    }

    /// A batch that checks the worker against the values on which two local trials agree.
    pub fn probe(job: &Job, first: &Trial, second: &Trial) -> Self {
        let outcomes = first.outcomes.iter().zip(&second.outcomes);
        let expected = outcomes
            .map(|(a, b)| a.value.filter(|_| a.value == b.value))
            .collect();
        Self {
            expected,
            ..Self::new(std::slice::from_ref(job))
        }
    }

    fn player(&mut self, candidate: &Candidate) -> Player {
        if self.spaces.last() != Some(candidate.values.space()) {
            self.spaces.push(candidate.values.space().clone());
        }
        Player {
            label: candidate.label.clone(),
            strategy: candidate.strategy.clone(),
            space: self.spaces.len() - 1,
            values: candidate
                .values
                .iter()
                .map(|(_, value)| value.clone())
                .collect(),
        }
    }

    /// The jobs, unless the batch contradicts itself.
    pub fn into_jobs(self) -> Option<Vec<Job>> {
        let candidate = |player: Player| {
            let values = self.spaces.get(player.space)?.values(player.values).ok()?;
            Some(Candidate::new(player.strategy, values).labelled(player.label))
        };
        let line_ups = self
            .line_ups
            .into_iter()
            .map(|players| players.into_iter().map(candidate).collect());
        let line_ups: Vec<Arc<[Candidate]>> = line_ups.collect::<Option<_>>()?;
        let job = |(line_up, scenario, seed): (usize, _, _)| {
            Some(Job::new(line_ups.get(line_up)?.clone(), scenario, seed))
        };
        self.jobs.into_iter().map(job).collect()
    }
}

/// Whether there is a trial for each job, with an outcome for each candidate.
pub fn answers(trials: &[Trial], jobs: &[Job]) -> bool {
    trials
        .iter()
        .map(|trial| trial.outcomes.len())
        .eq(jobs.iter().map(|job| job.candidates.len()))
}
