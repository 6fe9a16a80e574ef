//! The messages that a worker reads and writes, each of which is one line of JSON.
//!
//! A worker reads a [`Preamble`] and then one or more [`Batch`]es. It writes one [`Reply`], which
//! answers the last batch.
//!
//! Both ends must be the same version of the program, so these types may change between versions.
//! The exceptions are `Preamble::version` and `Reply::Refused`, which detect and report a mismatch.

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
    /// Returns the parts of `run` that a worker needs to rebuild its objective. Fails if
    /// `run.setup` is `None`.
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

/// A list of jobs, packed so that jobs share their candidates, and candidates share their
/// parameters' declarations.
#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    /// The parameter declarations of the batch's candidates, which refer to them by index.
    spaces: Vec<Space>,
    /// The lists of candidates that the jobs refer to.
    line_ups: Vec<Vec<Player>>,
    /// For each job, the index of its candidates in `line_ups`, the index of its scenario, and its
    /// seed.
    jobs: Vec<(usize, usize, u64)>,
    /// In a batch that checks a worker (a *probe*), the result that each candidate must get in the
    /// batch's only trial. A `None` accepts any result. The list is empty in an ordinary batch.
    pub expected: Vec<Option<f64>>,
}

/// A candidate as a batch sends it to a worker, with an index in place of its parameters'
/// declarations.
#[derive(Serialize, Deserialize)]
struct Player {
    /// The candidate without its values, which would repeat their declarations for every player.
    candidate: Candidate,
    /// The index of the candidate's parameter space in [`Batch::spaces`].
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

/// A worker's answer: the trials of a batch, or the reason why it cannot play them.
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

    /// Returns a batch that checks a worker. `first` and `second` are the results of playing `job`
    /// twice on this machine. The worker must reproduce the values on which they agree.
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

    /// Packs a candidate, and adds its parameter space to the batch unless the previous candidate
    /// had the same space.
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

    /// Unpacks the jobs. Returns `None` if the batch is inconsistent, as when an index is out of
    /// range.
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

/// Returns whether there is a trial for each job, with an outcome for each of the job's candidates.
pub fn answers(trials: &[Trial], jobs: &[Job]) -> bool {
    trials
        .iter()
        .map(|trial| trial.outcomes.len())
        .eq(jobs.iter().map(|job| job.candidates.len()))
}
