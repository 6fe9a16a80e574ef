//! What a worker reads and writes, as lines of JSON. It reads an [`Preamble`] and then
//! [`Batch`]es, and writes one [`Reply`], to the last of them. Both ends are the same version, so
//! only `Preamble::version` and `Reply::Refused` have to keep their form.

use std::sync::Arc;

use isnork_parameters::{Case, Space, Value, Values};
use serde::{Deserialize, Serialize};

use crate::run::VERSION;
use crate::{Candidate, Error, Job, Run, Setup, Trial};

/// The parts of a [`Run`] from which a worker rebuilds its objective.
#[derive(Serialize, Deserialize)]
pub struct Preamble {
    pub version: String,
    pub setup: Setup,
    pub candidates: Vec<Candidate>,
}

impl Preamble {
    pub fn of(run: &Run) -> Result<Self, Error> {
        let Some(setup) = run.setup.clone() else {
            return Err(Error::Settings(
                "a cluster's workers need the run's setup".to_owned(),
            ));
        };
        Ok(Self {
            version: VERSION.to_owned(),
            setup,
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

impl Player {
    /// Rebuilds the candidate. Returns `None` if its space is not among `spaces`, or does not admit
    /// its values.
    fn unpack(self, spaces: &[Space]) -> Option<Candidate> {
        let mut values = spaces.get(self.space)?.values(self.values).ok()?;
        for case in self.cases {
            values = values.with_case(case).ok()?;
        }
        Some(Candidate {
            values,
            ..self.candidate
        })
    }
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
        let share_candidates =
            |first: &Job, second: &Job| Arc::ptr_eq(&first.candidates, &second.candidates);
        for group in jobs.chunk_by(share_candidates) {
            let line_up_index = batch.line_ups.len();
            let line_up = group[0]
                .candidates
                .iter()
                .map(|candidate| batch.pack(candidate))
                .collect();
            batch.line_ups.push(line_up);
            for job in group {
                batch.jobs.push((line_up_index, job.scenario, job.seed));
            }
        }
        batch
    }

    /// A batch that checks the worker against the values on which two local trials agree.
    pub fn probe(job: &Job, first: Vec<Option<f64>>, second: &Trial) -> Self {
        let expected = first
            .into_iter()
            .zip(&second.outcomes)
            .map(|(value, outcome)| if value == outcome.value { value } else { None })
            .collect();
        Self {
            expected,
            ..Self::new(std::slice::from_ref(job))
        }
    }

    fn pack(&mut self, candidate: &Candidate) -> Player {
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
        let mut line_ups: Vec<Arc<[Candidate]>> = Vec::new();
        for players in self.line_ups {
            let candidates = players
                .into_iter()
                .map(|player| player.unpack(&self.spaces));
            line_ups.push(candidates.collect::<Option<_>>()?);
        }

        let mut jobs = Vec::new();
        for (line_up, scenario, seed) in self.jobs {
            jobs.push(Job::new(line_ups.get(line_up)?.clone(), scenario, seed));
        }
        Some(jobs)
    }
}

/// Whether there is a trial for each job, with an outcome for each candidate.
pub fn answers(trials: &[Trial], jobs: &[Job]) -> bool {
    trials
        .iter()
        .map(|trial| trial.outcomes.len())
        .eq(jobs.iter().map(|job| job.candidates.len()))
}
