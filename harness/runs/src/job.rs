use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use isnork_parameters::{Value, Values};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::digest::Digest;
use crate::{Candidate, Description, Error, Objective, Outcome, Trial, threads};

/// How the message of a caught panic starts.
pub(crate) const PANICKED: &str = "panicked:";

/// Takes the trials that have ended since the last call, in the order of their jobs.
pub(crate) type Deliver<'a> = dyn FnMut(Vec<(Job, Trial)>) -> Result<(), Error> + 'a;

/// Something that plays trials.
pub(crate) trait Backend: Send {
    /// Plays all the jobs. It calls `deliver` at least ten times a second, if need be with
    /// nothing, and stops at its first error.
    fn play(
        &mut self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut Deliver<'_>,
    ) -> Result<(), Error>;

    /// Plays a few jobs, and returns their trials.
    fn play_all(&mut self, jobs: Vec<Job>) -> Result<Vec<Trial>, Error> {
        let mut trials = Vec::new();
        self.play(&mut jobs.into_iter(), &mut |played| {
            trials.extend(played.into_iter().map(|(_, trial)| trial));
            Ok(())
        })?;
        match trials.iter().find_map(|trial| trial.abort.clone()) {
            Some(reason) => Err(Error::Backend(reason)),
            None => Ok(trials),
        }
    }
}

/// One dive that failed.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The scenario's index.
    pub scenario: usize,
    /// The seed.
    pub seed: u64,
    /// What went wrong.
    pub message: String,
    /// The command that plays it again.
    pub command: String,
}

impl Failure {
    /// How many failures results hold. The CSV file has them all.
    pub const KEPT: usize = 20;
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
    /// What the journal keeps beside its result, if the run's description does not fix its jobs.
    pub note: String,
}

impl Job {
    /// A trial of these candidates.
    pub fn new(candidates: Arc<[Candidate]>, scenario: usize, seed: u64) -> Self {
        Self {
            candidates,
            scenario,
            seed,
            note: String::new(),
        }
    }

    /// The record of one of its outcomes, if that is a failure.
    pub fn failure(&self, outcome: &Outcome) -> Option<Failure> {
        Some(Failure {
            scenario: self.scenario,
            seed: self.seed,
            message: outcome.failure.clone()?,
            command: outcome.command.clone().unwrap_or_default(),
        })
    }

    /// The values of its trial, but for those that another play need not give again.
    pub(crate) fn repeatable_values(
        &self,
        objective: &dyn Objective,
        trial: &Trial,
    ) -> Vec<Option<f64>> {
        self.candidates
            .iter()
            .zip(&trial.outcomes)
            .map(|(candidate, outcome)| {
                outcome.value.filter(|_| objective.is_repeatable(candidate))
            })
            .collect()
    }

    /// Gives each failure that lacks one the command that repeats it.
    pub(crate) fn add_commands(
        &self,
        objective: &dyn Objective,
        description: &Description,
        trial: &mut Trial,
    ) {
        for (outcome, candidate) in trial.outcomes.iter_mut().zip(&*self.candidates) {
            if outcome.failure.is_some() && outcome.command.is_none() {
                let resolved = description.resolve(std::slice::from_ref(candidate), self.scenario);
                outcome.command = Some(objective.command(&resolved[0], self.scenario, self.seed));
            }
        }
    }

    /// Plays the trial. Every figure in the result is finite, and unless it is aborted, every
    /// candidate has an outcome.
    pub(crate) fn play(&self, objective: &dyn Objective, description: &Description) -> Trial {
        let started = Instant::now();
        let order = self.order();
        let resolved = description.resolve(&self.candidates, self.scenario);
        let shuffled: Vec<Candidate> = order.iter().map(|&index| resolved[index].clone()).collect();

        let mut trial = match self.attempt(objective, &shuffled) {
            Ok(trial) => trial,
            Err(message) => self.play_separately(objective, &shuffled, &message),
        };
        if let Some(reason) = threads::shortage_behind(&trial) {
            return Trial::aborted(reason);
        }

        // Put the outcomes back into the order of the job's candidates.
        let mut indexed: Vec<_> = order.into_iter().zip(trial.outcomes).collect();
        indexed.sort_by_key(|(index, _)| *index);
        trial.outcomes = indexed.into_iter().map(|(_, outcome)| outcome).collect();

        let players = trial
            .outcomes
            .iter()
            .filter(|outcome| !outcome.is_absent())
            .count();
        let seconds_each = started.elapsed().as_secs_f64() / players.max(1) as f64;
        for outcome in &mut trial.outcomes {
            sanitize(outcome, seconds_each);
        }
        trial
    }

