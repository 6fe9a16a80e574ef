//! What a worker reads and writes, as lines of JSON. It reads an [`Opening`] and then
//! [`Batch`]es, and writes one [`Reply`], to the last of them. Both ends are the same version, so
//! only `Opening::version` and `Reply::Refused` have to keep their form.

use std::sync::Arc;

use isnork_parameters::{Case, Space, Value, Values};
use serde::{Deserialize, Serialize};

use crate::run::VERSION;
use crate::{Candidate, Error, Job, Run, Setup, Trial};

/// The parts of a [`Run`] from which a worker rebuilds its objective.
#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub version: String,
    pub setup: Setup,
    pub candidates: Vec<Candidate>,
}

impl Opening {
    pub fn of(run: &Run) -> Result<Self, Error> {
        let lacking = || Error::Settings("a cluster's workers need the run's setup".to_owned());
        Ok(Self {
            version: VERSION.to_owned(),
            setup: run.setup.clone().ok_or_else(lacking)?,
            candidates: run.candidates.clone(),
        })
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
    /// Without its values, whose declarations would be sent for every player.
    candidate: Candidate,
    space: usize,
    values: Vec<Value>,
    cases: Vec<Case>,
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
    pub fn probe(job: &Job, first: Vec<Option<f64>>, second: &Trial) -> Self {
        let outcomes = first.into_iter().zip(&second.outcomes);
        let expected = outcomes.map(|(a, b)| a.filter(|_| a == b.value)).collect();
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
            candidate: Candidate {
                values: Values::default(),
                ..candidate.clone()
            },
            space: self.spaces.len() - 1,
            cases: candidate.values.cases().to_vec(),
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
            let values = player
                .cases
                .into_iter()
                .try_fold(values, Values::with_case)
                .ok()?;
            Some(Candidate {
                values,
                ..player.candidate
            })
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
