use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use isnork_parameters::Value;

use super::Digest;
use crate::{Candidate, Error, Failure, Objective, Outcome, Trial};

/// Takes the trials that have ended since the last call, in the order of their jobs.
pub type Deliver<'a> = dyn FnMut(Vec<(Job, Trial)>) -> Result<(), Error> + 'a;

/// Something that plays trials.
pub trait Backend: Send {
    /// Plays all the jobs. It calls `deliver` at least ten times a second, if need be with
    /// nothing, and stops at its first error.
    fn play(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error>;
}

/// One trial to be played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// Who plays.
    pub candidates: Arc<[Candidate]>,
    /// The scenario's index.
    pub scenario: usize,
    /// The seed.
    pub seed: u64,
}

impl Job {
    /// A trial of these candidates.
    pub fn new(candidates: Arc<[Candidate]>, scenario: usize, seed: u64) -> Self {
        Self {
            candidates,
            scenario,
            seed,
        }
    }

    /// The record of a candidate's outcome, if it is a failure.
    pub fn failure(
        &self,
        objective: &dyn Objective,
        index: usize,
        outcome: &Outcome,
    ) -> Option<Failure> {
        let Self { scenario, seed, .. } = *self;
        outcome.failure.clone().map(|message| {
            let command = objective.command(&self.candidates[index], scenario, seed);
            Failure {
                scenario,
                seed,
                message,
                command,
            }
        })
    }

    /// Plays the trial. Every figure in the result is finite, and every candidate has an outcome.
    pub(super) fn play(&self, objective: &dyn Objective) -> Trial {
        let started = Instant::now();
        let mut trial = (self.attempt(objective, &self.candidates))
            .unwrap_or_else(|message| self.find_culprits(objective, &message));
        let players = trial
            .outcomes
            .iter()
            .filter(|outcome| !outcome.is_absent())
            .count();
        let even_share = started.elapsed().as_secs_f64() / players.max(1) as f64;
        for outcome in &mut trial.outcomes {
            let seconds = outcome
                .seconds
                .filter(|s| s.is_finite())
                .unwrap_or(even_share);
            let mut figures = outcome.value.iter().chain(&outcome.columns);
            if let Some(message) = outcome.failure.take() {
                *outcome = Outcome::failed(message);
            } else if let Some(figure) = figures.find(|figure| !figure.is_finite()) {
                *outcome = Outcome::failed(format!("the result is {figure}"));
            }
            outcome.seconds = Some(seconds);
        }
        trial
    }

    fn attempt(
        &self,
        objective: &dyn Objective,
        candidates: &[Candidate],
    ) -> Result<Trial, String> {
        let evaluate = || objective.evaluate(candidates, self.scenario, self.seed);
        let trial = catch_unwind(AssertUnwindSafe(evaluate)).map_err(|panic| {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let message = owned.or_else(|| panic.downcast_ref::<&str>().copied());
            format!("panicked: {}", message.unwrap_or("no message"))
        })?;
        if trial.outcomes.len() != candidates.len() {
            let (outcomes, candidates) = (trial.outcomes.len(), candidates.len());
            return Err(format!(
                "the objective gave {outcomes} outcomes for {candidates} candidates"
            ));
        }
        if !(0.0..f64::INFINITY).contains(&trial.weight) {
            return Err(format!("the objective gave the weight {}", trial.weight));
        }
        Ok(trial)
    }

    /// Plays each candidate alone, so that one's panic does not fail the others.
    fn find_culprits(&self, objective: &dyn Objective, message: &str) -> Trial {
        let mut trial = Trial::new(Vec::new()).weight(0.0);
        for candidate in self.candidates.chunks(1) {
            match self.attempt(objective, candidate) {
                Ok(alone) => {
                    trial.weight = alone.weight;
                    trial.outcomes.extend(alone.outcomes);
                }
                Err(message) => trial.outcomes.push(Outcome::failed(message)),
            }
        }
        if trial
            .outcomes
            .iter()
            .all(|outcome| outcome.failure.is_none())
        {
            trial.outcomes.fill(Outcome::failed(message));
        }
        trial
    }

    /// Tells this job from others in the same run.
    pub(super) fn key(&self) -> u64 {
        let mut digest = Digest::EMPTY.word(self.scenario as u64).word(self.seed);
        for (_, value) in self
            .candidates
            .iter()
            .flat_map(|candidate| candidate.values.iter())
        {
            digest = match *value {
                Value::Real(real) => digest.word(real.to_bits() >> 32).word(real.to_bits()),
                Value::Integer(integer) => digest.word(integer.cast_unsigned()),
                Value::Boolean(boolean) => digest.word(boolean.into()),
                ref other => digest.bytes(other.to_string().as_bytes()),
            };
        }
        digest.word(self.candidates.len() as u64).0
    }
}