    /// The order of play, which a warm cache or a drift would otherwise turn into a lead. Each block
    /// of seeds is a random Latin square, so every candidate takes every place once.
    fn order(&self) -> Vec<usize> {
        let count = self.candidates.len().max(1) as u64;
        let mut generator = ChaCha8Rng::seed_from_u64(self.seed / count);
        generator.set_stream(self.scenario as u64);

        let mut order: Vec<usize> = (0..self.candidates.len()).collect();
        order.shuffle(&mut generator);
        order.rotate_left((self.seed % count) as usize);
        order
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
            format!("{PANICKED} {}", message.unwrap_or("no message"))
        })?;

        if trial.outcomes.len() != candidates.len() && trial.abort.is_none() {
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
    fn play_separately(
        &self,
        objective: &dyn Objective,
        candidates: &[Candidate],
        message: &str,
    ) -> Trial {
        let mut trial = Trial::new(Vec::new()).weight(0.0);
        for candidate in candidates.chunks(1) {
            match self.attempt(objective, candidate) {
                Ok(alone) if alone.abort.is_some() => return alone,
                Ok(alone) => {
                    trial.weight = alone.weight;
                    trial.outcomes.extend(alone.outcomes);
                }
                Err(message) => trial.outcomes.push(Outcome::failed(message)),
            }
        }

        // If no candidate fails alone, there is no telling which is to blame, so all of them fail.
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
    pub(crate) fn key(&self) -> u64 {
        let mut digest = Digest::EMPTY.word(self.scenario as u64).word(self.seed);
        let values = self
            .candidates
            .iter()
            .flat_map(|candidate| candidate.values.iter());
        for (_, value) in values {
            digest = match *value {
                Value::Real(real) => digest.word(real.to_bits() >> 32).word(real.to_bits()),
                Value::Integer(integer) => digest.word(integer.cast_unsigned()),
                Value::Boolean(boolean) => digest.word(boolean.into()),
                ref other => digest.bytes(other.to_string().as_bytes()),
            };
        }
        for (index, candidate) in (0..).zip(&*self.candidates) {
            if !candidate.values.cases().is_empty() {
                digest = digest
                    .word(index)
                    .bytes(cases_text(&candidate.values).as_bytes());
            }
        }
        digest.word(self.candidates.len() as u64).0
    }
}

/// Makes an objective's outcome fit to be stored. A failure loses its figures, a figure that is not
/// finite becomes a failure, and a missing time becomes `default_seconds`.
fn sanitize(outcome: &mut Outcome, default_seconds: f64) {
    let seconds = outcome
        .seconds
        .filter(|seconds| seconds.is_finite())
        .unwrap_or(default_seconds);

    let mut figures = outcome.value.iter().chain(&outcome.columns);
    if let Some(message) = outcome.failure.take() {
        *outcome = Outcome {
            aftermath: outcome.aftermath.take(),
            ..Outcome::failed(message)
        };
    } else if let Some(figure) = figures.find(|figure| !figure.is_finite()) {
        *outcome = Outcome::failed(format!("the result is {figure}"));
    }
    outcome.seconds = Some(seconds);
}

/// What the cases do, without their remarks.
pub(crate) fn cases_text(values: &Values) -> String {
    let cases: Vec<_> = values
        .cases()
        .iter()
        .map(|case| (case.when(), case.values().collect::<Vec<_>>()))
        .collect();
    serde_json::json!(cases).to_string()
}
